// The keys that change a live character, in an event or for a tag.
#pragma once

#include "io/scene/table_reader.hpp"
#include "throng/traits.hpp"

namespace throng::io {

/// All but `type`, which the caller reads.
inline TraitChange readTraitChange(TableReader& table) {
    TraitChange change = {.solid = table.boolean("solid"), .avoids = table.boolean("avoidance")};
    std::uint32_t groups = 0;
    readWord(table, "groups", groups);
    if (table.has("groups")) change.groups = groups;
    if (change == TraitChange() && !table.has("type"))
        table.refuse("type", "a change needs 'type', 'groups', 'solid' or 'avoidance'");
    return change;
}

}  // namespace throng::io
