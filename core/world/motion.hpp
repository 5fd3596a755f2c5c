#pragma once

#include "core/base/memory.hpp"
#include "core/level/geometry.hpp"
#include "simd/movement/kernels.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// Runs the move, and turns what it reports into respawns, events and statistics.
class Motion {
public:
    explicit Motion(Allocator& allocator) : totals_(allocator), reports_(allocator) {}

    /// After this, moving that many allocates nothing.
    void reserve(std::size_t characters);
    void move(WorldState& world, float seconds);
    void shift(Vec3d offset) { lowestGround_ += offset.z; }

private:
    template <class>
    friend struct Saved;

    double lowestGround_ = kHuge;
    Array<simd::MoveTotals> totals_;   ///< by task
    Array<simd::MoveReport> reports_;  ///< each task's start at its first slot's place
};

}  // namespace throng::detail
