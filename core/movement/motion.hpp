#pragma once

#include "core/base/memory.hpp"
#include "core/crowd/crowd_state.hpp"
#include "core/level/geometry.hpp"
#include "core/movement/zones.hpp"
#include "simd/movement/kernels.hpp"

namespace throng::detail {

/// Runs the move, and turns what it reports into respawns, events and statistics.
class Motion : public System {
public:
    explicit Motion(Allocator& allocator)
        : totals_(allocator), alone_(allocator), controlAlone_(allocator), gravityAlone_(allocator) {}

    void reserveCharacters(const CrowdState& crowd, std::size_t more) override;
    /// Turns the views, and applies impulses, forces and launches.
    static void applyControls(CrowdState& crowd, float seconds);

    /// Calls correct(begin, end, reports) in each task, once it has moved those slots. `before` may be null.
    /// Returns what the kernel was given.
    template <class Correct>
    simd::MoveArgs move(CrowdState& crowd, float seconds, simd::BeforeMoveBlock* before,
                        const Correct& correct) {
        simd::MoveArgs args = prepare(crowd, seconds);
        args.before = before;
        crowd.forEachSlots(kMoveGrain, [&](std::uint32_t begin, std::uint32_t end) {
            totals_[begin / kMoveGrain] = crowd.kernels.move(args, begin, end);
            correct(begin, end, reportsOf(begin / kMoveGrain));
            settleReports(crowd, begin / kMoveGrain);
            turnCapsules(crowd, args, begin, end);
        });
        addUp(crowd);
        return args;
    }

    struct AloneDef {
        float seconds = 0;
        bool meetsChanges = false;  ///< within a step, and once: moving pieces carry and push it
        bool isReplay = false;      ///< it raises no events
    };
    /// After this, moveAlone() allocates only for events.
    void reserveAlone();
    /// Moves one who is awake by a time of its own. The world must have control blocks. Returns what
    /// the kernel needs to move it further.
    simd::MoveArgs moveAlone(CrowdState& crowd, std::uint32_t id, const AloneDef& def);

    void shift(Vec3d offset) override { lowestGround_ += offset.z; }

    static void visitState(const Archive<Motion>& archive, const Archive<CrowdState>& crowd);

private:
    [[nodiscard]] simd::MoveArgs argsFor(CrowdState& crowd, float seconds);
    [[nodiscard]] simd::MoveArgs prepare(CrowdState& crowd, float seconds);
    [[nodiscard]] std::span<simd::MoveReport> reportsOf(std::size_t task) {
        return {reports_ + task * kMoveGrain, totals_[task].reports};
    }
    void settleReports(CrowdState& crowd, std::size_t task);
    static void turnCapsules(CrowdState& crowd, const simd::MoveArgs& args, std::uint32_t begin,
                             std::uint32_t end);
    void addUp(CrowdState& crowd);

    double lowestGround_ = kHuge;
    Array<simd::MoveTotals> totals_;  ///< by task
    simd::MoveReport* reports_ =
        nullptr;                      ///< in the crowd's scratch; each task's start at its first slot's place
    Array<simd::MotionBlock> alone_;  ///< one block, all zero between calls
    Array<simd::ControlBlock> controlAlone_;
    Array<simd::GravityBlock> gravityAlone_;
};

}  // namespace throng::detail
