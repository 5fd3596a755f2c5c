#!/usr/bin/env python3
"""Writes docs/python-reference.md from a built package: its stub, and its modules in Python."""

import argparse
import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/python-reference.md"
HEAD = """# Python reference

<!-- Written by bindings/python/reference.py from the module. -->

Every class and function of `throng`. [Python](python.md) is the guide, and a call does what its namesake in [C++](library.md) does.
An argument with no type is anything that NumPy makes an array of, or a value of its default's type.
"""
SHOWN_SPECIALS = {"__init__", "__len__", "__getitem__", "__iter__"}


class Shortener(ast.NodeTransformer):
    """Drops the modules before names, the notes on an array's type, and the digits that a float32 never had."""

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return ast.Constant(float(f"{node.value:.7g}")) if isinstance(node.value, float) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        return ast.Name(node.attr) if re.match(r"(numpy|np|os|typing|collections|throng|_core)\b", ast.unparse(node)) else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if ast.unparse(node.value) == "Annotated" and isinstance(node.slice, ast.Tuple):
            self.generic_visit(node.slice)
            return node.slice.elts[0]
        return self.generic_visit(node)


def short(node: ast.AST) -> str:
    return ast.unparse(Shortener().visit(node))


def doc_of(node: ast.ClassDef | ast.FunctionDef) -> str:
    return " ".join((ast.get_docstring(node) or "").split())


def signature_of(function: ast.FunctionDef, name: str) -> str:
    given = function.args
    given.posonlyargs, given.args = [], [one for one in given.posonlyargs + given.args if one.arg not in ("self", "cls")]
    padding: list[ast.expr | None] = [None] * (len(given.args) - len(given.defaults))
    for argument, default in zip(given.args + given.kwonlyargs, padding + given.defaults + given.kw_defaults, strict=True):
        is_obvious = isinstance(default, ast.Constant) and default.value not in (None, ...)
        if argument.annotation and (is_obvious or short(argument.annotation).removesuffix(" | None") == "ArrayLike"):
            argument.annotation = None
    result = short(function.returns) if function.returns else "None"
    return f"{name}({short(given)})" + (f" -> {result}" if result != "None" else "")


def entry(head: str, doc: str = "") -> str:
    return f"- `{head}`" + (f": {doc}" if doc else "")


def is_shown(name: str) -> bool:
    return not name.startswith("_") or name in SHOWN_SPECIALS


def entries_of(owner: ast.ClassDef) -> Iterator[str]:
    for member in owner.body:
        if isinstance(member, ast.AnnAssign) and is_shown(short(member.target)):
            yield entry(short(member))
        elif isinstance(member, ast.Assign) and is_shown(short(member.targets[0])):
            yield entry(short(member.targets[0]))
        elif isinstance(member, ast.FunctionDef) and is_shown(member.name):
            marks = {short(mark) for mark in member.decorator_list}
            if "property" in marks:
                yield entry(f"{member.name}: {short(member.returns or ast.Name('object'))}", doc_of(member))
            elif f"{member.name}.setter" not in marks:
                prefix = f"{owner.name}." if marks & {"staticmethod", "classmethod"} else ""
                yield entry(signature_of(member, owner.name if member.name == "__init__" else prefix + member.name), doc_of(member))


def write_page(package: Path) -> str:
    public = re.findall(r'^    "(\w+)",$', (package / "__init__.py").read_text(), re.MULTILINE)
    modules = [ast.parse(path.read_text()) for path in sorted(package.glob("_*.py*"))]
    found = [node for module in modules for node in module.body if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name in public]
    constants = [node for module in modules for node in module.body if isinstance(node, ast.Assign) and short(node.targets[0]) in public]
    if missing := set(public) - {node.name for node in found} - {short(node.targets[0]) for node in constants}:
        raise SystemExit(f"{package} does not define {', '.join(sorted(missing))}")
    found.sort(key=lambda node: node.name)
    classes = [node for node in found if isinstance(node, ast.ClassDef)]
    lines = [HEAD, ", ".join(f"[{one.name}](#{one.name.lower()})" for one in classes), "", "## Constants and functions", ""]
    lines += [entry(short(node)) for node in constants]
    lines += [entry(signature_of(node, node.name), doc_of(node)) for node in found if isinstance(node, ast.FunctionDef)]
    for one in classes:
        bases = [f"It has all of [{short(base)}](#{short(base).lower()})." for base in one.bases if short(base) in public]
        for paragraph in (f"## {one.name}", " ".join([doc_of(one), *bases]).strip(), "\n".join(entries_of(one))):
            lines += ["", paragraph] if paragraph else []
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="such as build/release/python/throng")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the page is out of date")
    options = parser.parse_args()
    page = write_page(options.package)
    if not options.check:
        PAGE.write_text(page)
    elif PAGE.read_text() != page:
        print(f"{PAGE} is out of date; run {__file__} {options.package}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
