// clang-format off: generated from core/schema by tools/schema/generate.py
#pragma once

#include "throng/field.hpp"
#include "throng/world.hpp"

namespace throng {

template <MaybeConst<WorldDef> Def, class Visit>
void forEachField(Def& def, Visit&& visit) {
    visit(Field<std::uint64_t>{"seed", "seed", "seed", "",
              "Seeds all random choices, such as the headings of wanderers"},
          def.seed);
    visit(Field<std::optional<Vec3d>>{"origin", "origin", "origin", "cm",
              "The octree and avoidance are most precise near this point, and movement does not depend on it. Unset, it is the level's centre", Vec3d{-kMaxCoordinate, -kMaxCoordinate, -kMaxCoordinate}, Vec3d{kMaxCoordinate, kMaxCoordinate, kMaxCoordinate}},
          def.origin);
    visit(Field<float>{"gravity", "gravity", "gravity", "cm/s^2",
              "Along the up axis, so zero or negative", -1000000, 0},
          def.gravity);
    visit(Field<float>{"terminalSpeed", "terminal_speed", "terminal_speed", "cm/s",
              "The fastest fall outside any volume", 0, kMaxSpeed},
          def.terminalSpeed);
    visit(Field<float>{"fallOutDepth", "fall_out_depth", "fall_out_depth", "cm",
              "Characters this far below the level return to where they spawned. Infinity turns this off", 0, std::numeric_limits<float>::infinity()},
          def.fallOutDepth);
    visit(Field<int>{"avoidanceNeighbors", "avoidance_neighbors", "avoidance_neighbors", "",
              "How many of its nearest neighbours each character avoids", 1, kMaxAvoidanceNeighbors},
          def.avoidanceNeighbors);
    visit(Field<float>{"fluidFriction", "fluid_friction", "fluid_friction", "",
              "The drag on flyers outside any volume", 0, kMaxFluidFriction},
          def.fluidFriction);
    visit(Field<float>{"maxSubstep", "max_substep", "max_substep", "s",
              "The longest substep of walking and falling", kMinSubstep, kMaxStepSeconds},
          def.maxSubstep);
    visit(Field<int>{"maxSubsteps", "max_substeps", "max_substeps", "",
              "The most substeps in a step. The last takes all the time that is left", 1, kMaxSubsteps},
          def.maxSubsteps);
    visit(Field<bool>{"sleepsOverUnloadedGround", "sleeps_over_unloaded_ground", "sleep_over_unloaded_ground", "",
              "A character that would fall where no piece's bounds lie above or below it sleeps until a piece is added there"},
          def.sleepsOverUnloadedGround);
    visit(Field<bool>{"movementEvents", "movement_events", "movement_events", "",
              "Whether landings, hits, changes of mode, falls out of the level and contacts between solid characters are reported as events"},
          def.movementEvents);
    visit(Field<float>{"avoidanceRate", "avoidance_rate", "avoidance_rate", "1/s",
              "The least number of times a second that each character chooses how to avoid the others. It chooses at most once a step", 5, std::numeric_limits<float>::infinity()},
          def.avoidanceRate);
}

}  // namespace throng
