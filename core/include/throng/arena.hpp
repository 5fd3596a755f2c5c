#pragma once

#include <memory>
#include <span>

#include "throng/memory.hpp"

namespace throng {

/// Owns the elements of spans that are made one after another and dropped together. Its calls may
/// throw std::bad_alloc.
class Arena {
public:
    explicit Arena(Allocator& allocator) : blocks_(allocator), owned_(allocator) {}

    /// Uninitialised.
    template <class T>
    std::span<T> allocate(std::size_t count) {
        static_assert(std::is_trivially_destructible_v<T>);
        return {count == 0 ? nullptr : static_cast<T*>(take(count, sizeof(T))), count};
    }

    /// Each has its default value.
    template <class T>
    std::span<T> make(std::size_t count) {
        if (count == 0) return {};
        if constexpr (std::is_trivially_destructible_v<T>) {
            const std::span<T> made = allocate<T>(count);
            std::uninitialized_value_construct_n(made.data(), count);
            return made;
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

    /// Drops every span and keeps the memory, so the same calls again allocate none for plain elements.
    void reset() {
        owned_.clear();
        free_ = {};
        blocksUsed_ = 0;
        isReused_ = true;
    }

    [[nodiscard]] Allocator& allocator() const { return blocks_.get_allocator().host(); }

private:
    void* take(std::size_t count, std::size_t size);

    Array<Array<std::byte>> blocks_;
    std::size_t blocksUsed_ = 0;
    std::span<std::byte> free_;  ///< of the last of those
    bool isReused_ = false;
    Array<std::shared_ptr<void>> owned_;
};

}  // namespace throng
