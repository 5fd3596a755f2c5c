"""Prints the CPU seconds that JuPedSim takes for each simulated second of the `evacuation` benchmark's scene."""

import itertools
import time

import jupedsim
import shapely

SETTLING_SECONDS = 5
TIMED_SECONDS = 10


def main() -> None:
    doors = list(itertools.product((-7.5, 7.5), (-1, 1)))
    room = [shapely.box(-15, -10, 15, 10)]
    for x, side in doors:
        room += [shapely.box(x - 0.5, side * 10, x + 0.5, side * 10.3), shapely.box(x - 3, side * 10.3, x + 3, side * 13)]
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=shapely.union_all(room))
    ways = {}
    for x, side in doors:
        # One stage, soon after the door, is its quickest way.
        stage = simulation.add_exit_stage(shapely.box(x - 3, side * 12, x + 3, side * 13))
        ways[x > 0, side > 0] = simulation.add_journey(jupedsim.JourneyDescription([stage])), stage
    for row, file in itertools.product(range(40), range(25)):
        position = (14.04 - row * 0.72, file * 0.72 - 8.64)
        journey_id, stage_id = ways[position[0] > 0, position[1] > 0]
        simulation.add_agent(
            jupedsim.CollisionFreeSpeedModelAgentParameters(
                journey_id=journey_id, stage_id=stage_id, position=position, radius=0.19, desired_speed=1.34
            )
        )
    simulation.iterate(round(SETTLING_SECONDS / simulation.delta_time()))
    start = time.process_time()
    simulation.iterate(round(TIMED_SECONDS / simulation.delta_time()))
    print((time.process_time() - start) / TIMED_SECONDS)


if __name__ == "__main__":
    main()
