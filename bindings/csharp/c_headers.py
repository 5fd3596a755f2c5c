"""Reads the C API's headers, which keep to a few regular forms."""

import dataclasses
import re
from pathlib import Path


@dataclasses.dataclass
class Variable:
    name: str
    type: str  # without const or stars; "function" for a pointer to one
    stars: int = 0
    is_const: bool = False
    note: str = ""


@dataclasses.dataclass
class Enum:
    name: str
    base: str
    values: dict[str, str]


@dataclasses.dataclass
class Struct:
    name: str
    note: str
    fields: list[Variable]


@dataclasses.dataclass
class Function:
    result: Variable  # its name is the function's
    note: str
    parameters: list[Variable]


@dataclasses.dataclass
class Header:
    name: str
    included_as: str
    opaque: list[str]
    enums: list[Enum]
    structs: list[Struct]
    functions: list[Function]


NOTE = r"((?: *///[^<].*\n)*)"


def prose(comment: str) -> str:
    return " ".join(re.sub(r"///<?", " ", comment).split())


def variables(declaration: str, note: str = "") -> list[Variable]:
    if function := re.search(r"\(\*(\w+)\)", declaration):
        return [Variable(function[1], "function", note=note)]
    match = re.fullmatch(r"(const )?(\w+)(\**) (\w+(?:, \w+)*)", " ".join(declaration.split()))
    if not match:
        raise ValueError(f"cannot read the declaration: {declaration}")
    return [Variable(name, match[2], len(match[3]), bool(match[1]), note) for name in match[4].split(", ")]


def fields(body: str) -> list[Variable]:
    body = re.sub(r"^ *// .*\n", "", body.lstrip("\n"), flags=re.MULTILINE)
    found = re.findall(NOTE + r" *([^;/\n][^;/]*);( *///<.*)?", body)
    return [field for above, declaration, beside in found for field in variables(declaration, prose(above + beside))]


def parameters(text: str) -> list[Variable]:
    text = re.sub(r"\)\((?:[^()]*)\)", ")", text)  # a function pointer's own
    return [] if text == "void" else [variables(part)[0] for part in text.split(",")]


def read_header(path: Path) -> Header:
    text = path.read_text()
    handle = variables("uint32_t index, generation")
    return Header(
        path.stem,
        path.as_posix().rpartition("/include/")[2],
        re.findall(r"typedef struct (throng_\w+) \1;", text),
        [
            Enum(name, base, dict(re.findall(r"(THRONG_\w+) = (-?\d+)", body)))
            for base, name, body in re.findall(r"typedef (\w+) (\w+);\nenum \{([^}]*)\}", text)
        ],
        [Struct(name, "", handle) for name in re.findall(r"^THRONG_HANDLE\((\w+)\);", text, re.MULTILINE)]
        + [
            Struct(name, prose(note), fields(body))
            for note, name, body in re.findall(NOTE + r"typedef struct (throng_\w+) \{([^}]*)\}", text)
        ],
        [
            Function(variables(head)[0], prose(note), parameters(inside))
            for note, head, inside in re.findall(NOTE + r"^THRONG_(?:IO_)?API ([^(]+)\(([^;]*)\);", text, re.MULTILINE)
        ],
    )


def read_headers() -> list[Header]:
    bindings = Path(__file__).resolve().parents[1]
    return [read_header(path) for path in [*sorted(bindings.glob("c/include/throng/c/*.h")), bindings / "c_io/include/throng/io.h"]]
