"""Reads the tables in core/schema, and refuses what the writers could not honour."""

import dataclasses
import re
from pathlib import Path
from typing import Any

import tomllib

ROOT = Path(__file__).resolve().parents[2]
ALL_BITS = 0xFFFFFFFF


class SchemaError(Exception):
    pass


@dataclasses.dataclass(frozen=True)
class Type:
    kind: str  # a name in TYPES, or "handle", "enum", "definition", "input" or "output"
    cpp: str
    c: str
    size: int = 0  # in C
    alignment: int = 4
    python: str = ""  # how a handle is passed
    values: str = ""  # of an enumeration


TYPES = {
    kind.kind: kind
    for kind in [
        Type("bool", "bool", "throng_bool", 1, 1),
        Type("int", "int", "int32_t", 4),
        Type("bits", "std::uint32_t", "uint32_t", 4),
        Type("count", "std::uint32_t", "uint32_t", 4),
        Type("seed", "std::uint64_t", "uint64_t", 8, 8),
        Type("uint64", "std::uint64_t", "uint64_t", 8, 8),
        Type("float", "float", "float", 4),
        Type("length", "float", "float", 4),
        Type("double", "double", "double", 8, 8),
        Type("mode", "MovementMode", "throng_mode", 4),
        Type("rotator", "Rotator", "throng_rotator", 12),
        Type("position", "std::optional<Vec3d>", "throng_dvec3", 24, 8),
        Type("point", "Vec3d", "throng_dvec3", 24, 8),
        Type("vector", "Vec3", "throng_vec3", 12),
        Type("direction", "Vec3", "throng_vec3", 12),
        Type("box", "Boundsd", "throng_box", 48, 8),
        Type("text", "std::string_view", "char"),
    ]
}
# The types of a definition's fields, and whether each has a range.
DEFINITION_TYPES = {"bool": False, "int": True, "bits": False, "seed": False, "float": True, "mode": False, "rotator": True, "position": True}
# C gives those in centimetres in the host's own units.
UNITS = ["", "cm", "cm/s", "cm/s^2", "s", "1/s", "deg", "deg/s", "kg"]


def camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def snake(name: str) -> str:
    return re.sub(r"(?<!^)[A-Z]", r"_\g<0>", name).lower()


@dataclasses.dataclass
class Field:
    name: str  # in C and Python
    type: str
    doc: str = ""
    unit: str = ""
    default: Any = None
    range: list[Any] | None = None
    key: str = ""  # in scenes, or a record's column in Python, if it is not the name
    cpp_only: bool = False
    c_only: bool = False
    member: str = ""  # the C++ path from the definition, such as "avoidance.range"


@dataclasses.dataclass
class Preset:
    name: str
    doc: str
    base: str
    values: dict[str, Any]


@dataclasses.dataclass
class Struct:
    source: str
    name: str
    cpp_header: str
    c_header: str
    c_layout: list[str]
    fields: dict[str, Field]
    presets: list[Preset]
    kind: str  # "definition", or a record's "input" or "output"
    c_sized: bool
    doc: str = ""
    manual: str = ""
    python_class: bool = False

    @property
    def members(self) -> list[Field]:
        """Those of C++."""
        return [field for field in self.fields.values() if not field.c_only]

    @property
    def stem(self) -> str:
        return Path(self.source).stem

    @property
    def c_name(self) -> str:
        return "throng_" + snake(self.name)


@dataclasses.dataclass
class Class:
    name: str  # "Functions" holds those of no class
    header: str = ""
    part: str = ""
    standalone: bool = False  # a part that also works without a world
    variable: str = ""  # the name of the object that C and Python make its calls on
    c: str = ""
    python: str = ""
    cpp_only: str = ""  # the reason why it has no rows

    @property
    def is_of_world(self) -> bool:
        return self.name == "World" or bool(self.part)

    @property
    def receiver(self) -> str:
        """The C++ object, from the one that the bindings hold: a standalone part, or what `variable` names."""
        return self.part if self.standalone else ".".join([self.variable, *[self.part + "()"] * bool(self.part)])


@dataclasses.dataclass
class Schema:
    constants: dict[str, float]
    structs: dict[str, Struct]
    classes: dict[str, Class]
    types: dict[str, Type]

    @property
    def definitions(self) -> dict[str, Struct]:
        return {name: one for name, one in self.structs.items() if one.kind == "definition"}

    def type(self, name: str) -> Type:
        if name not in self.types:
            raise SchemaError(f"the type {name} is not one of {list(TYPES)}, has no table, and is not in types.toml")
        return self.types[name]

    def flat_fields(self, definition: Struct) -> dict[str, Field]:
        """As scenes and Python have them: those of an inner definition take its place, and each has its key."""
        flat = []
        for field in definition.members:
            if field.type in self.definitions:
                for inner in self.definitions[field.type].fields.values():
                    name = inner.key or f"{field.name}_{inner.name}"
                    flat.append(dataclasses.replace(inner, name=name, key=name, member=f"{field.member}.{inner.member}"))
            elif not field.cpp_only:
                flat.append(dataclasses.replace(field, key=field.key or field.name))
        if not len(flat) == len({field.name for field in flat}) == len({field.key for field in flat}):
            raise SchemaError(f"{definition.source}: two fields have the same name or key")
        return {field.name: field for field in flat}

    def number(self, value: Any) -> float:
        """Of a number, a fraction such as "1/33", or a constant's name with or without a minus."""
        if not isinstance(value, str):
            return float(value)
        if "/" in value:
            return float(value.partition("/")[0]) / float(value.partition("/")[2])
        return -self.constants[value[1:]] if value.startswith("-") else self.constants[value]


def read_table(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as fault:
        raise SchemaError(f"{path.relative_to(ROOT).as_posix()}: {fault}") from None


def read_struct(path: Path) -> Struct:
    source, table = path.relative_to(ROOT).as_posix(), read_table(path)
    fields = {}
    for name, keys in table.pop("fields").items():
        try:
            fields[name] = Field(name, member=camel(name), **keys)
        except TypeError as fault:
            raise SchemaError(f"{source}: {name}: {fault}") from None
    presets = [Preset(name, keys.pop("doc"), keys.pop("base", ""), keys) for name, keys in table.pop("presets", {}).items()]
    layout = table.pop("c_layout", "").split() or [field.name for field in fields.values() if not field.cpp_only]
    table.setdefault("c_sized", table.setdefault("kind", "definition") == "definition")
    try:
        return Struct(source, c_layout=layout, fields=fields, presets=presets, **table)
    except TypeError as fault:
        raise SchemaError(f"{source}: {fault}") from None


def fault_in(field: Field, definition: Struct, schema: Schema) -> str:
    if not definition.c_sized and field.name not in definition.c_layout:
        return (
            f"{definition.c_name} has no size member, so a new field breaks compiled C programs; add the field to the "
            "definition that holds this one, or to c_layout to accept the break"
        )
    if definition.kind != "definition":
        is_known = field.type in schema.types and schema.type(field.type).size > 0 and field.unit in UNITS
        return "it can have no range" * (field.range is not None) if is_known else "a record cannot hold that type or unit"
    if field.cpp_only or field.type in schema.definitions:
        return "it can have no range" * (field.range is not None)
    if field.type not in DEFINITION_TYPES or field.unit not in UNITS:
        return f"the type must be one of {list(DEFINITION_TYPES)}, and the unit one of {UNITS}"
    if (field.default is None) != (field.type == "position"):
        return "it needs a default" if field.default is None else "it can have no default"
    if (field.range is not None) != DEFINITION_TYPES[field.type]:
        return "it needs a range" if field.range is None else "it can have no range"
    earlier = list(definition.fields)[: list(definition.fields).index(field.name)]
    for limit in field.range or []:
        if isinstance(limit, str) and limit not in earlier and limit.removeprefix("-") not in schema.constants:
            return f"{limit} is neither an earlier field nor in constants.toml"
    if field.range and field.type in ("int", "float"):
        low, high = (schema.number(definition.fields[one].default if one in earlier else one) for one in field.range)
        if not low <= schema.number(field.default) <= high:
            return "its default is out of its range"
    return ""


def read_schema() -> Schema:
    folder = ROOT / "core/schema"
    structs = [read_struct(path) for path in sorted(folder.glob("*.toml")) if path.stem not in ("constants", "types")]
    named = read_table(folder / "types.toml")
    classes = {name: Class(name, **{"c": snake(name), "python": name} | keys) for name, keys in named["classes"].items()}
    classes |= {name: dataclasses.replace(one, c="world", python="World", variable="world") for name, one in classes.items() if one.part}
    types = TYPES | {one.name: Type(one.kind, one.name, one.c_name) for one in structs}
    for kind, size in (("handle", 8), ("enum", 4)):
        types |= {name: Type(kind, name, size=size, **{"c": "throng_" + snake(name)} | keys) for name, keys in named[kind + "s"].items()}
    schema = Schema(read_table(folder / "constants.toml"), {one.name: one for one in structs}, classes, types)
    for definition in structs:
        for field in definition.fields.values():
            if fault := fault_in(field, definition, schema):
                raise SchemaError(f"{definition.source}: {field.name}: {fault}")
        shared = [field.name for field in definition.fields.values() if not field.cpp_only]
        if set(shared[: len(definition.c_layout)]) != set(definition.c_layout):
            raise SchemaError(f"{definition.source}: released fields keep their names, and new ones go last")
        for preset in definition.presets:
            if unknown := preset.values.keys() - schema.flat_fields(definition).keys():
                raise SchemaError(f"{definition.source}: the preset {preset.name} sets {min(unknown)}, which is no field")
    return schema
