#include "io/scene/character_keys.hpp"

#include <tuple>

#include "io/scene/field_keys.hpp"
#include "throng/angles.hpp"

namespace throng::io {

CharacterDef readCharacter(TableReader& table) {
    const auto choose = [&](const auto&... presets) {
        return table.choice<CharacterDef>("preset", {{presets.name, presets.make()}...});
    };
    CharacterDef def = std::apply(choose, kCharacterPresets).value_or(CharacterDef());
    if (const std::optional<double> angle = table.number("walkable_floor_angle", 0, 89)) {
        if (table.has("walkable_floor_z")) {
            table.refuse("walkable_floor_angle", "give walkable_floor_angle or walkable_floor_z, not both");
        }
        def.walkableFloorZ = static_cast<float>(cosDegrees(*angle));
    }
    readFields(table, def);
    return def;
}

}  // namespace throng::io
