"""A crowd inside Panda3D.

The engine owns the player, streams the level's tiles and has the paths. Throng walks 20,000 characters along those.

    python crowd.py                          # a window; the arrow keys move the player
    python crowd.py --screenshot crowd.png   # off screen, with the software renderer
"""

import argparse
import json
from typing import Any

import numpy as np
import panda3d.core as p3d
import throng
from direct.showbase.ShowBase import ShowBase
from numpy.typing import NDArray
from scenery import TILE, Ring, Sprites, build_tile, triangles_of

TICK = 1 / 30
PLAYER_SPEED = 9.0  # metres a second
WALK_SPEED = 1.6
STREAMED = 2  # tiles on each side of the player's


def to_throng(metres: Any) -> NDArray[np.float64]:
    """Panda3D has metres, with Y forward, X right and Z up."""
    return np.asarray(metres, dtype=np.float64)[..., [1, 0, 2]] * 100


def to_panda(centimetres: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray(centimetres[..., [1, 0, 2]] / 100, dtype=np.float64)


class Game:
    def __init__(self, base: ShowBase, count: int) -> None:
        self.base = base
        self.world = throng.World(sleeps_over_unloaded_ground=True, movement_events=False)
        self.tiles: dict[tuple[int, int], tuple[p3d.NodePath, throng.Placement]] = {}
        self.tiles_unloaded = 0
        self.nearest_to_player = np.inf  # metres

        self.player = base.loader.loadModel("models/misc/sphere")
        self.player.setColor(1, 0.25, 0.2)
        self.player.reparentTo(base.render)
        self.player.setPos(-10, 3, 0)
        self.stream_tiles()

        # Each walker keeps to a lane beside one of the engine's curves.
        random = np.random.default_rng(1)
        self.rings = [Ring(radius) for radius in np.linspace(30, 150, 9)]
        shares = np.array([ring.length for ring in self.rings])
        self.ring_of = random.choice(len(self.rings), count, p=shares / shares.sum())
        self.lanes = random.uniform(-4, 4, count)
        self.progress = random.uniform(0, 1, count)
        walker = throng.CharacterDef(avoids=True, avoids_ledges=False, orient_to_movement=True)
        self.crowd = self.world.spawn(self.world.add_type(walker), to_throng(self.points_ahead(0) + (0, 0, 1.5)))
        self.hero = self.world.spawn(self.world.add_type(throng.CharacterDef(radius=88)), to_throng(self.player.getPos()))
        self.sprites = Sprites(base.render, self.ring_of / len(self.rings))
        self.unspent = 0.0

    def points_ahead(self, metres: float) -> NDArray[np.float64]:
        points = np.empty((len(self.progress), 3))
        for index, ring in enumerate(self.rings):
            own = self.ring_of == index
            points[own] = ring.points(self.progress[own] + metres / ring.length, self.lanes[own])
        return points

    def stream_tiles(self) -> None:
        column, row = int(self.player.getX() // TILE), int(self.player.getY() // TILE)
        near = range(-STREAMED, STREAMED + 1)
        wanted = {(column + x, row + y) for x in near for y in near}
        for key in sorted(self.tiles.keys() - wanted):
            node, placement = self.tiles.pop(key)
            node.removeNode()
            self.world.remove_piece(placement)
            self.tiles_unloaded += 1
        for key in sorted(wanted - self.tiles.keys()):
            node = build_tile(self.base.render, *key)
            vertices, indices = triangles_of(node)
            self.tiles[key] = node, self.world.add_piece(throng.Piece.triangles(to_throng(vertices), indices))

    def move_player(self, heading: p3d.Vec3) -> None:
        velocity = heading.normalized() * PLAYER_SPEED
        spot = self.player.getPos() + velocity * TICK
        distances, _, _ = self.world.cast(to_throng((spot.x, spot.y, 50)), (0, 0, -1), groups=0)
        spot.z = 50 - distances[0] / 100
        self.player.setPos(spot + p3d.Vec3(0, 0, 0.88))
        self.world.set_host_poses(self.hero, to_throng(spot), to_throng(velocity))

    def steer(self) -> None:
        to_go = self.points_ahead(2) - to_panda(self.world.feet(self.crowd))
        to_go[:, 2] = 0
        distances = np.linalg.norm(to_go, axis=1)
        lengths = np.array([ring.length for ring in self.rings])[self.ring_of]
        self.progress += np.where(distances < 2, WALK_SPEED * TICK / lengths, 0)
        self.world.request_velocity(self.crowd, to_throng(to_go * (WALK_SPEED / np.maximum(distances, 0.1))[:, None]))

    def frame(self, seconds: float, heading: p3d.Vec3) -> None:
        self.unspent += min(seconds, 0.1)
        while self.unspent >= TICK:
            self.unspent -= TICK
            self.move_player(heading)
            self.stream_tiles()
            self.steer()
            self.world.step(TICK)
        feet = self.world.feet(self.crowd, interpolation=self.unspent / TICK)
        self.sprites.place(to_panda(feet), hidden=self.world.asleep(self.crowd))
        away = to_panda(feet - self.world.feet(self.hero, interpolation=self.unspent / TICK))
        self.nearest_to_player = min(self.nearest_to_player, float(np.hypot(away[:, 0], away[:, 1]).min()))
        self.base.camera.setPos(self.player.getPos() + p3d.Vec3(-8, -50, 30))
        self.base.camera.lookAt(self.player.getPos() + p3d.Vec3(0, 12, 0))

    def summary(self, start: NDArray[np.float64]) -> dict[str, float]:
        awake = ~self.world.asleep(self.crowd)
        feet = to_panda(self.world.feet(self.crowd))
        return {
            "characters": len(self.crowd),
            "awake": int(awake.sum()),
            "walking": int((self.world.modes(self.crowd)[awake] == throng.Mode.WALKING).sum()),
            "tiles_unloaded": self.tiles_unloaded,
            "least_metres_to_player": self.nearest_to_player,
            "median_metres_walked": float(np.median(np.linalg.norm((feet - start)[awake, :2], axis=1))),
            "most_metres_off_path": float(np.linalg.norm((feet - self.points_ahead(0))[awake, :2], axis=1).max()),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--characters", type=int, default=20_000)
    parser.add_argument("--screenshot", help="walk east for --frames, then save a picture and print a summary")
    parser.add_argument("--frames", type=int, default=150)
    arguments = parser.parse_args()

    p3d.loadPrcFileData("", "win-size 960 540\naudio-library-name null")
    if arguments.screenshot:
        p3d.loadPrcFileData("", "window-type offscreen\nload-display p3tinydisplay")
    base = ShowBase()
    base.disableMouse()
    base.setBackgroundColor(0.62, 0.75, 0.86, 1)
    base.camLens.setFov(70)
    game = Game(base, arguments.characters)

    if arguments.screenshot:
        start = to_panda(game.world.feet(game.crowd))
        for _ in range(arguments.frames):
            game.frame(TICK, p3d.Vec3(1, 0, 0))
        base.graphicsEngine.renderFrame()
        base.graphicsEngine.renderFrame()
        if not base.win.saveScreenshot(p3d.Filename.fromOsSpecific(arguments.screenshot)):
            raise SystemExit(f"cannot write {arguments.screenshot}")
        print(json.dumps(game.summary(start)))
        return

    def update(task: Any) -> Any:
        down, keys = base.mouseWatcherNode.isButtonDown, p3d.KeyboardButton
        game.frame(base.clock.getDt(), p3d.Vec3(down(keys.right()) - down(keys.left()), down(keys.up()) - down(keys.down()), 0))
        return task.cont

    base.taskMgr.add(update, "crowd")
    base.run()


if __name__ == "__main__":
    main()
