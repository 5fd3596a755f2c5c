// clang-format off: generated from core/schema by tools/schema/generate.py
#pragma once

#include "throng/field.hpp"
#include "throng/navigation.hpp"

namespace throng {

template <MaybeConst<NavigationDef> Def, class Visit>
void forEachField(Def& def, Visit&& visit) {
    visit(Field<float>{"cellSize", "cell_size", "cell_size", "cm",
              "The width of the columns in which floors are found. Their edges are found to a quarter of it", kMinNavCellSize, kMaxNavCellSize},
          def.cellSize);
    visit(Field<int>{"maxTiles", "max_tiles", "max_tiles", "",
              "A mesh that needs more tiles is refused", 1, 4000000},
          def.maxTiles);
    visit(Field<bool>{"usesHostMesh", "uses_host_mesh", "uses_host_mesh", "",
              "Bakes from the pieces whose layers are 0, and takes them as a navigation mesh"},
          def.usesHostMesh);
    visit(Field<float>{"congestionWeight", "congestion_weight", "congestion_weight", "",
              "Multiplies the cost of the delay in a crowd. 0 turns that off", 0, 10},
          def.congestionWeight);
    visit(Field<int>{"rebakeBudget", "rebake_budget", "rebake_budget", "",
              "The tiles of each mesh that a step rebakes", 1, 65536},
          def.rebakeBudget);
    visit(Field<int>{"searchBudget", "search_budget", "search_budget", "",
              "The nodes that a step's searches settle, besides one for every two characters", 256, 100000000},
          def.searchBudget);
    visit(Field<int>{"fieldMegabytes", "field_megabytes", "field_megabytes", "",
              "The memory for the fields of shared goals. Beyond it, each follower searches alone", 0, 65536},
          def.fieldMegabytes);
}

}  // namespace throng
