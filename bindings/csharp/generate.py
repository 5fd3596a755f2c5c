#!/usr/bin/env python3
"""Writes Throng/Generated/ from the C API's headers."""

import argparse
import dataclasses
import html
import os
import sys
from pathlib import Path

from c_headers import Enum, Function, Header, Struct, Variable, read_headers

HEADERS = read_headers()
OPAQUE = {name for header in HEADERS for name in header.opaque}
STRUCTS = {struct.name: struct for header in HEADERS for struct in header.structs}
TYPES = {
    "void": "void",
    "char": "byte",
    "float": "float",
    "double": "double",
    "uint8_t": "byte",
    "int32_t": "int",
    "uint32_t": "uint",
    "uint64_t": "ulong",
    "size_t": "UIntPtr",
    "function": "IntPtr",
    "throng_bool": "Bool",
    "throng_input": "InputBuffer",
    "throng_output": "OutputBuffer",
    "throng_dvec3": "DVec3",
    # System, UnityEngine or Godot has the plain name.
    "throng_action": "CharacterAction",
    "throng_event": "WorldEvent",
    "throng_image": "PixelImage",
    "throng_rect": "PixelRect",
    "throng_space": "HostSpace",
    "throng_transform": "PieceTransform",
}
KEYWORDS = {"base"}
# Lists that are as long as the one before them.
TWIN_LISTS = {"hits", "deltas"}
# Buffers that may be left out although no other comes before them.
OPTIONAL = {"outcomes", "streamed"}


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.removeprefix("throng_").split("_"))


def camel(name: str) -> str:
    return "@" * (name in KEYWORDS) + name[0] + pascal(name)[1:]


def type_of(name: str) -> str:
    return TYPES.get(name) or pascal(name)


def is_text(variable: Variable) -> bool:
    return variable.type == "char" and variable.is_const


def is_sized(name: str) -> bool:
    return name in STRUCTS and STRUCTS[name].fields[0].name == "size"


def stored_type(variable: Variable) -> str:
    if variable.type in OPAQUE or variable.type == "void" or is_text(variable):
        return "IntPtr" + "*" * (variable.stars - 1) if variable.stars else "void"
    return type_of(variable.type) + "*" * variable.stars


def passed_type(variable: Variable) -> str:
    if is_text(variable):
        return "[MarshalAs(UnmanagedType.LPUTF8Str)] string"
    return "[MarshalAs(UnmanagedType.U1)] bool" if stored_type(variable) == "Bool" else stored_type(variable)


def summary(note: str) -> list[str]:
    return [f"/// <summary>{html.escape(note, quote=False)}</summary>"] if note else []


def block(head: str, body: list[str]) -> list[str]:
    return [head + " {", *(f"    {line}" if line else "" for line in body), "}"]


def apart(blocks: list[list[str]]) -> list[str]:
    return [line for lines in blocks for line in ["", *lines]][1:]


def write_enum(enum: Enum) -> list[str]:
    prefix = os.path.commonprefix(list(enum.values)).rpartition("_")[0] + "_"
    values = [f"{pascal(name.removeprefix(prefix).lower())} = {value}," for name, value in enum.values.items()]
    flags = "[Flags] " if enum.name.endswith("_flags") else ""
    return block(f"{flags}public enum {type_of(enum.name)} : {type_of(enum.base)}", values)


def write_struct(struct: Struct) -> list[str]:
    name = type_of(struct.name)
    body = [
        line for field in struct.fields for line in [*summary(field.note), f"public {stored_type(field)} {pascal(field.name)};"]
    ]
    if len(struct.fields) <= 4 and len({field.type for field in struct.fields}) == 1:
        given = ", ".join(f"{stored_type(field)} {camel(field.name)}" for field in struct.fields)
        sets = " ".join(f"{pascal(field.name)} = {camel(field.name)};" for field in struct.fields)
        body.append(f"public {name}({given}) {{ {sets} }}")
    return summary(struct.note) + block(f"public unsafe partial struct {name}", body)


def write_import(function: Function) -> str:
    given = ", ".join(f"{passed_type(parameter)} {camel(parameter.name)}" for parameter in function.parameters)
    result = stored_type(function.result).replace("Bool", "byte")
    return f"[DllImport(Library, CallingConvention = Cdecl)] public static extern {result} {function.result.name}({given});"


def list_type(element: str) -> str:
    return {"uint8_t": "ByteList", "uint32_t": "IdList"}.get(element) or type_of(element) + "List"


def write_list(element: str) -> list[str]:
    name = type_of(element)
    return summary("An array that its owner lends, until it is asked again.") + block(
        f"public unsafe struct {list_type(element)}",
        [
            f"internal {name}* first;",
            "internal UIntPtr count;",
            "public int Count => (int)count;",
            f"public {name} this[int i] => (uint)i < (ulong)count ? first[i] : throw new IndexOutOfRangeException();",
        ],
    )


@dataclasses.dataclass
class Method:
    """A function as C# would have it: lists carry their counts, outputs are returned and failures are thrown."""

    lends: bool  # whether the objects that it returns die with the one that it is called on
    inputs: list[tuple[str, str]] = dataclasses.field(default_factory=list)  # declarations, with any default
    outputs: list[tuple[str, str, str]] = dataclasses.field(default_factory=list)  # types, names and values
    setup: list[str] = dataclasses.field(default_factory=list)
    arguments: list[str] = dataclasses.field(default_factory=list)
    last_list: str = ""

    def take_list(self, parameter: Variable, is_counted: bool) -> None:
        name, element = camel(parameter.name), type_of(parameter.type)
        self.inputs.append((f"Items<{element}> {name}", ""))
        self.arguments.append(f"({element}*){name}.Address")
        if not is_counted:
            self.setup.append(f'{name}.Require({self.last_list}.Count, "{name}");')
            return
        self.arguments.append(f"(UIntPtr){name}.Count")
        self.last_list = name
        if is_sized(parameter.type):
            self.setup.append(f"for (int i = 0; i < {name}.Count; ++i) (({element}*){name}.Address)[i].Size = (uint)sizeof({element});")

    def give_list(self, parameter: Variable) -> None:
        name = list_type(parameter.type)
        self.setup.append(f"var list = new {name}();")
        self.arguments += ["&list.first", "&list.count"]
        self.outputs.append((name, "list", "list"))

    def take_pointer(self, parameter: Variable) -> None:
        name, element = camel(parameter.name), "IntPtr" if parameter.type in OPAQUE else type_of(parameter.type)
        own = "own" + pascal(parameter.name)
        if parameter.is_const and parameter.stars == 1:
            self.inputs.append((f"{element}? {name}", "null"))
            self.setup.append(f"var {own} = {name}.GetValueOrDefault();")
            self.arguments.append(f"{name}.HasValue ? &{own} : null")
        else:
            self.setup.append(f"var {own} = new {element}();")
            self.arguments.append(f"&{own}")
            if parameter.type in OPAQUE:
                lender = "this" if self.lends else "null"
                self.outputs.append((type_of(parameter.type), name, f"new {type_of(parameter.type)}({own}, {lender})"))
            else:
                self.outputs.append((element, name, own))
        if is_sized(parameter.type):
            self.setup.append(f"{own}.Size = (uint)sizeof({element});")

    def take_value(self, parameter: Variable) -> None:
        name = camel(parameter.name)
        kind = type_of(parameter.type) if parameter.type in OPAQUE else passed_type(parameter).rpartition("] ")[2]
        follows_buffer = any("Buffer " in declaration for declaration, _ in self.inputs)
        is_optional = kind == "bool" or kind == "InputFlags" or (kind.endswith("Buffer") and (follows_buffer or name in OPTIONAL))
        self.inputs.append((f"{kind} {name}", f"default({kind})" if is_optional else ""))
        self.arguments.append(f"HandleOf({name})" if parameter.type in OPAQUE else name)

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
            else:
                self.take_pointer(parameter)


def method_name(function: str, owner: str) -> str:
    if function.endswith("_create"):
        return "Create" + pascal(function.removesuffix("_create").removeprefix(owner))
    if function.endswith("_default"):
        return "Default" + pascal(function.removesuffix("_default"))
    return pascal(function.removeprefix(owner + "_").removeprefix("throng_piece_"))


def write_method(function: Function, owner: str) -> list[str]:
    name = function.result.name
    if name.endswith("_destroy"):
        return [f"protected override void Destroy(IntPtr handle) => Native.{name}(handle);"]
    is_static = function.parameters[0].type not in OPAQUE
    method = Method(owner == "throng_world" and not name.endswith("_create"), arguments=[] if is_static else ["Handle"])
    method.take(function.parameters[0 if is_static else 1 :])
    call = f"Native.{name}({', '.join(method.arguments)})"
    declarations = [declaration for declaration, _ in method.inputs]
    if function.result.type == "throng_bool":
        result, body = "bool", [f"return {call} != 0;"]
    else:
        result, body = method.outputs[-1][0] if method.outputs else "void", [f"ThrongException.Check({call});"]
        body += [f"{output} = {value};" for _, output, value in method.outputs[:-1]]
        body += [f"return {value};" for _, _, value in method.outputs[-1:]]
        declarations += [f"out {kind} {output}" for kind, output, _ in method.outputs[:-1]]
    for index in reversed(range(len(declarations) if len(method.outputs) < 2 else 0)):
        if not method.inputs[index][1]:
            break
        declarations[index] += " = " + method.inputs[index][1]
    head = f"public {'static ' * is_static}{result} {method_name(name, owner)}({', '.join(declarations)})"
    return summary(function.note) + block(head, method.setup + body)


def owner_of(function: Function) -> str:
    if function.parameters and function.parameters[0].type in OPAQUE:
        return function.parameters[0].type
    return "throng_context" if function.result.name.startswith("throng_context") else ""


def write_header(header: Header) -> str:
    blocks = [write_enum(enum) for enum in header.enums] + [write_struct(struct) for struct in header.structs]
    lent = {p.type for function in header.functions for p in function.parameters if p.stars == 2 and p.type not in OPAQUE}
    blocks += [write_list(element) for element in sorted(lent)]
    for owner in sorted({owner_of(function) for function in header.functions} - {""} | set(header.opaque)):
        name = type_of(owner)
        members = [[f"internal {name}(IntPtr handle, NativeObject lender) : base(handle, lender) {{ }}"]] * (owner in header.opaque)
        members += [write_method(function, owner) for function in header.functions if owner_of(function) == owner]
        blocks.append(block(f"public sealed unsafe partial class {name} : NativeObject", apart(members)))
    blocks.append(block("public static unsafe partial class Native", [write_import(function) for function in header.functions]))
    head = [f"// <auto-generated>Written by generate.py from throng/c/{header.name}.h.</auto-generated>", "using System;"]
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
