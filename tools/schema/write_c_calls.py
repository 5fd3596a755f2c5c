"""The C functions of the regular calls, and those that give a struct's defaults."""

import textwrap

from calls import Argument, Call, flat, spelled
from schema import Class, Schema, Type, camel
from write_c import has_default_function, prototype
from write_cpp import WIDTH

VECTORS = {"point": "Length", "vector": "Length", "direction": "Direction"}


def parameters_of(one: Argument, call: Call) -> list[str]:
    kind = one.type
    if one.is_array:
        return [f"{'const ' * (one.form != 'out')}{kind.c}* {one.name}"] + ["size_t count"] * (one is call.lead)
    if one.form != "one":
        return [f"throng_{'output' if one.form == 'out' else 'input'} {one.name}"]
    return [f"const {kind.c}* {one.name}" if kind.kind in (*VECTORS, "text", "definition", "box") else f"{kind.c} {one.name}"]


def parameters(call: Call) -> list[str]:
    """Outputs come last."""
    arguments = sorted(flat(call.arguments), key=lambda one: one.form == "out")
    given = [f"{'const ' * call.query}throng_{call.owner.c}* {call.owner.variable}", *(text for one in arguments for text in parameters_of(one, call))]
    if call.result and call.result.type.kind == "text":
        return [*given, f"char* {call.result.name}", "size_t capacity", "size_t* needed"]
    return [*given, f"{call.result.type.c}* {call.result.name}"] if call.result else given


def declarations(calls: list[Call], source: str) -> list[str]:
    lines = []
    for call in calls:
        if call.source == source and call.generates_c:
            buffers = [one for one in flat(call.arguments) if one.form != "one" and not one.is_array and one.type.kind not in VECTORS]
            notes = [call.doc + "."] * bool(call.doc) + [f"`{one.name}` is of {one.type.c}." for one in buffers]
            lines += [f"/// {line}" for line in textwrap.wrap(" ".join(notes), WIDTH - 4)]
            lines += prototype(f"THRONG_API throng_status {call.c_names[0]}", parameters(call), ";")
    return ["// NOLINTBEGIN(readability-identifier-naming): C's parameters", *lines, "// NOLINTEND(readability-identifier-naming)"]


def value_in(one: Argument) -> str:
    kind, name = one.type, one.name
    given = f'need({name}, "{name}")'
    return {
        "bool": f"{name} != 0",
        "length": f"call.space.in({name})",
        "point": f"call.space.in({given})",
        "vector": f"call.space.in({given})",
        "box": f"call.space.in({given})",
        "direction": f"call.space.in({given}, Measure::Direction)",
        "text": f'needText({name}, "{name}")',
        "rotator": f"alike<Rotator>({name})",
        "handle": f"alike<{kind.cpp}>({name})",
        "mode": f"enumOf<{kind.cpp}>({name})",
        "enum": f"enumOf<{kind.cpp}>({name})",
        "definition": f'load<{kind.cpp}>(call.space, {name}, "{name}").native',
    }.get(kind.kind, name)


def buffer_in(one: Argument) -> str:
    kind, named = one.type, f'{one.name}, "{one.name}"'
    if one.is_array:
        listed = f'{one.name}, count, "{one.name}"'
        return f"recordsOf<{kind.cpp}>(call, {listed})" if kind.kind == "input" else f"listOf<const {kind.cpp}>({listed})"
    whole = {
        "point": f"call.all<double>({named})",
        "vector": f"call.all<float>({named})",
        "direction": f"call.all<float>({named}, Measure::Direction)",
        "float": f"call.floats<float>({named})",
        "rotator": f"call.floats<Rotator>({named})",
        "length": f"call.lengths({named})",
        "input": f"recordsOf<{kind.cpp}, {kind.c}>(call, viewOf<const {kind.c}>({named}))",
    }.get(kind.kind, f"viewOf<const {kind.cpp}>({named})")
    return f"spread({whole}, count)" if one.form == "each" else whole


def value_out(kind: Type, own: str) -> str:
    if kind.kind in ("length", "point", "vector", "box", "direction"):
        return f"call.space.out({own}{', Measure::Direction' * (kind.kind == 'direction')})"
    if kind.kind in ("handle", "rotator"):
        return f"alike<{kind.c}>({own})"
    return f"toHost<{kind.c}>(call.space, {own})" if kind.kind == "output" else f"static_cast<{kind.c}>({own})"


def output(one: Argument) -> tuple[list[str], list[str]]:
    """The lines before the C++ call, and those after it."""
    kind, own, host, named = one.type, camel("own_" + one.name), camel("host_" + one.name), f'{one.name}, count, "{one.name}"'
    if kind.kind in VECTORS:
        opening, element = f"const VectorOutput {host}(call.space, {named}, Measure::{VECTORS[kind.kind]});", f"{own}[i]"
    elif kind.kind in ("float", "rotator", "length"):
        opening = f"const FloatOutput<{kind.cpp}> {host}({named});"
        element = value_out(kind, f"{own}[i]") if kind.kind == "length" else f"{own}[i]"
    elif kind.kind == "output":
        view = f"Strided<{kind.c}>(listOf<{kind.c}>({named}))" if one.is_array else f"outputOf<{kind.c}>({named})"
        opening, element = f"const auto {host} = {view};", value_out(kind, f"{own}[i]")
    else:
        return [f"const auto {own} = outputOf<{kind.cpp}>({named});"], []
    room = f"const auto {own} = call.room<{kind.cpp}>({host}.size());"
    return [opening, room], [f"for (std::size_t i = 0; i < {own}.size(); ++i) {host}.set(i, {element});"]


def native(owner: Class) -> str:
    """The C++ object behind the function's first parameter."""
    if owner.standalone:
        return f"world->{owner.part}()"
    return owner.receiver.replace(owner.variable, f"{owner.variable}->native{'()' * owner.is_of_world}", 1)


def body(call: Call) -> list[str]:
    before: list[str] = []
    after: list[str] = []
    for one in sorted(flat(call.arguments), key=lambda one: one is not call.lead):
        own = camel("own_" + one.name)
        if one.form == "out":
            opening, closing = output(one)
            before, after = before + opening, after + closing
        else:
            before.append(f"const auto {own} = {value_in(one) if one.form == 'one' else buffer_in(one)};")
        if one is call.lead and one.form == "all":
            before.append(f"[[maybe_unused]] const std::size_t count = {own}.size();")
    made = f"{native(call.owner)}.{call.method}({spelled(call.arguments, lambda one: camel('own_' + one.name))})"
    if not call.result:
        return [*before, f"check({made});", *after]
    kind, name = call.result.type, call.result.name
    if kind.kind == "text":
        return [*before, f"giveText(take({made}), {name}, capacity, needed);", *after]
    return [f'{kind.c}& result = need({name}, "{name}");', *before, f"result = {value_out(kind, f'take({made})')};", *after]


def source(schema: Schema, calls: list[Call]) -> list[str]:
    headers = sorted({call.owner.header for call in calls if call.generates_c})
    lines = ['#include "bindings/c/defs.hpp"', *(f'#include "throng/{name}"' for name in headers)]
    lines += ["", "using namespace throng;", "using namespace throng::c;"]
    for struct in filter(has_default_function, schema.structs.values()):
        given = ["const throng_context* context", f"{struct.c_name}* {struct.stem.split('_')[-1] if struct.kind == 'input' else 'def'}"]
        lines += ["", *prototype(f"throng_status {struct.c_name}_default", given, " {")]
        lines += [f"    return giveDefaults<{struct.name}>(context, {given[1].split()[-1]});", "}"]
    for call in calls:
        if call.generates_c:
            inside = body(call)
            uses_call = any("call." in line or "(call," in line for line in inside)
            lines += ["", *prototype(f"throng_status {call.c_names[0]}", parameters(call), " {")]
            lines += [f'    return on({call.owner.variable}, "{call.owner.variable}", [&](Call& {"call" if uses_call else "/*call*/"}) {{']
            lines += [*(f"        {line}" for line in inside), "    });", "}"]
    return lines


def function_names(schema: Schema, calls: list[Call]) -> list[str]:
    defaults = {f"{struct.c_name}_default" for struct in schema.structs.values() if has_default_function(struct)}
    return sorted(defaults | {name for call in calls for name in call.c_names})
