"""The twin of scenario.cpp."""

import throng

world = throng.World(seed=7)
world.add_piece(throng.Piece.box((-2000, -2000, -100), (2000, 2000, 0)))
ramp = [(300, -500, 0), (900, -500, 200), (900, 500, 200), (300, 500, 0)]
world.add_piece(throng.Piece.triangles(ramp, [(0, 1, 2), (0, 2, 3)]))
mask = world.set_mask(256, 256)
world.define_rules("""
attributes.Health = 100
[[effect]]
name = "poison"
duration = 5
period = 0.25
modifiers = [{ attribute = "Health", op = "add", value = -10 }]
""")
lunge = world.add_clip([0, 1], [(0, 0, 0), (200, 0, 0)], warps=[throng.Warp(0, 1, "goal")])

character = throng.CharacterDef("third_person", avoids=True)
everyone = world.spawn(world.add_type(character), world.scatter(300, character, seed=3))
wanderers, seekers, steered = everyone.reshape(3, 100)
goal = (-500, 500, 0)
world.wander(wanderers)
world.seek(seekers, goal)
world.apply_effect(seekers, "poison")

for tick in range(120):
    if tick == 30:
        world.set_targets(wanderers, "goal", goal)
        world.play(wanderers, lunge)
        world.jump(steered)
    world.add_input(steered, (1, 0.5, 0))
    world.step(1 / 60)
print(f"{world.state_hash():016x} {mask.coverage().hidden_sum}")
