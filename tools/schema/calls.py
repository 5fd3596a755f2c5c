"""Reads the tables of calls in core/schema/calls, and refuses what the writers could not honour."""

import dataclasses
import re
from collections.abc import Callable, Iterator

from schema import ROOT, Class, Schema, SchemaError, Type, read_table, snake

GENERATED = "*"
ARGUMENT = re.compile(r"(\w+)(?:\|(\w+))?: (?:(each|all|out) )?(\[)?(\w+)(?(4)\])(?:\(([\w ]+)\))?(?: = (\S+))?")
# C# knows by these names that a list has no count of its own.
UNCOUNTED_LISTS = ("deltas", "hits")


@dataclasses.dataclass
class Argument:
    name: str
    python_name: str
    form: str  # "one", "list", "each", "all" or "out"
    type: Type
    is_array: bool  # C passes a pointer, not a buffer
    fields: list[str]  # those of a definition that Python takes; empty for all
    default: str


# A list among them is a C++ struct, in braces.
Arguments = list["Argument | Arguments"]


def flat(arguments: Arguments) -> Iterator[Argument]:
    for one in arguments:
        yield from flat(one) if isinstance(one, list) else [one]


def spelled(arguments: Arguments, spell: Callable[[Argument], str]) -> str:
    return ", ".join(f"{{{spelled(one, spell)}}}" if isinstance(one, list) else spell(one) for one in arguments)


@dataclasses.dataclass
class Call:
    source: str
    owner: Class
    key: str  # the name in recordings
    method: str = ""
    overload: str = ""
    name: str = ""
    python_name: str = ""
    args: str | None = None
    returns: str = ""
    doc: str = ""
    query: bool = False
    standalone: bool = False  # a world makes this call on its own part, so Python's World lacks it
    c: str = ""
    python: str = ""
    cpp_only: str = ""
    no_python: str = ""
    not_recorded: str = ""
    replayed_by_hand: bool = False
    arguments: Arguments = dataclasses.field(default_factory=list)
    result: Argument | None = None

    @property
    def lead(self) -> Argument | None:
        """The argument that says how many elements the others have."""
        return next((one for form in ("list", "all") for one in flat(self.arguments) if one.form == form), None)

    def generates(self, listed: str) -> bool:
        return self.args is not None and not self.cpp_only and GENERATED in (listed or GENERATED).split()

    @property
    def generates_c(self) -> bool:
        return self.generates(self.c)

    @property
    def generates_python(self) -> bool:
        return self.generates(self.python) and not self.no_python

    @property
    def c_names(self) -> list[str]:
        names = [] if self.cpp_only else (self.c or GENERATED).replace(GENERATED, self.name).split()
        return [name if name.startswith("throng_") else f"throng_{self.owner.c}_{name}" for name in names]

    @property
    def python_names(self) -> list[str]:
        """Each is a path from the module, such as "World.step"."""
        names = [] if self.cpp_only or self.no_python else (self.python or GENERATED).replace(GENERATED, self.python_name).split()
        owners = [self.owner.python] * (not self.standalone) + [self.owner.name] * self.owner.standalone
        return [name.removeprefix("throng.") if "." in name or not owner else f"{owner}.{name}" for owner in owners for name in names]


def read_argument(text: str, schema: Schema) -> Argument:
    match = ARGUMENT.fullmatch(text)
    if not match:
        raise SchemaError(f"cannot read the argument '{text}'")
    name, python_name, form, bracket, kind, fields, default = match.groups("")
    return Argument(name, python_name or name, form or ("list" if bracket else "one"), schema.type(kind), bool(bracket), fields.split(), default)


def read_arguments(text: str, schema: Schema) -> Arguments:
    open_lists: list[Arguments] = [[]]
    for token in filter(None, map(str.strip, re.findall(r"[{}]|[^,{}]+", text))):
        if token == "{":
            open_lists.append([])
        elif token == "}" and len(open_lists) > 1:
            inner = open_lists.pop()
            open_lists[-1].append(inner)
        else:
            open_lists[-1].append(read_argument(token, schema))
    if len(open_lists) > 1:
        raise SchemaError("a brace is not closed")
    return open_lists[0]


def check(call: Call) -> None:
    if call.args is not None and not call.owner.variable:
        raise SchemaError(f"{call.owner.name} needs a `variable` in types.toml for its calls to be generated")
    if call.standalone and not call.owner.standalone:
        raise SchemaError(f"{call.owner.name} is not a standalone part")
    for one in flat(call.arguments):
        if one.form in ("each", "out") and not call.lead:
            raise SchemaError(f"{one.name} needs a list or an `all` buffer to take its size from")
        if one.is_array and one is not call.lead and one.name not in UNCOUNTED_LISTS:
            raise SchemaError(f"only the first list has a count; make {one.name} an `each` or `out` buffer")
        if one.form != "one" and one.type.kind in ("text", "mode", "enum", "box", "double", "definition"):
            raise SchemaError(f"{one.name} cannot be a list or a buffer")
        if (one.type.kind == "input" and one.form in ("one", "out")) or (one.type.kind == "output" and one.form != "out"):
            raise SchemaError(f"{one.name} must be a list or a buffer of its record's kind, {one.type.kind}")


def read_calls(schema: Schema) -> list[Call]:
    calls = []
    for path in sorted((ROOT / "core/schema/calls").glob("*.toml")):
        source = path.relative_to(ROOT).as_posix()
        for owner, rows in read_table(path).items():
            for key, keys in rows.items():
                try:
                    call = Call(source, schema.classes[owner], key, **keys)
                    call.method = call.method or key
                    call.name = call.name or snake(key)
                    call.python_name = call.python_name or call.name
                    call.arguments = read_arguments(call.args or "", schema)
                    call.result = read_argument(call.returns, schema) if call.returns else None
                    check(call)
                except KeyError:
                    raise SchemaError(f"{source}: {owner} is not among the classes in types.toml") from None
                except (SchemaError, TypeError) as fault:
                    raise SchemaError(f"{source}: {owner}.{key}: {fault}") from None
                calls.append(call)
    return calls
