"""The record arrays that events and other tables come back in."""

from typing import Any

import numpy as np

# What World.cull() writes for each character.
INSTANCE = np.dtype(
    [("position", "f4", 3), ("phase", "f4"), ("orientation", "f4", 4)]
    + [(name, "f4") for name in ("forward", "right", "speed", "clip_weight", "clip_time")]
    + [(name, "u4") for name in ("clip", "type", "character")]
)


# NumPy lets a record's class be derived from, though its stubs mark a base as final.
class Record(np.record):  # type: ignore[misc]
    """One row. Its attributes are plain Python values, and a vector is a tuple."""

    def __getattribute__(self, name: str) -> Any:
        # Fields come first: NumPy has a method called `clip`.
        if name not in (np.void.__getattribute__(self, "dtype").names or ()):
            return super().__getattribute__(name)
        value = self[name]
        if isinstance(value, np.ndarray):
            return tuple(value.tolist())
        return value.item() if isinstance(value, np.generic) else value


class Event(Record):  # type: ignore[misc]
    """A row of World.events(). Fields that its kind has no use for are zero."""


class AbilityEvent(Record):  # type: ignore[misc]
    """A row of World.ability_events(). Fields that its kind has no use for are zero or empty."""


class Records(np.recarray[Any, Any]):
    """A record array whose columns are attributes. It is true if it has rows, and `+=` adds those to a list."""

    # These two keep the rows' class, which numpy.recarray would replace with numpy.record.

    def __array_finalize__(self, source: object) -> None:
        if not issubclass(self.dtype.type, Record):
            super().__array_finalize__(source)

    def __getitem__(self, index: Any) -> Any:
        found = np.ndarray.__getitem__(self, index)
        return found.view(np.ndarray) if isinstance(found, np.ndarray) and not found.dtype.names else found

    def __getattribute__(self, name: str) -> Any:
        if name in (np.ndarray.__getattribute__(self, "dtype").names or ()):
            return self[name]
        return super().__getattribute__(name)

    def __bool__(self) -> bool:
        return self.size > 0

    def __radd__(self, other: Any) -> Any:
        return NotImplemented


def from_columns(row: type[Record], count: int, columns: dict[str, Any]) -> Records:
    """A column is an array of numbers, or a list of Python objects."""
    fields = [
        (name, object, ()) if isinstance(column, list) else (name, column.dtype, column.shape[1:])
        for name, column in columns.items()
    ]
    table = np.empty(count, np.dtype((row, np.dtype(fields, align=True))))
    for name, column in columns.items():
        table[name] = column
    return table.view(Records)
