"""Writes scenes/castle.obj, the level of scenes/siege.toml. Lengths here are the world's centimetres, with Z up."""

import itertools
import pathlib
from collections.abc import Iterator

Range = tuple[float, float]
Box = tuple[Range, Range, Range]

GROUND = 50_000  # from the middle to each edge
OUTER, INNER = 2400, 2000  # the two faces of the wall
RAMPART = 450  # its height
PARAPET, PARAPET_HEIGHT, MERLON_HEIGHT = 50, 90, 160
GATE, POSTERN = (-300, 300), (200, 600)  # along the -X wall and the +Y wall
ARCH = 350
RISE, RUN = 30, 50
# The corners of a box count Z fastest. Each face is counter-clockwise from outside, in the file.
FACES = ((0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5))


def on_side(side: str, across: Range, along: Range, heights: Range) -> Box:
    """A box by the wall on a side such as "-x". `across` is the distance from the middle."""
    if side[0] == "-":
        across = (-across[1], -across[0])
    return (across, along, heights) if side[1] == "x" else (along, across, heights)


def wall(side: str, door: Range | None) -> Iterator[Box]:
    end = OUTER if side[1] == "x" else INNER
    if door:
        yield on_side(side, (INNER, OUTER), (-end, door[0]), (0, RAMPART))
        yield on_side(side, (INNER, OUTER), door, (ARCH, RAMPART))
    yield on_side(side, (INNER, OUTER), (door[1] if door else -end, end), (0, RAMPART))
    yield on_side(side, (OUTER - PARAPET, OUTER), (-2250, 2250), (RAMPART, RAMPART + PARAPET_HEIGHT))
    for start in range(-2100, 2100, 400):
        yield on_side(side, (OUTER - PARAPET, OUTER), (start, start + 200), (RAMPART + PARAPET_HEIGHT, RAMPART + MERLON_HEIGHT))


def stairs(side: str, across: Range, foot: float, heading: int, height: int, landing: int = RUN) -> Iterator[Box]:
    """They climb along a side from `foot`, toward higher coordinates for a heading of 1 and lower for -1."""
    for step, top in enumerate(range(RISE, height + 1, RISE)):
        start = foot + heading * step * RUN
        end = start + heading * (landing if top == height else RUN)
        yield on_side(side, across, (min(start, end), max(start, end)), (0, top))


def castle() -> dict[str, list[Box]]:
    flights = (("-x", 850, 1), ("-x", -850, -1), ("-y", 0, 1), ("+y", -200, -1))
    corners = ((-2750, -2250), (2250, 2750))
    return {
        "walls": [*wall("-x", GATE), *wall("+x", None), *wall("-y", None), *wall("+y", POSTERN)],
        "towers": [
            *((x, y, (0, 850)) for x, y in itertools.product(corners, corners)),
            *(((-2600, -OUTER), y, (0, 750)) for y in ((-600, GATE[0]), (GATE[1], 600))),
        ],
        "stairs": [
            *(box for side, foot, heading in flights for box in stairs(side, (INNER - 350, INNER), foot, heading, RAMPART, 450)),
            *stairs("+y", (-400, 400), 450, 1, 150),
        ],
        "keep": [((700, INNER), (-800, 800), (0, 150)), ((1400, INNER), (-450, 450), (150, 1300))],
    }


def vertex(x: float, y: float, z: float) -> str:
    return f"v {x / 100:g} {z / 100:g} {y / 100:g}"


def main() -> None:
    lines = ["# Written by examples/make_castle.py. Metres, Y up.", "o ground"]
    lines += [vertex(x * GROUND, y * GROUND, 0) for x, y in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
    lines.append("f 1 2 3 4")
    for name, boxes in castle().items():
        lines.append(f"o {name}")
        for box in boxes:
            lines += [vertex(*corner) for corner in itertools.product(*box)]
            lines += ["f " + " ".join(str(corner - 8) for corner in face) for face in FACES]
    (pathlib.Path(__file__).parent / "scenes/castle.obj").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
