"""The C++ members, field lists, presets and stored shapes."""

import math
import re
import textwrap
from typing import Any

from calls import Call
from schema import ALL_BITS, TYPES, Field, Schema, Struct, camel

WIDTH = 110
# C++ leaves a member of these types uninitialised unless it has a default.
SCALARS = ("bool", "int", "bits", "count", "seed", "uint64", "float", "length", "double", "mode", "enum")


def declaration(code: str, note: str) -> list[str]:
    """A member, with its comment beside it if there is room, or else above."""
    beside = f"    {code}" + f"  ///< {note}" * bool(note)
    if len(beside) <= WIDTH:
        return [beside]
    return [*(f"    /// {line}" for line in textwrap.wrap(note, WIDTH - 8)), f"    {code}"]


def meaning(field: Field) -> str:
    return re.sub(r"`(\w+)`", lambda name: camel(name[1]), field.doc)


def number(value: Any, kind: str = "float") -> str:
    suffix = "F" * (kind == "float")
    if isinstance(value, str):
        return value.replace("/", f".0{suffix} / ")
    if math.isinf(value):
        return "-" * bool(value < 0) + f"std::numeric_limits<{kind}>::infinity()"
    return str(int(value)) if value == int(value) and abs(value) < 2**24 else repr(float(value)) + suffix


def literal(field: Field, value: Any) -> str:
    if field.type == "bool":
        return {True: "true", False: "false"}[value]
    if field.type == "mode" or field.type not in TYPES:
        return f"{type_of(field)}::{camel('_' + value)}"
    if field.type in ("rotator", "position", "point", "vector", "direction"):
        parts = ", ".join(map(number, value if isinstance(value, list) else [value] * 3))
        return "Vec3d" * (field.type == "position") + f"{{{parts}}}"
    if field.type in ("float", "length", "double"):
        return number(value, type_of(field))
    return "~0U" if value == ALL_BITS else str(value)


def type_of(field: Field) -> str:
    return TYPES[field.type].cpp if field.type in TYPES else field.type


def members(definition: Struct, schema: Schema) -> list[str]:
    lines = []
    for field in definition.members:
        is_plain = field.default is None or (field.default == 0 and type_of(field).startswith("Vec3"))
        start = "" if is_plain else " = " + literal(field, field.default)
        if is_plain and not field.cpp_only and schema.type(field.type).kind in SCALARS:
            start = " = {}"
        note = meaning(field) + f" ({field.unit})" * bool(field.unit)
        lines += declaration(f"{type_of(field)} {field.member}{start};", note.strip())
    for preset in definition.presets[1:]:
        lines += ["", f"    /// {preset.doc}.", f"    static {definition.name} {camel(preset.name)}();"]
    return lines


def field_list(definition: Struct, schema: Schema) -> list[str]:
    lines = [
        f"template <MaybeConst<{definition.name}> Def, class Visit>",
        "void forEachField(Def& def, Visit&& visit) {",
    ]
    fields = schema.flat_fields(definition)
    for field in fields.values():
        owner = "def." + "".join(field.member.rpartition(".")[:2])
        limits = [
            owner + camel(limit) if isinstance(limit, str) and limit.islower() else literal(field, limit)
            for limit in field.range or []
        ]
        texts = [f'"{text}"' for text in (field.member, field.name, field.key, field.unit)]
        lines += [
            f"    visit(Field<{type_of(field)}>{{{', '.join(texts)},",
            '              "{}"{}}},'.format(field.doc.replace("`", "").replace('"', '\\"'), "".join(f", {one}" for one in limits)),
            f"          def.{field.member});",
        ]
    return [*lines, "}", ""]


def preset_list(definition: Struct) -> list[str]:
    if not definition.presets:
        return []
    name = definition.name
    makers = [f"[] {{ return {name}(); }}", *(f"{name}::{camel(preset.name)}" for preset in definition.presets[1:])]
    return [
        "/// The first is the defaults. Their places are their numbers in C.",
        f"inline constexpr std::array<Preset<{name}>, {len(makers)}> k{name.removesuffix('Def')}Presets = {{{{",
        *(f'    {{"{preset.name}", {maker}}},' for preset, maker in zip(definition.presets, makers, strict=True)),
        "}};",
        "",
    ]


def header(definition: Struct, schema: Schema) -> list[str]:
    return [
        "#pragma once",
        "",
        *(f'#include "throng/{name}"' for name in sorted({"field.hpp", definition.cpp_header})),
        "",
        "namespace throng {",
        "",
        *field_list(definition, schema),
        *preset_list(definition),
        "}  // namespace throng",
    ]


def umbrella_header(schema: Schema) -> list[str]:
    return ["#pragma once", "", *(f'#include "throng/schema/{one.stem}.hpp"' for one in schema.definitions.values())]


def source(schema: Schema) -> list[str]:
    stored_structs = [one for one in schema.structs.values() if one.kind != "output"]
    headers = sorted({"schema.hpp"} | {one.cpp_header for one in stored_structs if one.kind == "input"})
    lines = ['#include "throng/shape.hpp"', *(f'#include "throng/{name}"' for name in headers), "", "namespace throng {", ""]
    lines += [f"static_assert({name} == {number(value)});" for name, value in schema.constants.items()]
    shapes = []
    for definition in stored_structs:
        name, fields = definition.name, schema.flat_fields(definition)
        for preset in definition.presets[1:]:
            lines += ["", f"{name} {name}::{camel(preset.name)}() {{"]
            lines += [f"    {name} def{f' = {camel(preset.base)}()' * bool(preset.base)};"]
            lines += [f"    def.{fields[key].member} = {literal(fields[key], value)};" for key, value in preset.values.items()]
            lines += ["    return def;", "}"]
        stored = ", ".join(field.member for field in definition.members)
        shapes += textwrap.wrap(f"THRONG_SHAPE({name}, {stored});", WIDTH, subsequent_indent=" " * 13)
    return [*lines, "", "namespace detail {", "", *shapes, "", "}  // namespace detail", "}  // namespace throng"]


def call_list(calls: list[Call]) -> list[str]:
    changing = [call for call in calls if call.owner.header and not call.query]
    lines = ["#pragma once", "", '#include "core/schema/call.hpp"']
    lines += [f'#include "throng/{name}"' for name in sorted({call.owner.header for call in changing})]
    lines += ["", "namespace throng::detail {", "", "/// Calls visit(ChangingCall) for each public call that changes its object."]
    lines += ["template <class Visit>", "constexpr void forEachChangingCall(Visit&& visit) {"]
    for call in changing:
        owner = call.owner.name
        method = f"overload<{owner}, {call.overload}>(&{owner}::{call.method})" if call.overload else f"&{owner}::{call.method}"
        is_recorded = (call.owner.is_of_world or owner == "Mask") and not call.not_recorded and not call.standalone
        replay = "None" if not is_recorded else "ByHand" if call.replayed_by_hand else "FromArguments"
        lines.append(f'    visit(ChangingCall<{method}, Replay::{replay}>{{"{owner}::{call.key}"}});')
    lines += ["}", ""]
    for part in {call.owner.name: call.owner for call in changing if call.owner.part}.values():
        lines.append(f"inline {part.name}& partOf(World& world, std::type_identity<{part.name}> /*part*/) {{ return world.{part.part}(); }}")
    return [*lines, "", "}  // namespace throng::detail"]
