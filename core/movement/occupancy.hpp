#pragma once

#include <unordered_map>

#include "core/base/memory.hpp"
#include "throng/character.hpp"
#include "throng/math.hpp"

namespace throng::detail {

/// Capsules that have been placed, in a grid for each power of two of their radii. It may throw
/// std::bad_alloc.
class Occupancy {
public:
    explicit Occupancy(Allocator& allocator) : capsules_(allocator), lastIn_(allocator), sizes_(allocator) {}

    /// Whether it would keep from each of them by this share of the distance at which they touch.
    [[nodiscard]] bool hasRoom(const CharacterDef& character, Vec3d feet, double spacing = 1) const;
    void add(const CharacterDef& character, Vec3d feet);

    [[nodiscard]] std::size_t size() const { return capsules_.size(); }
    /// Forgets all but the first `count`.
    void truncate(std::size_t count);
    void clear();

private:
    struct Capsule {
        Vec3d center;
        float radius, halfAxis;
        std::uint32_t next;  ///< in its cell, plus one
    };

    Array<Capsule> capsules_;
    /// By a cell's hash; plus one. It is only ever looked up, so no result depends on its order.
    std::unordered_map<std::uint64_t, std::uint32_t, std::hash<std::uint64_t>, std::equal_to<>,
                       HostAllocator<std::pair<const std::uint64_t, std::uint32_t>>>
        lastIn_;
    Array<int> sizes_;  ///< every radius is under two to the power of one of these
};

}  // namespace throng::detail
