"""The Python module's regular calls, and its record arrays."""

import dataclasses

from calls import Argument, Call, flat, spelled
from schema import Field, Schema, SchemaError, Type, camel
from write_cpp import literal, number

VECTORS = ("point", "vector", "direction", "rotator")


@dataclasses.dataclass
class Binding:
    """A function's parts. `setup` runs with the GIL, and the C++ call without it."""

    schema: Schema
    call: Call
    parameters: list[str] = dataclasses.field(default_factory=list)
    keywords: list[str] = dataclasses.field(default_factory=list)
    setup: list[str] = dataclasses.field(default_factory=list)
    outputs: list[str] = dataclasses.field(default_factory=list)

    def add(self, kind: str, name: str, default: str = "") -> str:
        """Adds a parameter, and returns its name in C++."""
        self.parameters.append(f"{kind} {camel('given_' + name)}")
        self.keywords.append(f'"{name}"_a' + f" = {default}" * bool(default))
        return camel("given_" + name)

    def add_array(self, name: str, default: str) -> str:
        return self.add("const ArrayOrNone&", name, "nb::none()") if default == "none" else self.add("const ArrayLike&", name, default)

    def take_value(self, one: Argument) -> str:
        kind, name, default = one.type, one.python_name, one.default
        own = camel("own_" + one.name)
        if kind.kind in VECTORS:
            given = self.add("const ArrayLike&", name, default and f"nb::make_tuple({', '.join([default] * 3)})")
            self.setup.append(f'const auto {own} = oneOf<{kind.cpp}>({given}, "{name}");')
            return own
        if kind.kind == "enum":
            given = self.add("std::string_view", name, default and f'"{default}"')
            values = ", ".join(f'"{value}"' for value in kind.values.split())
            return f'static_cast<{kind.cpp}>(choose("{name}", {given}, {{{values}}}))'
        if kind.python == "name":
            abilities = "abilities" if self.call.owner.name == "AbilitySystem" else "world.abilities()"
            return f"check({abilities}.find{kind.cpp}({self.add('std::string_view', name)}))"
        if kind.python == "number":
            return f"std::bit_cast<{kind.cpp}>({self.add('std::uint64_t', name, default and '0')})"
        if kind.kind == "definition" and not self.schema.structs[kind.cpp].python_class:
            fields = [field for field in self.schema.structs[kind.cpp].members if field.name in (one.fields or [field.name])]
            given = ", ".join(
                f".{field.member} = {self.add(self.schema.type(field.type).cpp, field.name, f'{kind.cpp}().{field.member}')}" for field in fields
            )
            return f"{kind.cpp}{{{given}}}"
        if default == "none":
            return f"{self.add(f'std::optional<{kind.cpp}>', name, 'nb::none()')}.value_or({kind.cpp}())"
        return self.add(kind.cpp, name, default and default_of(kind, default))

    def take_records(self, one: Argument) -> str:
        """Python passes a column for each field."""
        record, own = self.schema.structs[one.type.cpp], camel("own_" + one.name)
        count = self.count
        if one is self.call.lead:
            first = record.members[0]
            count = f'Input<{self.schema.type(first.type).cpp}>({camel("given_" + column(first))}, "{column(first)}").size()'
        self.setup.append(f"std::vector<{record.name}> {own}({count});")
        for field in record.members:
            kind, name = self.schema.type(field.type), column(field)
            if kind.python == "object":
                given = self.add(f"std::optional<{kind.cpp}>", name, "nb::none()")
                self.setup.append(f"for (auto& row : {own}) row.{field.member} = {given}.value_or({kind.cpp}());")
            else:
                given = self.add_array(name, "none" * (field.default is not None or kind.kind == "handle"))
                self.setup.append(f'fillColumn({own}, &{record.name}::{field.member}, {given}, "{name}");')
        return own

    @property
    def count(self) -> str:
        return camel("own_" + self.call.lead.name) + ".size()" if self.call.lead else ""

    def take(self, one: Argument) -> str:
        """Returns the argument of the C++ call."""
        kind, name, own = one.type, one.python_name, camel("own_" + one.name)
        if one.form == "one":
            return self.take_value(one)
        if kind.kind == "input":
            return self.take_records(one)
        if one.form == "out":
            self.setup.append(f"std::vector<Stored<{kind.cpp}>> {own}({self.count});")
            self.outputs.append(f"recordsOf({own})" if kind.kind == "output" else f"toNumpy(std::move({own}))")
            return f"elementsOf<{kind.cpp}>({own})"
        if kind.python == "serial":
            self.setup.append(f"const auto {own} = lastingOf<{kind.cpp}>({self.add_array('characters', '')}, {self.add_array('serials', '')});")
            return own
        if kind.python in ("name", "object"):
            raise SchemaError(f"{self.call.source}: {self.call.key}: Python has no arrays of {kind.cpp}")
        given = self.add_array(name, one.default if one.default in ("", "none") else default_of(kind, one.default))
        self.setup.append(f'const Input<{kind.cpp}> {own}({given}, "{name}"{f", {self.count}" * (one.form == "each")});')
        return f"{own}.{'each' if one.form == 'each' else 'all'}()"


def column(field: Field) -> str:
    return field.key or field.name


def default_of(kind: Type, text: str) -> str:
    if kind.cpp == "float":
        value = number(float(text))
        return value + ".0F" * value.lstrip("-").isdigit()
    return literal(Field("", kind.kind), text) if kind.kind == "mode" else text + "U" * (kind.kind == "bits")


def result_of(kind: Type) -> str:
    if kind.python == "number":
        return "std::bit_cast<std::uint64_t>(result)"
    return "tupleOf(result)" if kind.kind in (*VECTORS, "box") else "result"


def function(call: Call, schema: Schema) -> tuple[list[str], str]:
    """Its definition, and the line that binds it."""
    binding = Binding(schema, call)
    taken = {one.name: binding.take(one) for one in flat(call.arguments)}
    owner = call.owner
    held, variable = (owner.name, owner.part) if owner.standalone else (owner.python, owner.variable)
    made = f"{owner.receiver}.{call.method}({spelled(call.arguments, lambda one: taken[one.name])})"
    if call.result and call.result.type.kind == "text":
        made = f"std::string(check({made}))"
    made = f"self.{'query([&](const ' if call.query else 'with([&]('}{held}& {variable}) {{ return {made}; }});"
    outputs = [result_of(call.result.type), *binding.outputs] if call.result else binding.outputs
    lines = [*binding.setup, "auto result = " * bool(call.result) + made]
    lines += [f"return {outputs[0] if len(outputs) == 1 else 'std::tuple(' + ', '.join(outputs) + ')'};"] if outputs else []
    name = camel(f"{variable}_{call.name}")
    head = f"{'auto' if outputs else 'void'} {name}({', '.join([f'const Py{held}& self', *binding.parameters])}) {{"
    doc = [f'"{call.doc}."'] * bool(call.doc)
    bound = ", ".join([f'"{call.python_name}"', name, *binding.keywords, *doc])
    return [head, *(f"    {line}" for line in lines), "}", ""], f"    classes.{variable}{'.standalone' * call.standalone}.def({bound});"


def source(schema: Schema, calls: list[Call]) -> list[str]:
    calls = [call for call in calls if call.generates_python]
    functions = [function(call, schema) for call in calls]
    return [
        '#include "bindings/python/generated.hpp"',
        "",
        *(f'#include "throng/{name}"' for name in sorted({call.owner.header for call in calls})),
        "",
        "namespace throng::python {",
        "namespace {",
        "",
        *(line for lines, _ in functions for line in lines),
        "}  // namespace",
        "",
        "void bindGeneratedCalls(Classes& classes) {",
        *(bound for _, bound in functions),
        "}",
        "",
        "}  // namespace throng::python",
    ]


def header(schema: Schema) -> list[str]:
    records = [struct for struct in schema.structs.values() if struct.kind == "output"]
    lines = ["#pragma once", "", '#include "bindings/python/records.hpp"']
    lines += [f'#include "throng/{name}"' for name in sorted({record.cpp_header for record in records})]
    lines += ["", "namespace throng::python {", ""]
    for record in records:
        lines += [f"inline Records recordsOf(const std::vector<{record.name}>& rows) {{", "    return Table(rows)"]
        for field in record.members:
            values = ", ".join(f'"{value}"' for value in schema.type(field.type).values.split())
            lines.append(f'        .field("{column(field)}", &{record.name}::{field.member}{f", {{{values}}}" * bool(values)})')
        lines += ["        .records();", "}", ""]
    return [*lines, "}  // namespace throng::python"]
