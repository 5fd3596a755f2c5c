// clang-format off: generated from core/schema by tools/schema/generate.py
#pragma once

#include "throng/field.hpp"
#include "throng/navigation.hpp"

namespace throng {

template <MaybeConst<NavigateDef> Def, class Visit>
void forEachField(Def& def, Visit&& visit) {
    visit(Field<bool>{"nearest", "nearest", "nearest", "",
              "Each goes to the nearest of all the goals, by the cost of the way"},
          def.nearest);
    visit(Field<float>{"arrivalRadius", "arrival_radius", "arrival_radius", "cm",
              "It has arrived within this distance of a place, or of a chased character's capsule", 0.1F, std::numeric_limits<float>::infinity()},
          def.arrivalRadius);
    visit(Field<float>{"stuckSeconds", "stuck_seconds", "stuck_seconds", "s",
              "It is stuck after this long without getting nearer", 0.01F, std::numeric_limits<float>::infinity()},
          def.stuckSeconds);
    visit(Field<float>{"spread", "spread", "spread", "cm",
              "The farthest from a corner that one of a crowd rounds it", 0, 10000},
          def.spread);
}

}  // namespace throng
