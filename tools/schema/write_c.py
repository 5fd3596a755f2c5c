"""The C structs, their presets, and the functions that pair their members with those of C++."""

import dataclasses

from schema import Field, Schema, Struct, Type
from write_cpp import WIDTH, declaration


def type_of(field: Field, schema: Schema) -> Type:
    if field.type not in schema.structs:
        return schema.type(field.type)
    _, size, alignment = layout(schema.structs[field.type], schema)
    return dataclasses.replace(schema.type(field.type), size=size, alignment=alignment)


def prototype(head: str, parameters: list[str], end: str) -> list[str]:
    """Wrapped as clang-format would."""
    lines = [head + "("]
    for part in [one + "," for one in parameters[:-1]] + [parameters[-1] + ")" + end]:
        if lines[-1].endswith("("):
            lines[-1] += part
        elif len(lines[-1]) + len(part) < WIDTH:
            lines[-1] += " " + part
        else:
            lines.append(" " * (len(head) + 1) + part)
    return lines


def has_default_function(one: Struct) -> bool:
    return one.c_sized or (one.kind == "input" and any(field.default for field in one.members))


def layout(definition: Struct, schema: Schema) -> tuple[list[str], int, int]:
    """The members, the size and the alignment.

    A field that is not in c_layout starts past the end padding of the struct without it. Each one so raises the size,
    which is how the library knows that an older program lacks it.
    """
    lines, end, alignment = (["    uint32_t size;"], 4, 4) if definition.c_sized else ([], 0, 1)
    later = [field for field in definition.fields.values() if field.name not in definition.c_layout and not field.cpp_only]
    for field in [definition.fields[name] for name in definition.c_layout] + later:
        kind = type_of(field, schema)
        if field in later and -end % alignment > -end % kind.alignment:
            lines.append(f"    uint8_t {', '.join(f'padding_{end + i}' for i in range(-end % alignment))};")
            end += -end % alignment
        end += -end % kind.alignment + kind.size
        alignment = max(alignment, kind.alignment)
        unit = f" ({field.unit.replace('cm', 'your units')})" * bool(field.unit)
        # C's positions are never unset.
        doc = field.doc.partition(". Unset")[0] if field.type == "position" else field.doc
        lines += declaration(f"{kind.c} {field.name};", (doc.replace("`", "") + unit).strip())
    return lines, end + -end % alignment, alignment


def struct(definition: Struct, schema: Schema) -> list[str]:
    lines = [f"/// {definition.doc}."] * bool(definition.doc)
    lines += [f"typedef struct {definition.c_name} {{", *layout(definition, schema)[0], f"}} {definition.c_name};"]
    if definition.presets:
        lines += ["", "typedef int32_t throng_preset;", "enum {"]
        lines += [f"    THRONG_PRESET_{preset.name.upper()} = {i}," for i, preset in enumerate(definition.presets)]
        lines += ["};"]
    if has_default_function(definition):
        given = ["const throng_context* context", f"{definition.c_name}* {definition.stem.split('_')[-1] if definition.kind == 'input' else 'def'}"]
        lines += ["", *prototype(f"THRONG_API throng_status {definition.c_name}_default", given, ";")]
    return lines


def mirrors(schema: Schema) -> list[str]:
    lines = ["#pragma once", "", '#include "throng/throng.h"']
    lines += [f'#include "throng/{name}"' for name in sorted({one.cpp_header for one in schema.structs.values()})]
    lines += ["", "namespace throng::c {", ""]
    for definition in sorted(schema.structs.values(), key=lambda one: one.c_sized):  # inner ones first
        lines += ["template <class Map>", f"void mirror({definition.c_name}& c, {definition.name}& def, const Map& map) {{"]
        for field in definition.members:
            pair = f"c.{field.name}, def.{field.member}"
            if field.type in schema.definitions:
                lines.append(f"    mirror({pair}, map);")
            elif not field.cpp_only:
                is_length = field.unit.startswith("cm") or field.type in ("length", "point", "vector", "box")
                lines.append(f"    map.{'length' if is_length else 'direction' if field.type == 'direction' else 'same'}({pair});")
        lines += ["}", ""]
    return [*lines, "}  // namespace throng::c"]
