#pragma once

#include "core/base/memory.hpp"
#include "core/level/geometry.hpp"
#include "simd/movement/kernels.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// Runs the move, and turns what it reports into respawns, events and statistics.
class Motion {
public:
    explicit Motion(Allocator& allocator)
        : totals_(allocator), reports_(allocator), alone_(allocator), controlAlone_(allocator) {}

    /// After this, moving that many allocates nothing.
    void reserve(std::size_t characters);
    void move(WorldState& world, float seconds);

    struct AloneDef {
        float seconds = 0;
        bool meetsChanges = false;  ///< within a step, and once: moving pieces carry and push it
        bool isReplay = false;      ///< it raises no events
    };
    /// After this, moveAlone() allocates only for events.
    void reserveAlone();
    /// Moves one who is awake by a time of its own. The world must have control blocks.
    void moveAlone(WorldState& world, std::uint32_t id, const AloneDef& def);

    void shift(Vec3d offset) { lowestGround_ += offset.z; }

private:
    template <class>
    friend struct Saved;
    [[nodiscard]] simd::MoveArgs argsFor(WorldState& world, float seconds);

    double lowestGround_ = kHuge;
    Array<simd::MoveTotals> totals_;   ///< by task
    Array<simd::MoveReport> reports_;  ///< each task's start at its first slot's place
    Array<simd::MotionBlock> alone_;   ///< one block, all zero between calls
    Array<simd::ControlBlock> controlAlone_;
};

}  // namespace throng::detail
