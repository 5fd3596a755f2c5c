"""siege.py SCENE CHARACTERS TICKS LEVEL...: plays a scene, and prints its hash and each level's triangles."""

import sys

import throng

siege = throng.Simulation(sys.argv[1], characters=int(sys.argv[2]), threads=1)
siege.tick(int(sys.argv[3]))
print(f"{siege.state_hash():016x}")
for level in sys.argv[4:]:
    print(throng.Piece.load(level).triangle_count)
