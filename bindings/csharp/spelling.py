"""The C API's names, types and comments as C# writes them."""

import html

from c_headers import Variable, read_headers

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
    "throng_path": "NavPath",
    "throng_rect": "PixelRect",
    "throng_space": "HostSpace",
    "throng_transform": "PieceTransform",
}
KEYWORDS = {"base"}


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
