#pragma once

#if !defined(__clang_analyzer__)  // which imagines a null input inside it
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#include <array>
#include <bit>
#include <cstdint>

#include "throng/math.hpp"

namespace throng::detail {

static_assert(std::endian::native == std::endian::little, "hashed words are taken as little-endian");

/// The named fields of one thing, to be hashed alike on every machine.
class HashedWords {
public:
    void add(std::uint32_t word) { words_.at(count_++) = word; }
    void add(std::int32_t word) { add(static_cast<std::uint32_t>(word)); }
    void add(std::uint64_t word) {
        add(static_cast<std::uint32_t>(word));
        add(static_cast<std::uint32_t>(word >> 32));
    }
    // Adding zero makes the two zeros one.
    void add(float number) { add(std::bit_cast<std::uint32_t>(number + 0.0F)); }
    void add(double number) { add(std::bit_cast<std::uint64_t>(number + 0.0)); }
    template <class T>
    void add(Vector3<T> vector) {
        for (int axis = 0; axis < 3; ++axis) add(vector[axis]);
    }
    template <class... Fields>
    void addAll(const Fields&... fields) {
        (add(fields), ...);
    }

    [[nodiscard]] std::uint64_t hash(std::uint64_t seed) const {
        return XXH64(words_.data(), count_ * sizeof(std::uint32_t), seed);
    }

private:
    std::array<std::uint32_t, 128> words_ = {};
    std::size_t count_ = 0;
};

}  // namespace throng::detail
