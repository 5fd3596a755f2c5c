"""siege.py CHARACTERS TICKS FILE...: plays each scene on two threads and prints its hash, or prints a level's triangles."""

import sys

import throng

for file in sys.argv[3:]:
    if file.endswith(".toml"):
        simulation = throng.Simulation(file, characters=int(sys.argv[1]), threads=2)
        simulation.tick(int(sys.argv[2]))
        print(f"{simulation.state_hash():016x}")
    else:
        print(throng.Piece.load(file).triangle_count)
