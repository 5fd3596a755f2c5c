"""The siege of ../scenes/siege.toml in Panda3D, with a player in the thick of it. It needs OpenGL 3.3.

    python siege.py                          # a window; the arrow keys run and turn, and the space bar jumps
    python siege.py --screenshot siege.png   # off screen: the player runs into the army
    python siege.py --animation siege.webp   # off screen: the README's picture, which needs Pillow
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
import panda3d.core as p3d
from game import Game
from renderer import Renderer

TURN_RATE = 120  # degrees a second


def play(game: Game) -> None:
    base = game.renderer.base

    def update(task: Any) -> Any:
        down, keys, seconds = base.mouseWatcherNode.isButtonDown, p3d.KeyboardButton, min(base.clock.getDt(), 0.1)
        game.heading += (down(keys.right()) - down(keys.left())) * TURN_RATE * seconds
        game.advance(seconds, throttle=down(keys.up()) - down(keys.down()))
        game.follow_player()
        game.draw()
        return task.cont

    base.accept("space", game.world.jump, [game.player])
    base.taskMgr.add(update, "siege")
    base.run()


def charge(game: Game, seconds: float, path: str) -> None:
    """The player runs at the army. This saves a picture, and prints how far it got."""
    start, nearest = game.world.feet(game.player)[0], np.inf
    game.heading = 180
    for _ in range(round(seconds * 20)):
        game.advance(1 / 20, throttle=1)
        nearest = min(nearest, np.linalg.norm(game.world.feet(game.world.crowd("attackers")) - game.world.feet(game.player), axis=1).min())
    game.follow_player()
    drawn = game.draw()
    if not game.renderer.picture().write(p3d.Filename.fromOsSpecific(path)):
        raise SystemExit(f"cannot write {path}")
    run = start[0] - game.world.feet(game.player)[0, 0]
    print(json.dumps({"characters": len(game.world), "drawn": drawn, "run_cm": run, "nearest_cm": nearest}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--characters", type=int, help="by default the scene's")
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720), metavar=("WIDTH", "HEIGHT"), help="of the window or the screenshot")
    parser.add_argument("--seconds", type=float, default=6, help="before the screenshot")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--screenshot")
    output.add_argument("--animation", type=Path)
    arguments = parser.parse_args()

    if arguments.animation:
        import film

        film.shoot(Game(Renderer(film.RENDERED_SIZE, on_screen=False), arguments.characters), arguments.animation)
        return
    game = Game(Renderer(arguments.size, on_screen=not arguments.screenshot), arguments.characters)
    if arguments.screenshot:
        charge(game, arguments.seconds, arguments.screenshot)
    else:
        play(game)


if __name__ == "__main__":
    main()
