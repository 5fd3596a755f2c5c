"""Game crowds as SIMD, multithreaded batch kernels.

Lengths are centimetres and angles degrees, with +X forward, +Y right and +Z up.
"""

from ._core import (
    AbilityEvent,
    CharacterDef,
    CharacterType,
    Clip,
    Coverage,
    Error,
    Event,
    Mask,
    Mode,
    Octree,
    Piece,
    Placement,
    Simulation,
    Snapshot,
    StaleHandleError,
    Stats,
    Warp,
    World,
    measure_coverage,
    version,
)

__version__: str = version()

__all__ = [
    "AbilityEvent",
    "CharacterDef",
    "CharacterType",
    "Clip",
    "Coverage",
    "Error",
    "Event",
    "Mask",
    "Mode",
    "Octree",
    "Piece",
    "Placement",
    "Simulation",
    "Snapshot",
    "StaleHandleError",
    "Stats",
    "Warp",
    "World",
    "measure_coverage",
]
