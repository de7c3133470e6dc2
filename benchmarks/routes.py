"""What a route costs, as the props on the floor grow in number.

python benchmarks/routes.py [--counts 30 150 500 2500] [--routes 60] [--seed 1]

Boxes of 0.5 m lie at random, one to every 4 m². A route joins two random places, round eight people
who stand at others. The first also maps the floor. The memory is the most that Python and NumPy
held for that first route, in a run of its own.
"""

import argparse
import time
import tracemalloc

import numpy as np

from shosa.locomotion.routes import RouteFinder
from shosa.motion.ground import Bounds, Ground, Obstacle

PEOPLE = 8


def side(count):
    return 2 * count**0.5


def ground(count, seed):
    places = np.random.default_rng(seed).uniform(0, side(count), (count, 2)).tolist()
    boxes = tuple(Obstacle(x, z, 0.25, 0.25) for x, z in places)
    return Ground(Bounds(-3, -3, side(count) + 3, side(count) + 3), boxes)


def errands(count, seed, routes, points=2):
    places = np.random.default_rng(seed + 1).uniform(0, side(count), (routes, points, 2))
    return [[tuple(each) for each in errand] for errand in places.tolist()]


def map_and_cross(floor, count):
    finder = RouteFinder(floor)
    finder.find((-2.0, -2.0), (side(count) + 2, side(count) + 2))
    return finder


def measure(count, seed, routes):
    """The first route's seconds and bytes, and the median and the most of the later seconds."""
    floor, began, times = ground(count, seed), time.process_time(), []
    finder = map_and_cross(floor, count)
    first = time.process_time() - began
    for start, goal, *people in errands(count, seed, routes, 2 + PEOPLE):
        began = time.process_time()
        finder.find(start, goal, people)
        times.append(time.process_time() - began)
    tracemalloc.start()
    map_and_cross(floor, count)
    memory = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([first, memory, np.median(times), max(times)])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--counts", type=int, nargs="+", default=[30, 150, 500, 2500])
    parser.add_argument("--routes", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    map_and_cross(ground(30, 0), 30)  # loads the kernel
    rows = [measure(count, given.seed, given.routes) for count in given.counts]
    print("| Props | First route, ms | Its memory, MB | Later, median ms | Later, most ms |")
    for count, row in zip(given.counts, rows, strict=True):
        cells = zip(row * (1e3, 1e-6, 1e3, 1e3), row / rows[0], strict=True)
        print(
            f"| {count} (×{count / given.counts[0]:.0f}) |",
            *(f"{value:.1f} (×{ratio:.1f}) |" for value, ratio in cells),
        )


if __name__ == "__main__":
    main()
