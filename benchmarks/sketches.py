"""How closely each walker follows seeded strokes, and what routing one costs.

python benchmarks/sketches.py [--strokes 40] [--seed 0] [--motions PATH ...]

A distance is from the drawn pelvis to the nearest point of the stroke as it was meant, without its
shaking, from the moment of the command until the arrival. The agent starts on the stroke's first
point, facing any way. Strokes that are redrawn, or that cross a wall, are reported apart.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import shapely

import shosa
from shosa.locomotion.kinds import WALKERS

RATE = 30
SPACING = 0.03  # m between a stroke's points
SHAKING = 0.03  # m, the standard deviation of each
WALL, DETOUR = (1.5, 0.35), 1.2  # m: its length and thickness, and how far from it a way round is


def wander(rng, metres, bend):
    """Its curvature drifts, with a standard deviation of `bend` rad/m."""
    along = np.arange(0, metres, SPACING)
    knots = np.arange(0, metres + 1)
    curvature = np.interp(along, knots, rng.normal(0, bend, len(knots)))
    return np.cumsum(np.exp(1j * np.cumsum(curvature) * SPACING)) * SPACING


def loops(rng):
    angles = np.linspace(0, 3 * np.pi * 2, 600)
    return rng.uniform(0.7, 1.5) * (0.45 * angles + np.exp(1j * angles * rng.choice((-1, 1))))


def eight(rng):
    angles = np.linspace(0, 2 * np.pi, 500)
    return rng.uniform(1.5, 3) * (np.sin(angles) + 0.5j * np.sin(2 * angles))


def zigzag(rng):
    headings = np.cumsum(rng.uniform(0.5, 2.3, 5) * (-1) ** np.arange(5))
    counts = (rng.uniform(1.2, 3, 5) / SPACING).astype(int)
    return np.cumsum(np.repeat(np.exp(1j * headings), counts)) * SPACING


SHAPES = {
    "gentle": lambda rng: wander(rng, rng.uniform(6, 16), 0.6),
    "winding": lambda rng: wander(rng, rng.uniform(6, 16), 1.6),
    "loops": loops,
    "eight": eight,
    "zigzag": zigzag,
}


def stroke(shape, rng):
    """As it was meant, and as it was drawn."""
    line = SHAPES[shape](rng)
    meant = np.column_stack([line.real, line.imag])
    return meant, meant + rng.normal(0, SHAKING, meant.shape)


def walk(stage, agent, most_seconds=200):
    """(frames, 2) the pelvis, until it arrives."""
    track = []
    while not any(event.kind == "arrived" for event in stage.step(1 / RATE)):
        track.append(agent.positions[0, ::2])
        if len(track) > most_seconds * RATE:
            raise TimeoutError("it never arrived")
    return np.array(track)


def follow(walker, shape, rng, motions=None):
    """The mean distance, the furthest that any of the stroke was from the walk, and the speed."""
    meant, drawn = stroke(shape, rng)
    stage = shosa.Stage()
    facing = rng.uniform(-np.pi, np.pi)
    agent = stage.add_agent("hana", at=meant[0], facing=facing, walker=walker, motions=motions)
    agent.follow(drawn)
    track, line = walk(stage, agent), shapely.LineString(meant)
    missed = shapely.distance(shapely.points(meant), shapely.LineString(track)).max()
    return (
        shapely.distance(shapely.points(track), line).mean(),
        missed,
        line.length * RATE / len(track),
    )


def redrawn(walker, rng, motions=None):
    """The mean distance to a stroke that replaces another in mid-walk, setting off any way."""
    stage = shosa.Stage()
    agent = stage.add_agent("hana", walker=walker, motions=motions)
    agent.follow(stroke("gentle", rng)[1])
    stage.step(rng.uniform(2, 3.5))
    angle = rng.uniform(-np.pi, np.pi)
    turn = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    meant, drawn = (each @ turn + agent.positions[0, ::2] for each in stroke("gentle", rng))
    agent.follow(drawn)
    return shapely.distance(shapely.points(walk(stage, agent)), shapely.LineString(meant)).mean()


def walled(walker, rng, motions=None):
    """With a hedge across its middle: the mean distance, over all and off the way round; and how
    near the pelvis came to the hedge."""
    meant, drawn = stroke("gentle", rng)
    middle = meant[len(meant) // 2]
    ahead = (meant[len(meant) // 2 + 1] - middle) / SPACING
    half = np.array([ahead[1], -ahead[0]]) * WALL[0] / 2
    wall = shapely.LineString([middle - half, middle + half]).buffer(WALL[1] / 2, cap_style="flat")
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder, "wall.toml")
        scene.write_text(
            f'format = 1\n[[prop]]\nkind = "hedge"\nat = {middle.tolist()}\n'
            f"facing = {np.degrees(np.arctan2(*ahead))}\nsize = [{WALL[0]}, 1, {WALL[1]}]\n"
        )
        stage = shosa.Stage(scene)
    facing = rng.uniform(-np.pi, np.pi)
    agent = stage.add_agent("hana", at=meant[0], facing=facing, walker=walker, motions=motions)
    agent.follow(drawn)
    track = shapely.points(walk(stage, agent))
    gaps, room = shapely.distance(track, shapely.LineString(meant)), shapely.distance(track, wall)
    return gaps.mean(), gaps[room > DETOUR].mean(), room.min()


def routing_cost(rng):
    """The longest step while following a short scribble across the maze, and a long one."""
    for corners in (4, 200):
        stage = shosa.Stage("maze")
        agent, spent = stage.add_agent("hana", at=stage.scene.cast[0].at), []
        agent.go_to(0, 0)  # which maps the maze
        agent.follow(rng.uniform(-6, 6, (corners, 2)))
        for _ in range(90 * RATE):
            began = time.process_time()
            stage.step(1 / RATE)
            spent.append(time.process_time() - began)
        worst = max(spent[1:])
        print(f"{corners} corners: the longest step takes {worst * 1e3:.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strokes", type=int, default=40, help="of each shape")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--motions", nargs="+")
    options = parser.parse_args()
    print("Mean and worst of the strokes' mean distances, m; the furthest miss, m; speed, m/s")
    for name, kind in WALKERS.items():
        if kind.plays_clips or not options.motions:
            rng, results = np.random.default_rng(options.seed), []
            for shape in SHAPES:
                results.append(
                    [follow(name, shape, rng, options.motions) for _ in range(options.strokes)]
                )
            means, missed, speeds = np.moveaxis(results, -1, 0)
            shapes = (
                f"{shape} {each.mean():.3f}" for shape, each in zip(SHAPES, means, strict=True)
            )
            figures = (
                f"{means.mean():.3f} {means.max():.3f}; {missed.max():.2f}; {speeds.mean():.2f}"
            )
            print(f"{name:13}{figures}  ", *shapes, flush=True)
            again = [redrawn(name, rng, options.motions) for _ in range(options.strokes)]
            walls = np.array([walled(name, rng, options.motions) for _ in range(options.strokes)])
            print(
                f"{'':13}redrawn {np.mean(again):.3f} {max(again):.3f}; across a wall "
                f"{walls[:, 0].mean():.3f}, off the way round {walls[:, 1].mean():.3f}, "
                f"nearest to it {walls[:, 2].min():.2f}"
            )
    routing_cost(np.random.default_rng(options.seed))


if __name__ == "__main__":
    main()
