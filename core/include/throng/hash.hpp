// Hashes that are the same on every machine.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "throng/math.hpp"

namespace throng {

static_assert(std::endian::native == std::endian::little, "hashed words are taken as little-endian");

/// XXH64.
std::uint64_t hashBytes(const void* bytes, std::size_t count, std::uint64_t seed = 0);

/// Hashes numbers by their values, with no padding between them.
class HashedWords {
public:
    void add(std::uint32_t word) {
        if (count_ == words_.size()) [[unlikely]]
            fold();
        words_[count_++] = word;
    }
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
        return hashBytes(words_.data(), count_ * sizeof(std::uint32_t), seed);
    }

private:
    /// Replaces the words with their hash.
    void fold() {
        const std::uint64_t sum = hash(0);
        words_[0] = static_cast<std::uint32_t>(sum);
        words_[1] = static_cast<std::uint32_t>(sum >> 32);
        count_ = 2;
    }

    std::array<std::uint32_t, 256> words_;
    std::size_t count_ = 0;
};

}  // namespace throng
