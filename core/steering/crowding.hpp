#pragma once

#include "core/crowd/crowd_state.hpp"
#include "core/steering/host_driven.hpp"
#include "core/steering/solver.hpp"
#include "simd/movement/kernels.hpp"
#include "simd/world/agents.hpp"

namespace throng::detail {

/// The definition must be valid.
simd::AgentType toAgentType(const CharacterDef& def);

/// Avoidance among a world's characters, and their blocking by the host-driven.
class Crowding : public System {
public:
    /// Throws std::bad_alloc.
    Crowding(const Context& context, HostDriven& hostDriven)
        : solver(context),
          boundary(context.allocator),
          hostDriven_(hostDriven),
          kinds_(context.allocator),
          marks_(context.allocator),
          restingBlocks_(context.allocator),
          clearances_(context.allocator) {}

    [[nodiscard]] bool isNeeded() const { return avoiders > 0 || !hostDriven_.ids().empty(); }
    /// After this, steer() allocates nothing with ids below the limit.
    void reserve(Scratch& scratch, std::size_t idLimit);

    /// Before the move: diverts those who need it. The octree must lack nobody. Solid characters avoid while
    /// they are below the full level of detail.
    Status steer(CrowdState& crowd, float seconds, bool hasSolids);
    /// After the move of these slots: takes back any that the level deflected or pushed across the boundary.
    void undoCrossings(CrowdState& crowd, std::uint32_t begin, std::uint32_t end,
                       std::span<const simd::MoveReport> reports) const;

    void removeCharacter(CrowdState& crowd, std::uint32_t id) override {
        const Lane lane = crowd.characters.lane(id);
        if (crowd.agentTypes[lane.motion.type[lane.index]].role != 0) --avoiders;
    }
    void shift(Vec3d offset) override {
        for (BoundaryEdge& edge : boundary) edge = {edge.from + offset, edge.to + offset};
    }
    static void visitState(const Archive<Crowding>& archive, const Archive<CrowdState>& crowd);

    AvoidanceSolver solver;
    Array<BoundaryEdge> boundary;  ///< the solver has it relative to the origin
    std::size_t avoiders = 0;

private:
    [[nodiscard]] simd::AgentArgs argsFor(CrowdState& crowd, float seconds);
    void markBlockers(const CrowdState& crowd, const simd::CellMarks& marks) const;
    void describeBlockers(const CrowdState& crowd);
    /// Returns SteerArgs::kinds.
    const std::int32_t* publish(CrowdState& crowd, const simd::AgentArgs& args);

    HostDriven& hostDriven_;
    std::int32_t clock_ = 0;  ///< see simd::SteeringTurn
    bool steered_ = false;    ///< in this step
    bool manyRest_ = false;   ///< in the last step, so that it pays to find whom nobody disturbs

    // Scratch for a step.
    Array<std::int32_t> kinds_;
    Array<std::int8_t> marks_;  ///< the blockers' cells, and then the movers'
    Array<std::int8_t> restingBlocks_;
    Array<float> clearances_;  ///< by slot, from any boundary
};

}  // namespace throng::detail
