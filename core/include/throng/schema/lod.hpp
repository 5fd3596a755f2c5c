// clang-format off: generated from core/schema by tools/schema/generate.py
#pragma once

#include "throng/field.hpp"
#include "throng/lod.hpp"

namespace throng {

template <MaybeConst<LodDef> Def, class Visit>
void forEachField(Def& def, Visit&& visit) {
    visit(Field<float>{"reducedDistance", "reduced_distance", "reduced_distance", "cm",
              "Characters this far from every viewpoint have the reduced level", 0, std::numeric_limits<float>::infinity()},
          def.reducedDistance);
    visit(Field<float>{"farDistance", "far_distance", "far_distance", "cm",
              "Characters this far from every viewpoint have the far level", def.reducedDistance, std::numeric_limits<float>::infinity()},
          def.farDistance);
    visit(Field<float>{"reducedRate", "reduced_rate", "reduced_rate", "1/s",
              "Steps a second at the reduced level", 1, 1000},
          def.reducedRate);
    visit(Field<float>{"farRate", "far_rate", "far_rate", "1/s",
              "Steps a second at the far level", 1, 1000},
          def.farRate);
    visit(Field<bool>{"farAvoidance", "far_avoidance", "far_avoidance", "",
              "Characters avoid each other at the far level. Without it they cost less, but gather in heaps, which part at the reduced level"},
          def.farAvoidance);
    visit(Field<std::uint32_t>{"groups", "groups", "groups", "",
              "Only characters in one of these groups ever leave the full level"},
          def.groups);
}

}  // namespace throng
