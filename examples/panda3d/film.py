"""Films the siege from a few fixed cameras, as an animated WebP. A still background is what keeps the file small."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

from game import Game
from PIL import Image

SIZE = (740, 370)
RENDERED_SIZE = (2 * SIZE[0], 2 * SIZE[1])
FRAME_SECONDS = 0.08
QUALITY = 42


@dataclasses.dataclass
class Shot:
    eye: tuple[float, float, float]
    target: tuple[float, float, float]
    seconds: float
    cue: Callable[[Game], bool]  # the siege runs on until this holds


def after(seconds: float) -> Callable[[Game], bool]:
    return lambda game: game.world.ticks_done * game.world.tick_seconds >= seconds


SHOTS = [
    Shot((31, -60, 13), (2, -30, 0), 1.6, after(0.6)),
    Shot((7, -8, 3.6), (-0.5, -21, 1.9), 3.2, lambda game: len(game.world.crowd("gate")) == 0),
    Shot((11, -3, 6), (1, -13, 0.8), 2.2, after(20)),
    Shot((50, -34, 29), (8, -7, 0), 1.6, after(42)),
]


def frame_of(game: Game) -> Image.Image:
    game.draw()
    pixels = bytes(game.renderer.picture().getRamImageAs("RGB"))
    return Image.frombytes("RGB", RENDERED_SIZE, pixels).reduce(2).transpose(Image.Transpose.FLIP_TOP_BOTTOM)


def shoot(game: Game, path: Path) -> None:
    frames = []
    for shot in SHOTS:
        while not shot.cue(game):
            game.advance(FRAME_SECONDS)
        game.renderer.camera.setPos(*shot.eye)
        game.renderer.camera.lookAt(*shot.target)
        for _ in range(round(shot.seconds / FRAME_SECONDS)):
            frames.append(frame_of(game))
            game.advance(FRAME_SECONDS)
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=round(1000 * FRAME_SECONDS), quality=QUALITY, method=6)
