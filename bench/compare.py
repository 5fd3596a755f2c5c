"""Runs the battle of 50,000 on two threads with each of two builds of the command, in turns, and compares them.

Usage: python3 bench/compare.py OLD_THRONG NEW_THRONG
"""

import json
import statistics
import subprocess
import sys

TURNS = 3


def run(command: str) -> dict[str, float]:
    arguments = [command, "run", "--characters", "50000", "--threads", "2", "--ticks", "600", "--json"]
    result = json.loads(subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout)
    return {
        "median tick, ms": result["tick_ms"]["median"],
        "mean speed, cm/s": result["mean_speed"],
        "commits": result["events"]["ability_committed"],
    }


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    turns = [[run(command) for command in sys.argv[1:]] for _ in range(TURNS)]
    for figure in turns[0][0]:
        old, new = (statistics.median(turn[side][figure] for turn in turns) for side in (0, 1))
        print(f"{figure}: {old:,.1f} and {new:,.1f}; the old over the new is {old / new:.3f}")


if __name__ == "__main__":
    main()
