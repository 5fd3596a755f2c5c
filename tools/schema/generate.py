#!/usr/bin/env python3
"""Writes the code and the manual's tables that follow from core/schema, and then the C# wrapper."""

import argparse
import subprocess
import sys
from pathlib import Path

import write_c
import write_c_calls
import write_cpp
import write_manual
import write_python
from calls import Call, read_calls
from schema import ROOT, Schema, SchemaError, read_schema

C_HEADERS = ROOT / "bindings/c/include/throng/c"
OPENING = "// clang-format off: generated from {}"


def whole(lines: list[str]) -> str:
    return "\n".join([OPENING.format("core/schema by tools/schema/generate.py"), *lines, ""])


def with_region(text: str, path: Path, source: str, lines: list[str]) -> str:
    """Replaces the lines between a table's two marks."""
    opening, closing = OPENING.format(source), "// clang-format on"
    if path.suffix == ".md":
        opening, closing = f"<!-- generated from {source} -->", "<!-- end of generated text -->"
    old = text.split("\n")
    bare = [line.strip() for line in old]
    try:
        start = bare.index(opening) + 1
        return "\n".join(old[:start] + lines + old[bare.index(closing, start) :])
    except ValueError:
        raise SchemaError(f"{path} needs the line '{opening}', and after it '{closing}'") from None


def outputs(schema: Schema, calls: list[Call]) -> dict[Path, str]:
    texts = {
        ROOT / "core/include/throng/schema.hpp": whole(write_cpp.umbrella_header(schema)),
        ROOT / "core/schema/generated.cpp": whole(write_cpp.source(schema)),
        ROOT / "bindings/c/mirrors.hpp": whole(write_c.mirrors(schema)),
        ROOT / "core/schema/calls.hpp": whole(write_cpp.call_list(calls)),
        ROOT / "bindings/c/generated.cpp": whole(write_c_calls.source(schema, calls)),
        ROOT / "tests/embedding/c_functions.inc": whole([f"THRONG_FUNCTION({name})" for name in write_c_calls.function_names(schema, calls)]),
        ROOT / "bindings/python/generated.hpp": whole(write_python.header(schema)),
        ROOT / "bindings/python/generated.cpp": whole(write_python.source(schema, calls)),
    }

    def fill(path: Path, source: str, lines: list[str]) -> None:
        if not path.exists():
            raise SchemaError(f"{source} needs {path}")
        texts[path] = with_region(texts.get(path) or path.read_text(encoding="utf-8"), path, source, lines)

    for definition in schema.definitions.values():
        texts[ROOT / f"core/include/throng/schema/{definition.stem}.hpp"] = whole(write_cpp.header(definition, schema))
        if definition.manual:
            fill(ROOT / "docs" / definition.manual, definition.source, write_manual.tables(definition, schema))
    for struct in schema.structs.values():
        fill(ROOT / "core/include/throng" / struct.cpp_header, struct.source, write_cpp.members(struct, schema))
        fill(C_HEADERS / struct.c_header, struct.source, write_c.struct(struct, schema))
    for source in sorted({call.source for call in calls if call.generates_c}):
        fill(C_HEADERS / f"{Path(source).stem}.h", source, write_c_calls.declarations(calls, source))
    return texts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    checks = parser.parse_args().check
    try:
        schema = read_schema()
        texts = outputs(schema, read_calls(schema))
    except SchemaError as fault:
        print(fault, file=sys.stderr)
        return 2
    stale = [path for path, text in texts.items() if not path.exists() or path.read_text(encoding="utf-8") != text]
    for path in stale:
        if checks:
            print(f"{path} is out of date; run {__file__}", file=sys.stderr)
        else:
            path.write_text(texts[path], encoding="utf-8", newline="\n")
    wrapper = subprocess.run([sys.executable, "-B", ROOT / "bindings/csharp/generate.py", *["--check"] * checks], check=False)
    return 1 if checks and stale else wrapper.returncode


if __name__ == "__main__":
    sys.exit(main())
