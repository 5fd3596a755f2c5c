"""Joins Throng to the renderer: it loads the scene, adds a player, steps at a fixed rate and culls for each frame."""

import math
from pathlib import Path

import panda3d.core as p3d
import throng
from renderer import LEVEL, TIMBER, Renderer

SCENE = Path(__file__).resolve().parents[1] / "scenes/siege.toml"
PANDA = throng.Space(100, forward="y", right="x", up="z")
BAND_ENDS = (45, 400)  # metres, for each of the renderer's figures
SHADOW_LENGTH = 2  # metres, so that one who is just out of view still casts a shadow into it
BOOM_LENGTH = 1100  # centimetres from the player to the camera
TRODDEN_SIZE = 200  # metres, the side of the scene's mask
LIVERIES = {"attackers": (0.55, 0.045, 0.03, 1.0), "garrison": (0.03, 0.14, 0.62, 1.0), "archers": (0.03, 0.36, 0.55, 1.0)}
GOLD = (1.0, 0.62, 0.03, 1.3)


class Game:
    def __init__(self, renderer: Renderer, characters: int | None) -> None:
        self.renderer = renderer
        self.world = world = throng.Simulation(SCENE, characters=characters)
        self.add_scenery(None, LEVEL)
        self.gate = self.add_scenery("gate", TIMBER)

        # It is in the groups of both sides, so it is nobody's foe. It cannot push, so the crowd blocks it.
        hero = world.add_type(throng.CharacterDef("third_person", solid=True, pushes=False, groups=3, tracks_gait=True))
        self.player = world.spawn(hero, (-2900, 900, 10))
        self.heading = 0.0  # of the camera, as a yaw
        self.unspent = 0.0  # seconds

        liveries = {world.read_traits(world.crowd(name)[:1]).type[0].index: color for name, color in LIVERIES.items()}
        renderer.dress(liveries | {hero.index: GOLD}, world.clip("strike").index, world.clip("fall").index)

    def add_scenery(self, piece: str | None, material: int) -> p3d.NodePath:
        vertices, triangles = self.world.triangles(piece)
        return self.renderer.add_scenery(PANDA.points_out(vertices), triangles[:, ::-1] if PANDA.mirrors else triangles, material)

    @property
    def rewind(self) -> float:
        return 1 - self.unspent / self.world.tick_seconds

    def advance(self, seconds: float, throttle: float = 0) -> None:
        """The player runs along the heading, or with a negative throttle the other way."""
        yaw = math.radians(self.heading)
        ticks, self.unspent = divmod(self.unspent + seconds, self.world.tick_seconds)
        for _ in range(int(ticks)):
            self.world.add_input(self.player, (throttle * math.cos(yaw), throttle * math.sin(yaw), 0))
            self.world.tick()

    def follow_player(self) -> None:
        """The camera stays in front of any wall behind the player."""
        camera = self.renderer.camera
        camera.setHpr(-self.heading, -30, 0)
        head = self.world.feet(self.player, interpolation=1 - self.rewind)[0] + (0, 0, 200)
        back = PANDA.directions_in(-camera.getQuat().getForward())
        room = self.world.cast_hits(head, back, radius=60, groups=0).distance[0]
        camera.setPos(*PANDA.points_out(head + back * min(room, BOOM_LENGTH)))

    def draw(self) -> int:
        """Returns the number of figures."""
        world, renderer = self.world, self.renderer
        bands = world.cull(
            renderer.instance_buffer(len(world)),
            view_projection=renderer.view_projection(),
            eye=tuple(renderer.camera.getPos()),
            band_ends=BAND_ENDS,
            margin=SHADOW_LENGTH,
            rewind=self.rewind,
            space=PANDA,
        )
        renderer.show_bands((band.first, band.count) for band in bands)

        position, rotation = world.placement_of(world.placement("gate"))[:2]
        x, y, z, w = PANDA.quaternions_out(rotation)
        self.gate.setPosQuat(p3d.Point3(*PANDA.points_out(position)), p3d.Quat(w, x, y, z))
        if world.mask is not None:
            renderer.show_trodden(world.mask.pixels(), TRODDEN_SIZE)
        return int(bands["count"].sum())
