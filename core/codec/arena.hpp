#pragma once

#include <memory>
#include <span>

#include "core/base/memory.hpp"

namespace throng::detail {

/// Owns the elements of spans that are made one after another and dropped together.
class Arena {
public:
    explicit Arena(Allocator& allocator) : blocks_(allocator), owned_(allocator) {}

    /// Each has its default value. May throw std::bad_alloc.
    template <class T>
    std::span<T> make(std::size_t count) {
        if (count == 0) return {};
        if constexpr (std::is_trivially_destructible_v<T>) {
            T* const first = static_cast<T*>(take(count * sizeof(T)));
            std::uninitialized_value_construct_n(first, count);
            return {first, count};
        } else {
            const auto list =
                std::allocate_shared<Array<T>>(HostAllocator<T>(allocator()), Array<T>(count, allocator()));
            owned_.push_back(list);
            return *list;
        }
    }

    /// convert(item) for each.
    template <class Items, class Convert>
    auto map(const Items& items, const Convert& convert) {
        const auto made = make<std::remove_cvref_t<decltype(convert(*std::begin(items)))>>(std::size(items));
        std::ranges::transform(items, made.begin(), convert);
        return made;
    }

    template <class T>
    std::span<T> copy(std::span<const T> items) {
        return map(items, [](const T& item) { return item; });
    }

    [[nodiscard]] Allocator& allocator() const { return blocks_.get_allocator().host(); }

private:
    void* take(std::size_t bytes) {
        constexpr std::size_t kAlignment = 16, kBlockBytes = 1 << 16;
        bytes = (bytes + kAlignment - 1) / kAlignment * kAlignment;
        if (bytes > free_.size()) free_ = blocks_.emplace_back(std::max(bytes, kBlockBytes), allocator());
        return std::exchange(free_, free_.subspan(bytes)).data();
    }

    Array<Array<std::byte>> blocks_;
    std::span<std::byte> free_;  ///< of the last block
    Array<std::shared_ptr<void>> owned_;
};

}  // namespace throng::detail
