#pragma once

#include "core/base/memory.hpp"

namespace throng::detail {

/// One block of memory that stages use in turn, so that a world holds the largest need and not their sum.
class Scratch {
public:
    explicit Scratch(Allocator& allocator) : bytes_(allocator) {}

    /// After this, carving arrays of these types with `count` elements each allocates nothing.
    template <class... Elements>
    void reserve(std::size_t count) {
        reserveFor(bytes_, (bytesFor<Elements>(count) + ...));
    }

    /// Points each at `count` uninitialised elements, which last until the next call. May throw
    /// std::bad_alloc.
    template <class... Elements>
    void carve(std::size_t count, Elements*&... arrays) {
        bytes_.resize(std::max(bytes_.size(), (bytesFor<Elements>(count) + ...)));
        std::byte* next = bytes_.data();
        ((arrays = reinterpret_cast<Elements*>(std::exchange(next, next + bytesFor<Elements>(count)))), ...);
    }

    /// An odd number of lines, so that the arrays' elements do not compete for one set of the cache.
    template <class Element>
    static std::size_t bytesFor(std::size_t count) {
        return ((count * sizeof(Element) / kCacheLine + 1) | 1) * kCacheLine;
    }

private:
    Array<std::byte> bytes_;
};

}  // namespace throng::detail
