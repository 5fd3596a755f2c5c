#pragma once

#include "core/abilities/lists.hpp"

namespace throng::detail::gameplay {

/// A bit for each character. Different shards may be changed at once.
struct IdSet {
    static constexpr Id kWordBits = 64;

    explicit IdSet(Allocator& allocator) : words(allocator) {}

    /// May throw std::bad_alloc.
    void cover(std::size_t idLimit) {
        const std::size_t count = std::max(words.size(), shardsFor(idLimit) * kShardSize / kWordBits);
        reserveFor(words, count);
        words.resize(count, 0);
    }
    void add(Id id) { words[id / kWordBits] |= bitOf(id); }
    void remove(Id id) { words[id / kWordBits] &= ~bitOf(id); }
    [[nodiscard]] bool has(Id id) const { return (words[id / kWordBits] & bitOf(id)) != 0; }

    /// Lists as many as fit of those from `next` up to `end`, which is the end of a shard, and moves `next`
    /// on past them.
    [[nodiscard]] std::span<const Id> list(Id& next, Id end, std::span<Id> room) const {
        std::size_t count = 0;
        while (next < end && count < room.size()) {
            if (const std::uint64_t left = words[next / kWordBits] >> next % kWordBits; left != 0) {
                next += std::countr_zero(left);
                room[count++] = next++;
            } else {
                next += kWordBits - next % kWordBits;
            }
        }
        return room.first(count);
    }

    /// Calls visit(id) for each, in order. It may remove that one.
    template <class Visit>
    void forEach(const Visit& visit) const {
        for (Id word = 0; word < words.size(); ++word) {
            for (std::uint64_t left = words[word]; left != 0; left &= left - 1)
                visit(word * kWordBits + static_cast<Id>(std::countr_zero(left)));
        }
    }

    Array<std::uint64_t> words;

private:
    static std::uint64_t bitOf(Id id) { return std::uint64_t{1} << id % kWordBits; }
};

}  // namespace throng::detail::gameplay
