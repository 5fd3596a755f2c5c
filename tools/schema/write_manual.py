"""The manual's tables of scene keys and presets."""

import math
import re
from typing import Any

from schema import ALL_BITS, Field, Schema, Struct

UNIT_SIGNS = {"cm/s^2": "cm/s²", "deg": "°", "deg/s": "°/s"}


def number(value: Any, schema: Schema) -> str:
    if isinstance(value, str) and "/" in value:
        return value
    exact = schema.number(value)
    return "`inf`" if math.isinf(exact) else re.sub(r"e\+0?", "e", f"{exact:g}").replace("-", "−")


def shown(field: Field, value: Any, schema: Schema) -> str:
    if value is None:
        return ""
    if field.type == "mode":
        return f'`"{value}"`'
    if isinstance(value, bool | list):
        return f"`{str(value).lower()}`"
    if field.type == "bits":
        return "all 32 bits" if value == ALL_BITS else str(value)
    return number(value, schema)


def row(*cells: str) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)


def tables(definition: Struct, schema: Schema) -> list[str]:
    fields = schema.flat_fields(definition)
    lines = [""]
    if definition.presets:
        lines += [row("`preset`", "Meaning", "Sets"), "|---|---|---|"]
        for preset in definition.presets:
            sets = [f'those of `"{preset.base}"`'] * bool(preset.base)
            sets += [f"`{fields[name].key}` {shown(fields[name], value, schema)}" for name, value in preset.values.items()]
            lines.append(row(f'`"{preset.name}"`', preset.doc, ", ".join(sets)))
        lines.append("")
    lines += [row("Key", "Default", "Range", "Unit", "Meaning"), "|---|---|---|---|---|"]
    for field in fields.values():
        limits = [f"`{fields[limit].key}`" if limit in fields else number(limit, schema) for limit in field.range or []]
        doc = re.sub(r"`(\w+)`", lambda name: f"`{fields[name[1]].key}`", field.doc)
        doc += f". In code it is `{field.name}`" * (field.key != field.name)
        unit = UNIT_SIGNS.get(field.unit, field.unit)
        lines.append(row(f"`{field.key}`", shown(field, field.default, schema), " to ".join(limits), unit, doc))
    return [*lines, ""]
