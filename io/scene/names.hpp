// Keys that name a crowd, a piece or a mode defined elsewhere in the scene.
#pragma once

#include <algorithm>

#include "io/base/files.hpp"
#include "io/scene/table_reader.hpp"
#include "throng/spelling.hpp"

namespace throng::io {

/// `names` are any that are known besides those of `all`.
template <class Named>
std::string unknownName(std::string_view kind, std::string_view name, const std::vector<Named>& all,
                        std::vector<std::string_view> names = {}) {
    for (const Named& named : all) {
        if (!named.name.empty()) names.emplace_back(named.name);
    }
    return "no " + std::string(kind) + " is named " + quote(name) +
           (names.empty() ? "" : "; the nearest name is " + quote(nearestWord(name, names)));
}

/// An index into `all`, which are of this kind, such as "crowd".
template <class Named>
std::optional<std::size_t> readName(TableReader& table, std::string_view key, std::string_view kind,
                                    const std::vector<Named>& all) {
    const std::optional<std::string> name = table.text(key);
    if (!name) return std::nullopt;
    const std::optional<std::size_t> index = table.findNamed(all, *name);
    if (!index) table.refuse(key, unknownName(kind, *name, all));
    return index;
}

}  // namespace throng::io
