#pragma once

#include <cstddef>
#include <cstring>
#include <iterator>
#include <type_traits>

namespace throng {

/// A view of the caller's elements, a fixed number of bytes apart: an array, or one field of an array
/// of structs. The elements need no alignment. The view owns nothing.
template <class T>
class Strided {
public:
    using Value = std::remove_const_t<T>;

    Strided() = default;
    Strided(T* first, std::size_t count, std::size_t strideBytes = sizeof(T))
        : first_(reinterpret_cast<Byte*>(first)), count_(count), stride_(strideBytes) {}

    /// Views a vector, array or span.
    template <class Range>
        requires std::is_convertible_v<decltype(std::data(std::declval<Range&>())), T*> &&
                 (sizeof(*std::data(std::declval<Range&>())) == sizeof(T))
    Strided(Range&& range)  // NOLINT(bugprone-forwarding-reference-overload): constrained to ranges
        : Strided(std::data(range), std::size(range)) {}

    /// Reads as `count` copies of one value, which must outlive the view.
    static Strided repeat(T& value, std::size_t count)
        requires std::is_const_v<T>
    {
        return {&value, count, 0};
    }

    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] bool empty() const { return count_ == 0; }
    [[nodiscard]] std::size_t strideBytes() const { return stride_; }
    [[nodiscard]] T* first() const { return reinterpret_cast<T*>(first_); }

    Value operator[](std::size_t index) const {
        Value value;
        std::memcpy(static_cast<void*>(&value), first_ + index * stride_, sizeof(T));
        return value;
    }
    void set(std::size_t index, const Value& value) const
        requires(!std::is_const_v<T>)
    {
        std::memcpy(first_ + index * stride_, static_cast<const void*>(&value), sizeof(T));
    }

private:
    using Byte = std::conditional_t<std::is_const_v<T>, const unsigned char, unsigned char>;

    Byte* first_ = nullptr;
    std::size_t count_ = 0;
    std::size_t stride_ = sizeof(T);
};

}  // namespace throng
