"""siege.py CHARACTERS TICKS SCENE...: plays each scene on two threads, and prints its hash."""

import sys

import throng

for scene in sys.argv[3:]:
    simulation = throng.Simulation(scene, characters=int(sys.argv[1]), threads=2)
    simulation.tick(int(sys.argv[2]))
    print(f"{simulation.state_hash():016x}")
