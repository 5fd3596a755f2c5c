#pragma once

#include <functional>

#include "core/abilities/lists.hpp"

namespace throng::detail::gameplay {

/// Finds the first element with a key in each character's list. A long list gets a hash table here, and any
/// other is scanned. `Key` names the member.
class Places {
public:
    explicit Places(TaskMemory& memory) : tables(memory), memory_(memory) {}

    /// The list's size if it has none.
    template <class T, class Key>
    [[nodiscard]] std::size_t find(const Lists<T>& lists, Id id, Key key, Id wanted) const {
        const std::span<const T> list = lists.of(id);
        if (list.size() <= kMostScanned || tables.size(id) == 0)
            return std::ranges::find(list, wanted, key) - list.begin();
        return std::min<std::size_t>(bucketOf(tables.of(id), list, key, wanted), list.size());
    }

    /// Returns its place. May throw std::bad_alloc, and then leaves the list as it was.
    template <class T, class Key>
    Id append(Lists<T>& lists, Id id, Key key, const T& element) {
        lists.reserve(id, 1);
        const Id count = lists.size(id) + 1;
        const bool rehashes = count > kMostScanned && 2 * count > tables.size(id);
        if (rehashes) forget(id);
        if (rehashes && !memory_.isInTasks()) {  // it is only a cache
            tables.reserve(id, std::bit_ceil(2 * count));
            tables.append(id, std::bit_ceil(2 * count));
            std::ranges::fill(tables.of(id), kNoId);
        }
        lists.append(id);
        const std::span<T> list = lists.of(id);
        list.back() = element;
        for (Id place = rehashes ? 0 : count - 1;
             count > kMostScanned && tables.size(id) > 0 && place < count; ++place) {
            Id& bucket = bucketOf(tables.of(id), list, key, Id{std::invoke(key, list[place])});
            bucket = std::min(bucket, place);
        }
        return count - 1;
    }

    /// Then its elements' keys may change.
    [[nodiscard]] static bool isShort(std::size_t size) { return size <= kMostScanned; }
    /// Call it whenever an element leaves the list.
    void forget(Id id) { tables.truncate(id, 0); }

    Lists<Id> tables;  ///< of places, each a power of two long and at most half full

private:
    static constexpr std::size_t kMostScanned = 16;

    /// The one that holds the key's place, or else the empty one in which that would go.
    template <class Bucket, class List, class Key>
    static Bucket& bucketOf(std::span<Bucket> table, List list, Key key, Id wanted) {
        constexpr Id kGoldenRatio = 0x9E3779B9U;
        for (std::size_t i = std::uint64_t{Id{wanted * kGoldenRatio}} * table.size() >> 32;; ++i) {
            Bucket& place = table[i & (table.size() - 1)];
            if (place == kNoId || std::invoke(key, list[place]) == wanted) return place;
        }
    }

    const TaskMemory& memory_;
};

}  // namespace throng::detail::gameplay
