"""Writes a twin of each method that takes lists or buffers, which takes spans and pins them for the call."""

import re

from spelling import apart, block

# Mono's compiler, and Unity before 2021.2, have no spans.
HAS_SPANS = "NET || NETSTANDARD2_1 || UNITY_2021_2_OR_NEWER"


def write_span_method(result: str, name: str, declarations: list[str], read_lists: set[str]) -> list[str]:
    """A buffer that may be left out stays a buffer, since the type of its elements could not be inferred."""
    given, arguments, pins, generics = [], [], [], []
    for declaration in declarations:
        head, _, default = declaration.partition(" = ")
        kind, _, own = head.rpartition(" ")
        if listed := re.fullmatch(r"Items<(\w+)>", kind):
            element, is_read = listed[1], own in read_lists
        elif kind in ("InputBuffer", "OutputBuffer") and not default:
            element, is_read = "T" + own[0].upper() + own[1:], kind == "InputBuffer"
            generics.append(element)
        else:
            given.append(declaration)
            arguments.append(f"out {own}" if kind.startswith("out ") else own)
            continue
        given.append(f"{'ReadOnly' * is_read}Span<{element}> {own}" + " = default" * bool(default))
        pins.append(f"fixed ({element}* {own}At = {own})")
        arguments.append(f"new Items<{element}>((IntPtr){own}At, {own}.Length)")
    if not any("Span<" in declaration and " = " not in declaration for declaration in given):
        return []
    types = f"<{', '.join(generics)}>" if generics else ""
    limits = "".join(f" where {element} : unmanaged" for element in generics)
    call = f"    {'return ' * (result != 'void')}{name}({', '.join(arguments)});"
    return block(f"public {result} {name}{types}({', '.join(given)}){limits}", [*pins, call])


def only_with_spans(methods: list[list[str]]) -> list[list[str]]:
    lines = apart([method for method in methods if method])
    return [[f"#if {HAS_SPANS}", *lines, "#endif"]] if lines else []
