#pragma once

#include "bindings/python/objects.hpp"
#include "throng/io/level_file.hpp"

namespace throng::python {

inline io::ImportDef importDefOf(std::optional<std::string_view> up, std::optional<double> unitCm,
                                 const std::vector<std::string>& nodes = {}) {
    const auto axis = static_cast<io::UpAxis>(choose("up", up.value_or("y"), {"y", "z"}));
    return io::ImportDef::of(up ? std::optional(axis) : std::nullopt, unitCm, nodes);
}

void bindFiles(nb::module_& module);

}  // namespace throng::python
