"""Runs the benchmarks in a folder of programs, and prints the table of docs/performance.md."""

import dataclasses
import functools
import json
import pathlib
import re
import subprocess
import sys
from collections.abc import Callable

Result = dict[str, float]
UNITS_IN_NS = {"ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}


@dataclasses.dataclass(frozen=True)
class Figure:
    """A number from each run that a row matches, in a text that has {} for their range."""

    text: str
    value: Callable[[Result], float]

    def show(self, results: list[Result]) -> str:
        values = [self.value(result) for result in results]
        return self.text.format(" to ".join(dict.fromkeys(rounded(value) for value in (min(values), max(values)))))


@dataclasses.dataclass(frozen=True)
class Row:
    work: str
    program: str
    pattern: str  # of the runs' names
    ours: Figure | None
    against: Figure | None = None
    floor: Figure | None = None
    # For `against`, or for `ours` if that is all there is.
    at_least: float | None = None
    at_most: float | None = None


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def counter(text: str, name: str, scale: float = 1) -> Figure:
    return Figure(text, lambda result: result[name] * scale)


def inverse(text: str, name: str, scale: float = 1) -> Figure:
    return Figure(text, lambda result: scale / result[name])


def ns(name: str = "ns") -> Figure:
    return counter("{} ns", name)


def peer_time(name: str) -> Figure:
    return Figure("{} ns", lambda result: result["ns"] * result[name])


@functools.cache
def run(program: str, pattern: str) -> list[Result]:
    print(f"{program}: {pattern}", file=sys.stderr)
    command = [str(pathlib.Path(sys.argv[1], f"{program}_bench")), f"--benchmark_filter={pattern}", "--benchmark_format=json"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    results = json.loads(output)["benchmarks"] if output.startswith("{") else []
    for result in results:
        if result.get("error_occurred"):
            print(f"{result['name']}: {result['error_message']}", file=sys.stderr)
        result["time_ns"] = result["real_time"] * UNITS_IN_NS[result["time_unit"]]
    return [result for result in results if not result.get("error_occurred")]


def traffic(bytes_each: float, items: int) -> Figure:
    """The time of a memcpy that reads and writes this much in all, in the nearest size that is timed."""

    def floor(_: Result) -> float:
        nearest = min(run("tick", "^copying"), key=lambda copy: max(copy["bytes"] / (bytes_each * items), bytes_each * items / copy["bytes"]))
        return nearest["ns"] * bytes_each

    return Figure("{} ns", floor)


@functools.cache
def jupedsim_ns() -> float:
    """For each simulated second. tools/bench installs it."""
    root = pathlib.Path(__file__).resolve().parent.parent
    command = [root / "build/jupedsim/bin/python", root / "bench/avoidance/jupedsim_room.py"]
    return 1e9 * float(subprocess.run(command, check=False, stdout=subprocess.PIPE, text=True).stdout if command[0].exists() else "")


MOVED = traffic(184, 10_000)  # a lane of a MotionBlock
BUILT = traffic(32, 1_000_000)  # a position in, and that with its id and group out
MS = counter("{} ms", "time_ns", 1e-6)
OF_WALKING = counter("{} of the cost of walking", "of_walking")
WIDEST = "avx512" if "avx512vl" in pathlib.Path("/proc/cpuinfo").read_text() else "avx2"
ONE_THREAD = counter("{}× one thread", "x_one_thread")


def movement(work: str, level: str, at_least: float = 40) -> Row:
    return Row(f"Movement, {work}", "movement", f"^jolt/{level}", ns("throng_ns"), counter("{}× Jolt", "times_jolt"), MOVED, at_least)


def lods(work: str, scene: str) -> list[Row]:
    share = inverse("{} of the full tick", "x_full")
    return [
        Row(work, "lod", f"/{scene}/far_avoidance:1", ns(), share, at_most=0.3),
        Row("Without `far_avoidance`", "lod", f"/{scene}/far_avoidance:0", ns(), share, at_most=0.3),
    ]


def serving(work: str, pattern: str, at_most: float | None = None) -> list[Row]:
    return [
        Row(f"A server's step, {work}", "net", pattern, counter("{} ms", "ns", 1e-6), inverse("{} times the world's alone", "x_no_server"), at_most=at_most),
        Row("Its bytes a second, for each character shown", "net", pattern, counter("{}", "bytes_a_character_second")),
    ]


ROWS = [
    Row("The battle on two threads, 100 characters", "tick", "^threads/100/", ns(), ONE_THREAD, at_least=1),
    Row("1,000", "tick", "^threads/1000/", ns(), ONE_THREAD),
    Row("10,000", "tick", "^threads/10000/", ns(), ONE_THREAD),
    Row("100,000", "tick", "^threads/100000/", ns(), ONE_THREAD, at_least=1.7),
    Row("1,000,000", "tick", "^million", ns(), inverse("{} times the cost at 100,000", "x_tenth"), at_most=1.5),
    Row("Its share outside tasks, at 100,000", "tick", "^scaling/100000/", counter("{}%", "serial_share", 100), at_most=2),
    Row("On 16 modelled cores, 100,000", "tick", "^scaling/100000/", None, counter("{}× one thread", "modelled_16"), at_least=11),
    Row("20,000", "tick", "^scaling/20000/", None, counter("{}× one thread", "modelled_16"), at_least=8),
    Row("The model of two cores, at 100,000", "tick", "^scaling/100000/", counter("{}× one thread", "modelled_2"), counter("really {}×", "real_2")),
    Row("Its p99 tick, at 20,000", "tick", "^steadiness", None, counter("{} times the median", "p99_over_median"), at_most=2),
    Row("Its ticks that allocate, of 1,000", "tick", "^steadiness", counter("{}", "allocating_ticks"), at_most=0),
    Row("Memory a character, in the battle", "tick", "^memory/battle:1", counter("{} bytes", "bytes"), at_most=1200),
    Row("For movement and the octree", "tick", "^memory/battle:0", counter("{} bytes", "bytes"), at_most=512),
    Row("The siege in a 60 Hz frame, on two threads", "tick", "^siege", counter("{} characters", "characters"), counter("a p99 of {} ms", "p99_ms")),
    Row("Memory a triangle", "movement", "^bake", counter("{} bytes", "bytes_per_triangle"), at_most=256),
    Row("Baking, 100,000 triangles", "movement", "^bake/220", Figure("{} ns", lambda result: result["time_ns"] / result["triangles"])),
    Row("1,000,000", "movement", "^bake/695", Figure("{} ns", lambda result: result["time_ns"] / result["triangles"])),
    movement("flat grid", "flat", 20),
    movement("terrain", "terrain"),
    movement("`nav_test.obj`", "nav_test"),
    movement("`zdm2.glb`", "zdm2"),
    movement("a planet of radius 20 m", "planet", 15),
    Row("The same, beside an upright crowd on level ground", "movement", "^planet", None, inverse("{} times its cost", "x_level"), at_most=2),
    Row("On hills", "movement", "^planet", None, inverse("{} times its cost", "x_hills"), at_most=2),
    Row("Six modes in every vector", "movement", "^mixedModes", ns(), counter("{}× the scalar kernels", "x_scalar"), MOVED),
    Row("Nav-walking", "movement", "^navWalking", ns(), counter("{}× walking", "x_walking"), MOVED),
    Row("Riding a turning piece", "movement", "^riders", ns(), inverse("{} times still ground's", "x_still"), MOVED),
    Row("A tick that swaps a piece", "movement", "^streaming", ns(), inverse("{} times a quiet one's", "x_quiet")),
    Row("32-bit Morton keys", "spatial", "^keys32/checkFirst", ns(), inverse("{} times a copy's", "x_copy"), peer_time("x_traffic"), at_most=1.3),
    Row("64-bit", "spatial", "^keys64/checkFirst", ns(), inverse("{} times a copy's", "x_copy"), peer_time("x_traffic"), at_most=1.3),
    Row("Octree from shuffled points", "spatial", "^shuffled", ns(), counter("{}× nanoflann", "x_nanoflann"), BUILT, 10),
    Row("The same", "spatial", "^shuffled", None, counter("{}× Embree", "x_embree"), at_least=3),
    Row("Rebuild for a moving crowd", "spatial", "^moving", ns(), counter("{}× Embree", "x_embree"), BUILT, 7),
    Row("Radius query, 16 hits", "spatial", "^radius", ns(), counter("{}× nanoflann", "x_nanoflann"), traffic(20 * 16, 20_000), 3),
    Row("Nearest 10", "spatial", "^nearest10", ns(), counter("{}× nanoflann", "x_nanoflann"), traffic(20 * 10, 20_000), 3),
    Row("Avoidance, choosing in every step", "avoidance", f"^strolling/{WIDEST}", ns("phase_ns"), counter("{}× DetourCrowd", "x_phase"), traffic(128, 10_000), 30),
    Row("At its default rate", "avoidance", f"^strollingInTurns/{WIDEST}", ns("phase_ns"), counter("{}× DetourCrowd", "x_phase"), traffic(128, 10_000), 30),
    Row("A step of 50,000 who avoid and stand", "avoidance", "^standing/0/", ns(), OF_WALKING, at_most=0.2),
    Row("With one in 1,000 walking among them", "avoidance", "^standing/1/", ns(), OF_WALKING),
    Row("One in 100", "avoidance", "^standing/10/", ns(), OF_WALKING),
    Row("A second of 1,000 pedestrians", "avoidance", "^evacuation", MS, Figure("{}× JuPedSim", lambda result: jupedsim_ns() / result["time_ns"]), at_least=30),
    Row("Avoidance and contacts in a crush", "contacts", f"^crush/{WIDEST}", ns("phases_ns"), counter("{}× DetourCrowd", "x_detour"), at_least=15),
    Row("The battle with solid characters", "contacts", "^solidBattle", ns(), inverse("{} times the plain battle's", "x_plain"), at_most=1.25),
    Row("A solid crush of 20,000", "contacts", "^tenfoldCrush", ns(), inverse("{} times the cost at 2,000", "x_tenth"), at_most=1.3),
    Row("A solid heap of 100,000", "contacts", "^tenfoldHeap", ns(), inverse("{} times the cost at 10,000", "x_tenth"), at_most=1.3),
    *lods("With a tenth near a viewpoint: a solid army on the march", "march"),
    *lods("The siege", "siege"),
    *lods("The battle", "battle"),
    Row("A million, 1% of them awake", "avoidance", "^mostlyAsleep", MS, counter("{}× all awake", "x_all_awake")),
    Row("Navigation's bake, a m²", "navigation", "^bake", ns(), counter("{}× Recast", "x_recast"), at_least=3),
    Row("Its memory, a m²", "navigation", "^bake", counter("{} bytes", "bytes_per_m2")),
    Row("A path", "navigation", "^paths", ns(), counter("{}× Detour", "x_detour"), at_least=2),
    Row("10,000 who chase one", "navigation", "^chase", ns(), counter("{}× DetourCrowd", "x_detour"), at_least=50),
    Row("Their navigation", "navigation", "^chase", None, counter("{} times their movement", "of_movement"), at_most=0.5),
    Row("The longest tick when 100,000 get new goals", "navigation", "^newGoals", None, counter("{} times the median", "max_over_median"), at_most=2),
    Row("Warping", "animation", "^warping/avx2", ns(), counter("{}× a plain loop", "x_plain"), traffic(300, 100_000), 6),
    Row("Periodic effects", "effects", "^ticking/avx2/", ns(), counter("{}× EnTT", "x_entt"), traffic(3.5, 1_000_000), 2),
    Row("With amounts computed from attributes", "effects", "^ticking/computed", ns(), counter("{}× EnTT", "x_entt"), at_least=2.5),
    Row("Memory an effect", "effects", "^ticking/avx2/", counter("{} bytes", "bytes"), at_most=64),
    Row("Applying a lasting modifier", "effects", "^applyAndExpire/modifier/", counter("{} ns", "apply_ms", 10)),
    Row("Mask scan, a pixel", "mask", "^scan/(r8|r8_range|rgba8)/", ns(), counter("{}× OpenCV", "x_opencv_bands"), peer_time("x_read"), 2),
    Row("The same", "mask", "^scan/(r8|r8_range|rgba8)/", None, inverse("{} times a pure read's", "x_read"), at_most=1.15),
    Row("A stamp, with the new coverage", "mask", "^stamp/size96/", ns(), counter("{}× a scan", "x_scan"), traffic(2 * 96 * 96, 4096), 400),
    Row("Saving or restoring", "snapshot", "threaded:0", ns(), inverse("{} times a copy's", "x_memcpy"), peer_time("x_memcpy"), at_most=2),
    Row("Input and transforms through the C API", "embedding", "(yaws|quaternions)/", ns(), None, peer_time("x_copy"), at_most=15),
    Row("With the characters in random order", "embedding", "shuffled", ns(), None, peer_time("x_copy"), at_most=15),
    Row("Interpolated between steps", "embedding", "interpolated", ns(), None, peer_time("x_copy")),
    Row("Culling to instances, a visible character", "drawing", "^cull/(all|most)/", ns(), None, peer_time("x_copy"), at_most=15),
    Row("The same", "drawing", "^cull/(all|most)/", None, counter("{}× a loop over `read`", "x_host")),
    Row("With a quarter of the crowd in view", "drawing", "^cull/quarter/", ns(), counter("{}× a loop over `read`", "x_host")),
    Row("A step of wanderers with gaits", "drawing", "^gaits", ns(), inverse("{} times one without", "x_plain")),
    *serving("30 m views at 30 Hz", "view_m:30/rate:30/threads:1", 4),
    serving("on two threads", "view_m:30/rate:30/threads:2", 4)[0],
    *serving("at 10 Hz", "view_m:30/rate:10"),
]


def cells_of(row: Row) -> list[str]:
    results = run(row.program, row.pattern)
    try:
        cells = [figure.show(results) if figure else "" for figure in (row.ours, row.against, row.floor)]
    except (KeyError, ValueError):  # for want of a peer, a level or AVX2
        return ["not measured", "", "", ""]
    judged = row.against or row.ours
    values = [float(f"{judged.value(result):.3g}") for result in results] if judged else []
    if row.at_least is not None:
        return [*cells, f"≥ {row.at_least:g}" + (", **missed**" if min(values) < row.at_least else "")]
    if row.at_most is not None:
        return [*cells, f"≤ {row.at_most:g}" + (", **missed**" if max(values) > row.at_most else "")]
    return [*cells, ""]


def main() -> None:
    wanted = re.compile(sys.argv[2] if len(sys.argv) > 2 else "")
    print("| Work | Throng | Against its peer | Floor | Target | Benchmark |\n|---|---|---|---|---|---|")
    for row in ROWS:
        if wanted.search(row.program):
            print("|", " | ".join([row.work, *cells_of(row), f"`{row.program}`"]), "|", flush=True)


if __name__ == "__main__":
    main()
