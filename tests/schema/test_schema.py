"""The generator, and the Python module against the tables in core/schema."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
import throng

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools/schema"))
from schema import Field, read_schema

SCHEMA = read_schema()
CHARACTER = SCHEMA.definitions["CharacterDef"]
FIELDS = SCHEMA.flat_fields(CHARACTER)
NEW_FLAG = 'can_glide = { type = "bool", default = true, doc = "It glides" }'


def in_python(field: Field, value: Any) -> Any:
    if field.type == "mode":
        return throng.Mode[value.upper()]
    return pytest.approx(tuple(value) if field.type == "rotator" else SCHEMA.number(value)) if field.range else value


def values_of(character: throng.CharacterDef) -> dict[str, Any]:
    return {name: getattr(character, name) for name in FIELDS}


def test_python_has_every_preset_and_default() -> None:
    expected = {"": {name: field.default for name, field in FIELDS.items()}}
    for preset in CHARACTER.presets:
        expected[preset.name] = values = expected[preset.base] | preset.values
        assert values_of(throng.CharacterDef(preset.name)) == {name: in_python(FIELDS[name], values[name]) for name in FIELDS}


def test_each_python_property_sets_its_own_field() -> None:
    defaults = values_of(throng.CharacterDef())
    for name, field in FIELDS.items():
        other = {"bool": not field.default, "mode": throng.Mode.FLYING, "rotator": (4, 5, 6)}.get(field.type, 13)
        assert values_of(throng.CharacterDef(**{name: other})) == defaults | {name: other}


def test_a_python_world_takes_every_field() -> None:
    for name, field in SCHEMA.flat_fields(SCHEMA.definitions["WorldDef"]).items():
        if not field.range:
            throng.World(threads=1, **{name: field.default})
            continue
        low = int(SCHEMA.number(field.range[0])) - 1
        with pytest.raises(throng.Error, match=field.member):
            throng.World(threads=1, **{name: (low, 0, 0) if field.type == "position" else low})


@pytest.fixture
def tree(tmp_path: Path) -> Path:
    for folder in ("core/schema", "core/include", "bindings", "tools/schema", "docs", "tests/embedding"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def add_line(tree: Path, table: str, line: str) -> None:
    with (tree / f"core/schema/{table}.toml").open("a", encoding="utf-8") as file:
        print(line, file=file)


def generate(tree: Path, *options: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, tree / "tools/schema/generate.py", *options], capture_output=True, text=True, check=False)


def test_a_field_that_a_language_lacks_fails_the_check_until_it_is_generated(tree: Path) -> None:
    add_line(tree, "character", NEW_FLAG)
    checked = generate(tree, "--check")
    assert checked.returncode == 1
    for name in ("throng/character.hpp", "schema/character.hpp", "generated.cpp", "characters.h", "mirrors.hpp", "scenes.md"):
        assert f"{name} is out of date" in checked.stderr
    wrapper = tree / "bindings/csharp/Throng/Generated/Characters.cs"
    before = wrapper.read_bytes()
    assert generate(tree).returncode == generate(tree, "--check").returncode == 0
    assert b"public Bool CanGlide {" in wrapper.read_bytes()
    wrapper.write_bytes(before)
    assert generate(tree, "--check").returncode == 1


@pytest.mark.parametrize(("table", "released_size"), [("character", 252), ("world", 72)])
def test_a_new_c_member_lies_past_the_end_of_an_older_programs_struct(tree: Path, table: str, released_size: int) -> None:
    add_line(tree, table, NEW_FLAG)
    assert generate(tree).returncode == 0
    program = f'#include <throng/throng.h>\n_Static_assert(offsetof(throng_{table}_def, can_glide) >= {released_size}, "");'
    subprocess.run(["cc", "-fsyntax-only", "-x", "c", "-I", tree / "bindings/c/include", "-"], input=program, text=True, check=True)


@pytest.mark.parametrize(
    ("table", "line", "cause"),
    [
        ("avoidance", NEW_FLAG, "can_glide: throng_avoidance_def has no size member"),
        ("character", 'lift = { type = "float", default = 1, doc = "" }', "lift: it needs a range"),
        ("character", 'lift = { type = "float", default = 2, range = [0, 1], doc = "" }', "lift: its default is out of its range"),
        ("character", 'lift = { type = "float", unit = "m", default = 1, range = [0, 1], doc = "" }', "the unit one of"),
        ("character", 'lift = { type = "int", default = 1, range = [0, "kMost"], doc = "" }', "kMost is neither"),
        ("character", 'lift = { type = "bool", default = true, key = "mass", doc = "" }', "the same name or key"),
        ("character", 'lift = { type = "bool", defualt = true, doc = "" }', "defualt"),
        ("character", "lift = {", "core/schema/character.toml: "),
    ],
)
def test_a_wrong_declaration_is_refused_by_its_cause(tree: Path, table: str, line: str, cause: str) -> None:
    add_line(tree, table, line)
    refused = generate(tree)
    assert refused.returncode == 2
    assert cause in refused.stderr


def test_a_new_row_gives_a_call_in_every_language_and_in_recordings(tree: Path) -> None:
    add_line(tree, "calls/characters", 'glide = { args = "characters: [Character], headings: each direction, speed: length = 400" }')
    assert generate(tree, "--check").returncode == 1
    assert generate(tree).returncode == 0
    for path, words in {
        "bindings/c/include/throng/c/characters.h": "throng_status throng_world_glide(",
        "bindings/c/generated.cpp": "world->native().glide(ownCharacters, ownHeadings, ownSpeed)",
        "bindings/csharp/Throng/Generated/Characters.cs": "void Glide(Items<Character> characters, InputBuffer headings, float speed)",
        "bindings/python/generated.cpp": '"characters"_a, "headings"_a, "speed"_a = 400.0F',
        "core/schema/calls.hpp": '<&World::glide, Replay::FromArguments>{"World::glide"}',
    }.items():
        assert words in (tree / path).read_text(encoding="utf-8"), path


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('args = "speed: metres"', "World.glide: the type metres"),
        ('args = "speed float"', "cannot read the argument 'speed float'"),
        ('args = "speeds: each float"', "speeds needs a list"),
        ('args = "characters: [Character], others: [Character]"', "only the first list has a count"),
        ('args = "characters: [Character], {speed: float"', "a brace is not closed"),
        ('args = "casts: [CastHit]"', "its record's kind"),
        ("standalone = true", "World is not a standalone part"),
        ('arguments_ = ""', "arguments_"),
    ],
)
def test_a_wrong_row_is_refused_by_its_cause(tree: Path, keys: str, cause: str) -> None:
    add_line(tree, "calls/characters", f"glide = {{ {keys} }}")
    refused = generate(tree)
    assert refused.returncode == 2
    assert cause in refused.stderr
