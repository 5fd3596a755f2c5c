"""The tables of calls against the symbols of the C++ and C libraries, and the Python module."""

import collections
import functools
import os
import re
import subprocess
import sys
from pathlib import Path

import throng

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools/schema"))
from calls import read_calls
from schema import read_schema
from write_c_calls import function_names

SCHEMA = read_schema()
CALLS = read_calls(SCHEMA)
BUILD = Path(os.environ["THRONG_PROGRAMS"]).parent
# They are not const, and yet change nothing.
UNCHANGING = {"create", "open", "bake", "mask", "canActivate"}


def functions_of(library: str, *options: str) -> list[str]:
    listed = subprocess.run(["nm", "--demangle", "--defined-only", *options, BUILD / library], capture_output=True, text=True, check=True)
    return [name.replace("[abi:cxx11]", "") for name in re.findall(r"^\w+ T (.+)", listed.stdout, re.MULTILINE)]


@functools.cache
def cpp_functions() -> list[str]:
    return functions_of("core/libthrong.a")


def cpp_methods() -> list[tuple[str, str, bool]]:
    """The class, the name and whether it is const, for each overload of each public class."""
    accessors = {("World", one.part) for one in SCHEMA.classes.values()}
    exempt = {name for name, one in SCHEMA.classes.items() if one.cpp_only} | set(SCHEMA.structs)
    found = (re.fullmatch(r"throng::([A-Z]\w*)::([a-z]\w*)\(.*\)( const)?", name) for name in cpp_functions())
    return [(one[1], one[2], bool(one[3])) for one in found if one and one[1] not in exempt and (one[1], one[2]) not in accessors]


def test_every_public_method_has_a_row() -> None:
    rows = {(call.owner.name, call.method) for call in CALLS if call.owner.name != "Functions"}
    assert {(owner, name) for owner, name, _ in cpp_methods()} == rows


def test_every_overload_that_may_change_its_object_has_a_row_that_says_so() -> None:
    rows = [(call.owner.name, call.method) for call in CALLS if call.owner.name != "Functions" and not call.query]
    unchanging = {(call.owner.name, call.method) for call in CALLS if call.query and call.method in UNCHANGING}
    methods = [(owner, name) for owner, name, is_const in cpp_methods() if not is_const and (owner, name) not in unchanging]
    assert collections.Counter(methods) == collections.Counter(rows)


def test_every_function_of_a_world_has_a_row() -> None:
    functions = {one[1] for name in cpp_functions() if (one := re.match(r"throng::([a-z]\w*)\(throng::World\b", name))}
    assert "startRecording" in functions
    assert functions <= {call.method for call in CALLS if call.owner.name == "Functions"}


def test_the_c_library_has_the_tables_functions_and_no_others() -> None:
    exported = {name.partition("@")[0] for name in functions_of("bindings/c/libthrong_c.so", "--dynamic")}
    assert exported == set(function_names(SCHEMA, CALLS))


def test_python_has_every_call_that_gives_no_reason_why_not() -> None:
    def exists(path: str) -> bool:
        return functools.reduce(lambda owner, name: getattr(owner, name, None), path.split("."), throng) is not None

    assert [name for call in CALLS for name in call.python_names if not exists(name)] == []
