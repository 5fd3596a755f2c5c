// clang-format off: generated from core/schema by tools/schema/generate.py
#pragma once

#include "throng/field.hpp"
#include "throng/world.hpp"

namespace throng {

template <MaybeConst<SeekDef> Def, class Visit>
void forEachField(Def& def, Visit&& visit) {
    visit(Field<float>{"arrivalRadius", "arrival_radius", "arrival_radius", "cm",
              "It has arrived within this distance of the goal", 0.1F, std::numeric_limits<float>::infinity()},
          def.arrivalRadius);
    visit(Field<float>{"waypointRadius", "waypoint_radius", "waypoint_radius", "cm",
              "It heads for the next waypoint within this distance of one", 0.1F, std::numeric_limits<float>::infinity()},
          def.waypointRadius);
    visit(Field<float>{"stuckSeconds", "stuck_seconds", "stuck_seconds", "s",
              "It is stuck after this long without getting nearer", 0.01F, std::numeric_limits<float>::infinity()},
          def.stuckSeconds);
}

}  // namespace throng
