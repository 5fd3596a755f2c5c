"""Between an engine's units and axes and Throng's."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import Error

Floats = NDArray[np.float64]


class Space:
    """Your unit in centimetres, and your axes that point forward, right and up, such as "-z". By default it is Throng's own."""

    def __init__(self, centimetres: float = 1, forward: str = "x", right: str = "y", up: str = "z") -> None:
        axes = (forward, right, up)
        if sorted(axis.removeprefix("-") for axis in axes) != ["x", "y", "z"]:
            raise Error(f"the axes are {axes}; they must be x, y and z in some order, each with or without a minus")
        if not 1e-6 <= centimetres <= 1e6:
            raise Error(f"centimetres is {centimetres}; it must be from 1e-06 to 1e+06")
        self.centimetres = centimetres
        self.axes = axes
        self._places = np.array(["xyz".index(axis[-1]) for axis in axes])
        self._signs = np.array([-1.0 if axis.startswith("-") else 1.0 for axis in axes])
        self.mirrors = bool(np.linalg.det(self.directions_in(np.eye(3))) < 0)

    @classmethod
    def unity(cls) -> "Space":
        return cls(100, "z", "x", "y")

    @classmethod
    def godot(cls) -> "Space":
        return cls(100, "-z", "x", "y")

    @classmethod
    def gltf(cls) -> "Space":
        return cls(100, "z", "-x", "y")

    def directions_in(self, yours: ArrayLike) -> Floats:
        """For input and normals, which have no unit."""
        turned: Floats = np.asarray(yours, np.float64)[..., self._places] * self._signs
        return turned

    def directions_out(self, throngs: ArrayLike) -> Floats:
        turned: Floats = (np.asarray(throngs, np.float64) * self._signs)[..., np.argsort(self._places)]
        return turned

    def points_in(self, yours: ArrayLike) -> Floats:
        """For positions, velocities and forces."""
        return self.directions_in(yours) * self.centimetres

    def points_out(self, throngs: ArrayLike) -> Floats:
        return self.directions_out(throngs) / self.centimetres

    def quaternions_in(self, yours: ArrayLike) -> Floats:
        """For the rotation of a piece. Each is x, y, z and w."""
        given = np.asarray(yours, np.float64)
        return np.concatenate([self.directions_in(given[..., :3]) * (-1 if self.mirrors else 1), given[..., 3:]], axis=-1)

    def quaternions_out(self, throngs: ArrayLike) -> Floats:
        given = np.asarray(throngs, np.float64)
        return np.concatenate([self.directions_out(given[..., :3]) * (-1 if self.mirrors else 1), given[..., 3:]], axis=-1)

    def orientations(self, rotations: ArrayLike) -> Floats:
        """For each pitch, yaw and roll, your quaternion (x, y, z, w) that turns forward to the way that it faces."""
        halves = np.moveaxis(np.radians(np.asarray(rotations, np.float64)) / 2, -1, 0)
        (sin_pitch, sin_yaw, sin_roll), (cos_pitch, cos_yaw, cos_roll) = np.sin(halves), np.cos(halves)
        x = cos_roll * sin_pitch * sin_yaw - sin_roll * cos_pitch * cos_yaw
        y = -cos_roll * sin_pitch * cos_yaw - sin_roll * cos_pitch * sin_yaw
        z = cos_roll * cos_pitch * sin_yaw - sin_roll * sin_pitch * cos_yaw
        w = cos_roll * cos_pitch * cos_yaw + sin_roll * sin_pitch * sin_yaw
        return self.quaternions_out(np.stack([x, y, z, w], axis=-1))
