import dataclasses
from typing import Literal

import numpy
from numpy.typing import DTypeLike, NDArray


@dataclasses.dataclass(frozen=True)
class Blocks:
    """A compressed texture, which serves wherever an image is read and is not copied.

    `pitch` is the bytes from one row of blocks to the next, or 0 if they are packed.
    """

    data: bytes | bytearray | memoryview
    width: int
    height: int
    block_format: Literal["bc1", "bc3", "bc4"]
    pitch: int = 0

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[numpy.uint8]:
        own = numpy.frombuffer(self.data, numpy.uint8)
        return own.copy() if copy else own
