#!/usr/bin/env python3
"""Writes Throng/Generated/ from the C API's headers."""

import argparse
import dataclasses
import os
import sys
from pathlib import Path

from c_headers import Enum, Function, Header, Variable
from spans import HAS_SPANS, only_with_spans, write_span_method
from spelling import (
    HEADERS,
    OPAQUE,
    apart,
    block,
    camel,
    is_sized,
    is_text,
    pascal,
    passed_type,
    stored_type,
    summary,
    type_of,
)
from structs import (
    BUFFERS,
    DEFAULTS,
    WRAPPED,
    holds_arrays,
    raw_type,
    write_defaults,
    write_struct,
)

# Lists that are as long as the one before them.
TWIN_LISTS = {"hits", "deltas"}
# Buffers and lists that may be left out although no optional one comes before them.
OPTIONAL = {"outcomes", "placements", "streamed"}
# Other values that may be left out.
OPTIONAL_VALUES = {"animation", "characters", "crowd", "nodes", "root"}
# Objects that others keep, and lend to their callers.
LENT = {("throng_world", "throng_mask"), ("throng_world", "throng_octree"), ("throng_simulation", "throng_world")}


def write_enum(enum: Enum) -> list[str]:
    prefix = os.path.commonprefix(list(enum.values)).rpartition("_")[0] + "_"
    values = [f"{pascal(name.removeprefix(prefix).lower())} = {value}," for name, value in enum.values.items()]
    flags = "[Flags] " if enum.name.endswith("_flags") else ""
    return block(f"{flags}public enum {type_of(enum.name)} : {type_of(enum.base)}", values)


def write_import(function: Function, library: str) -> str:
    given = ", ".join(f"{passed_type(parameter)} {camel(parameter.name)}" for parameter in function.parameters)
    result = stored_type(function.result).replace("Bool", "byte")
    return f"[DllImport({library}, CallingConvention = Cdecl)] public static extern {result} {function.result.name}({given});"


def list_type(element: str) -> str:
    return {"uint8_t": "ByteList", "uint32_t": "IdList"}.get(element) or type_of(element) + "List"


def write_list(element: str) -> list[str]:
    name = type_of(element)
    return summary("An array that its owner lends, until it is asked again.") + block(
        f"public unsafe struct {list_type(element)}",
        [
            f"internal {name}* first;",
            "internal UIntPtr count;",
            "internal NativeObject owner;",
            "public int Count => (int)count;",
            f"public {name} this[int i] => (uint)i < (ulong)count ? owner.Outlive(first[i]) : throw new IndexOutOfRangeException();",
            f"public static implicit operator Items<{name}>({list_type(element)} list) => new Items<{name}>((IntPtr)list.first, list.Count, list.owner);",
            f"#if {HAS_SPANS}",
            "/// <summary>The span does not keep the owner alive.</summary>",
            f"public ReadOnlySpan<{name}> AsSpan() => new ReadOnlySpan<{name}>(first, Count);",
            f"public ReadOnlySpan<{name}>.Enumerator GetEnumerator() => AsSpan().GetEnumerator();",
            "#endif",
        ],
    )


def defaults_of(name: str) -> str:
    if name == "throng_context_def":  # there is no context yet
        return "Defaults.Centimetres.ContextDef"
    return f"defaults.{DEFAULTS[name]}" if name in DEFAULTS else f"new {raw_type(name)}()"


@dataclasses.dataclass
class Method:
    """A function as C# would have it: lists carry their counts, outputs are returned and failures are thrown."""

    owner: str
    inputs: list[tuple[str, str]] = dataclasses.field(default_factory=list)  # declarations, with any default
    outputs: list[tuple[str, str, str]] = dataclasses.field(default_factory=list)  # types, names and values
    setup: list[str] = dataclasses.field(default_factory=list)
    arguments: list[str] = dataclasses.field(default_factory=list)
    keeps: list[str] = dataclasses.field(default_factory=list)  # what the collector must leave until the call returns
    read_lists: set[str] = dataclasses.field(default_factory=set)  # those that the call does not write
    last_list: str = ""
    converted_lists: int = 0

    def take_list(self, parameter: Variable, is_counted: bool) -> None:
        name, element = camel(parameter.name), type_of(parameter.type)
        follows_optional = bool(self.inputs and self.inputs[-1][1])
        is_optional = parameter.is_const and (follows_optional or name in OPTIONAL)
        self.inputs.append((f"Items<{element}> {name}", f"default(Items<{element}>)" * is_optional))
        self.keeps.append(f"{name}.KeepAlive();")
        self.read_lists |= {name} if parameter.is_const else set()
        first = f"({element}*){name}.First"
        if parameter.type in WRAPPED:
            own, raw = "own" + pascal(parameter.name), raw_type(parameter.type)
            self.setup += [
                f"var {own} = ({raw}*)Room({self.converted_lists}, {name}.Count, sizeof({raw}));",
                f"for (int i = 0; i < {name}.Count; ++i) {own}[i] = ({first})[i].Over({defaults_of(parameter.type)});",
            ]
            first = own
            self.converted_lists += 1
        self.arguments.append(first)
        if not is_counted:
            self.setup.append(f'{name}.Require({self.last_list}.Count, "{name}");')
            return
        self.arguments.append(f"(UIntPtr){name}.Count")
        self.last_list = name

    def give_list(self, parameter: Variable) -> None:
        name = list_type(parameter.type)
        self.setup.append(f"var list = new {name} {{ owner = this }};")
        self.arguments += ["&list.first", "&list.count"]
        self.outputs.append((name, "list", "list"))

    def take_struct(self, parameter: Variable) -> None:
        name, own, element = camel(parameter.name), "own" + pascal(parameter.name), type_of(parameter.type)
        self.inputs.append((f"{element}? {name}", "null"))
        self.arguments.append(f"{name}.HasValue ? &{own} : null")
        if parameter.type in WRAPPED:
            self.setup.append(f"var {own} = {name}.GetValueOrDefault().Over({defaults_of(parameter.type)});")
            self.keeps += [f"{name}.GetValueOrDefault().KeepAlive();"] * holds_arrays(parameter.type)
        else:
            self.setup.append(f"var {own} = {name}.GetValueOrDefault();")
            self.setup += [f"{own}.Size = (uint)sizeof({element});"] * is_sized(parameter.type)

    def give_value(self, parameter: Variable) -> None:
        own, element = "own" + pascal(parameter.name), type_of(parameter.type)
        raw, value = raw_type(parameter.type), f"{element}.From({own})" if parameter.type in WRAPPED else own
        if parameter.type in OPAQUE:
            defaults = f"new Defaults({own})" if parameter.type == "throng_context" else "defaults"
            raw, value = "IntPtr", f"new {element}({own}, {defaults}, {'this' if (self.owner, parameter.type) in LENT else 'null'})"
        self.setup.append(f"var {own} = new {raw}();")
        self.setup += [f"{own}.Size = (uint)sizeof({raw});"] * is_sized(parameter.type)
        self.arguments.append(f"&{own}")
        self.outputs.append((element, camel(parameter.name), value))

    def take_value(self, parameter: Variable) -> None:
        name = camel(parameter.name)
        kind = type_of(parameter.type) if parameter.type in OPAQUE else passed_type(parameter).rpartition("] ")[2]
        follows_buffer = any("Buffer " in declaration for declaration, _ in self.inputs)
        is_optional = kind == "bool" or kind == "InputFlags" or (kind.endswith("Buffer") and (follows_buffer or name in OPTIONAL))
        is_optional |= kind in ("string", "uint") and name in OPTIONAL_VALUES
        self.inputs.append((f"{kind} {name}", f"default({kind})" if is_optional else ""))
        if parameter.type in OPAQUE:
            self.arguments.append(f"RawOf({name})")
            self.keeps.append(f"GC.KeepAlive({name});")
        elif parameter.type in BUFFERS:
            self.arguments.append(f"{name}.Raw")
            self.keeps.append(f"{name}.KeepAlive();")
        else:
            self.arguments.append(name)

    def take(self, parameters: list[Variable]) -> None:
        while parameters:
            parameter, *parameters = parameters
            count_stars = parameters[0].stars if parameters and parameters[0].type == "size_t" else None
            if parameter.stars <= (parameter.type in OPAQUE or parameter.type == "void" or is_text(parameter)):
                self.take_value(parameter)
            elif count_stars == 0:
                self.take_list(parameter, is_counted=True)
                parameters.pop(0)
            elif count_stars == 1 and parameter.stars == 2:
                self.give_list(parameter)
                parameters.pop(0)
            elif parameter.name in TWIN_LISTS and parameter.type not in OPAQUE:
                self.take_list(parameter, is_counted=False)
            elif parameter.is_const and parameter.stars == 1:
                self.take_struct(parameter)
            else:
                self.give_value(parameter)


def method_name(function: str, owner: str) -> str:
    if function.endswith("_create"):
        return "Create" + pascal(function.removesuffix("_create").removeprefix(owner))
    if function.endswith("_default"):
        return "Default" + pascal(function.removesuffix("_default"))
    return pascal(function.removeprefix(owner + "_").removeprefix("throng_piece_"))


def write_method(function: Function, owner: str) -> tuple[list[str], list[str]]:
    """The method, and any twin that takes spans."""
    name = function.result.name
    if name.endswith("_destroy"):
        return [f"protected override void Destroy(IntPtr handle) => Native.{name}(handle);"], []
    is_static = function.parameters[0].type not in OPAQUE
    method = Method(owner, arguments=[] if is_static else ["Raw"])
    method.keeps += [] if is_static else ["GC.KeepAlive(this);"]
    method.take(function.parameters[0 if is_static else 1 :])
    call = f"Native.{name}({', '.join(method.arguments)})"
    declarations = [declaration for declaration, _ in method.inputs]
    if function.result.type == "throng_bool":
        result, body = "bool", [f"bool answer = {call} != 0;", *method.keeps, "return answer;"]
    else:
        result, body = method.outputs[-1][0] if method.outputs else "void", [f"ThrongException.Check({call});", *method.keeps]
        body += [f"{output} = {value};" for _, output, value in method.outputs[:-1]]
        body += [f"return {value};" for _, _, value in method.outputs[-1:]]
        declarations += [f"out {kind} {output}" for kind, output, _ in method.outputs[:-1]]
    for index in reversed(range(len(declarations) if len(method.outputs) < 2 else 0)):
        if not method.inputs[index][1]:
            break
        declarations[index] += " = " + method.inputs[index][1]
    head = f"public {'static ' * is_static}{result} {method_name(name, owner)}({', '.join(declarations)})"
    twin = write_span_method(result, method_name(name, owner), declarations, method.read_lists)
    return summary(function.note) + block(head, method.setup + body), twin and summary(function.note) + twin


def owner_of(function: Function) -> str:
    if function.parameters and function.parameters[0].type in OPAQUE:
        return function.parameters[0].type
    return "throng_context" if function.result.name.startswith("throng_context") else ""


def lent_by(header: Header) -> set[str]:
    return {p.type for function in header.functions for p in function.parameters if p.stars == 2 and p.type not in OPAQUE}


def write_header(header: Header) -> str:
    blocks = [write_enum(enum) for enum in header.enums] + [write_struct(struct) for struct in header.structs]
    blocks += [write_defaults()] * ("throng_context" in header.opaque)
    lent = lent_by(header) - {element for earlier in HEADERS[: HEADERS.index(header)] for element in lent_by(earlier)}
    blocks += [write_list(element) for element in sorted(lent)]
    for owner in sorted({owner_of(function) for function in header.functions} - {""} | set(header.opaque)):
        name = type_of(owner)
        made = f"internal {name}(IntPtr handle, Defaults defaults, NativeObject lender) : base(handle, defaults, lender) {{ }}"
        members = [[made]] * (owner in header.opaque)
        methods = [write_method(function, owner) for function in header.functions if owner_of(function) == owner]
        members += [method for method, _ in methods] + only_with_spans([twin for _, twin in methods])
        blocks.append(block(f"public sealed unsafe partial class {name} : NativeObject", apart(members)))
    library = "IoLibrary" if header.name == "io" else "Library"
    blocks.append(block("public static unsafe partial class Native", [write_import(function, library) for function in header.functions]))
    head = [f"// <auto-generated>Written by generate.py from {header.included_as}.</auto-generated>", "using System;"]
    return "\n".join([*head, "using System.Runtime.InteropServices;", "", "namespace Throng {", "", *apart(blocks), "", "}", ""])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    checks = parser.parse_args().check
    for header in HEADERS:
        path = Path(__file__).parent / "Throng/Generated" / f"{pascal(header.name)}.cs"
        if not checks:
            path.write_text(write_header(header))
        elif not path.exists() or path.read_text() != write_header(header):
            print(f"{path} is out of date; run {__file__}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
