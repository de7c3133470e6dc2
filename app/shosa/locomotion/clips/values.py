"""A table of what each frame of a graph is worth for each goal, found by value iteration.

Goals lie on a polar grid about the root. One more cell stands for having no goal but to halt.
"""

import math

import numpy as np

from shosa.locomotion.clips import pace
from shosa.locomotion.clips.database import LocomotionDatabase
from shosa.locomotion.clips.rows import RATE
from shosa.locomotion.clips.state import REST, SPAN, ClipTables
from shosa.locomotion.steps.state import norm, within
from shosa.motion.jit import Array, Record, jitable, kernel

RINGS, SPOKES = 18, 24
HALT = RINGS * SPOKES
CELLS = HALT + 1
FARTHEST = 8.0  # m; rings are closer together near the middle
SWEEPS, RUN_SWEEPS = 40, 12  # in all; and of those, over the frames that run
SHARES = 255  # in which a goal's place within its cell is stored

# Costs are in seconds.
STEP = SPAN / RATE
MISS_COST, SHORT_COST = 15.0, 30.0  # of stopping: for each m², and each m beyond a shuffle
AVERTED_COST = 1.2  # for each second and radian of facing away from the goal
RETREAT_COST = 3.0  # for each metre further from it; a radian counts as RADIAN metres
STRAIN_COST = 3.0  # for each second near a flight or a crouch, so that it walks where it can
HASTE_COST, HASTE = 4.0, 0.3  # for each m/s that a run is faster than allowed, by more than this
RADIAN = 1.0
NEAR = 0.5  # m, within which the goal's direction matters less and less
STILL_SPEED, FULL_SPEED = 0.1, 0.5  # m/s at which the steering correction sets in, and is whole

RADII = FARTHEST * (np.arange(RINGS) / (RINGS - 1)) ** 2
GOALS = np.outer(RADII + 1e-6, np.exp(1j * math.tau * np.arange(SPOKES) / SPOKES)).ravel()


@jitable
def _miss_cost(metres: float, shuffle: float) -> float:
    return MISS_COST * min(metres, shuffle) ** 2 + SHORT_COST * max(metres - shuffle, 0.0)


@jitable
def _locate(metres: float, bearing: float) -> tuple[int, float, float]:
    """The cell at or before a goal, and how far that is toward the next ring and the next spoke."""
    ring = min(math.sqrt(metres / FARTHEST), 0.99999) * (RINGS - 1)
    spoke = (bearing / math.tau + 2.0) * SPOKES
    return int(ring) * SPOKES + int(spoke) % SPOKES, ring - int(ring), spoke - int(spoke)


@jitable
def _between(values: Array, cell: int, outward: float, around: float) -> float:
    beside = cell + 1 if (cell + 1) % SPOKES else cell + 1 - SPOKES
    inner = values[cell] + around * (values[beside] - values[cell])
    outer = values[cell + SPOKES] + around * (values[beside + SPOKES] - values[cell + SPOKES])
    return float(inner + outward * (outer - inner))


@kernel
def _lay_out(moves: Array, turns: Array, steering: Array, steps: Array, costs: Array) -> None:
    """Find where each goal lies after each frame's SPAN, and what that costs."""
    for frame in range(len(moves)):
        for cell in range(HALT):
            before, after = GOALS[cell], GOALS[cell] - moves[frame]
            bearing = math.atan2(after.imag, after.real) - turns[frame]
            bearing -= math.tau * math.floor(bearing / math.tau + 0.5)
            bearing -= within(0.5 * bearing, -steering[frame], steering[frame])
            was = math.tau / SPOKES * min(cell % SPOKES, SPOKES - cell % SPOKES)
            heed = min(norm(after) / NEAR, 1.0) ** 2
            retreat = norm(after) - norm(before) + heed * RADIAN * (abs(bearing) - was)
            cost = STEP * (1.0 + heed * AVERTED_COST * abs(bearing))
            costs[frame, cell] = cost + RETREAT_COST * max(retreat, 0.0)
            index, outward, around = _locate(norm(after), bearing)
            shares = int(outward * SHARES + 0.5) << 8 | int(around * SHARES + 0.5)
            steps[frame, cell] = index << 16 | shares


@kernel
def _sweep(
    tables: ClipTables,
    frames: Array,
    steps: Array,
    costs: Array,
    misses: Array,
    best: Array,
    out: Array,
) -> None:
    """Update the values of these `frames`, in order."""
    for index in range(len(frames)):
        frame = frames[index]
        end = frame + SPAN
        for cell in range(CELLS):
            best[cell] = tables.stops[end] + misses[cell]
        for edge in range(tables.starts[end], tables.starts[end + 1]):
            onward, cost = out[tables.targets[edge]], tables.costs[edge]
            for cell in range(CELLS):
                best[cell] = min(best[cell], onward[cell] + cost)
        for cell in range(HALT):
            step = steps[frame, cell]
            outward, around = (step >> 8 & 255) * (1 / SHARES), (step & 255) * (1 / SHARES)
            out[frame, cell] = costs[frame, cell] + _between(best, step >> 16, outward, around)
        out[frame, HALT] = STEP + best[HALT]


def solve(tables: ClipTables, database: LocomotionDatabase) -> dict[str, Array]:
    """Return the `values` and the `run_values` for tables that have all else."""
    tuning, count, (moves, turns) = tables.tuning[0], len(database.rows), database.travel(SPAN)
    speeds = np.maximum(abs(moves), abs(turns)) / STEP
    steering = np.interp(speeds, (STILL_SPEED, FULL_SPEED), (0.0, tuning.correction * STEP))
    steps, costs = np.zeros((count, HALT), np.int32), np.zeros((count, HALT), np.float32)
    _lay_out(moves, turns, steering, steps, costs)
    misses = np.array([*(_miss_cost(abs(goal), tuning.shuffle) for goal in GOALS), 0], np.float32)
    guess = np.r_[10.0 + 3.0 * abs(GOALS) + 3.0 * abs(np.angle(GOALS)), 10.0]  # too high, to fall
    values, best = np.tile(guess.astype(np.float32), (count, 1)), np.zeros(CELLS, np.float32)
    # Backward through the clips, so that one sweep carries a value along a whole clip.
    frames = np.flatnonzero(np.isfinite(tables.stops[SPAN:]))[::-1].copy()

    def sweep(frames: Array, times: int, strain: Array) -> None:
        strained = costs + (STRAIN_COST * STEP * strain[:, None]).astype(np.float32)
        for _ in range(times):
            _sweep(tables, frames, steps, strained, misses, best, values)

    strain = database.strain(SPAN, runs=False)
    sweep(frames[database.usual[frames]], SWEEPS - RUN_SWEEPS, strain)
    sweep(frames, RUN_SWEEPS, strain)
    if database.run_cruise <= database.cruise:
        return {"values": values}
    walking = values.copy()  # a run starts from those, and changes them most in the clips that run
    strain, runs = (
        database.strain(SPAN, runs=True),
        np.isin(database.last, database.last[database.running]),
    )
    sweep(frames[runs[frames]], RUN_SWEEPS, strain)
    sweep(frames, 2, strain)
    return {"values": walking, "run_values": values}


@jitable
def choose_edge(tables: ClipTables, body: Record, player: Record, frame: int) -> int:
    """The frame to play from after this one, or REST."""
    metres, halting = norm(player.aim) / body.size, body.waypoints == 0
    cell, outward, around = _locate(metres, math.atan2(player.aim.imag, player.aim.real))
    chosen, least, node = REST, math.inf, len(tables.stops) if frame == REST else frame
    if frame != REST and (halting or metres < tables.tuning[0].shuffle):
        least = tables.stops[frame] + (0.0 if halting else _miss_cost(metres, math.inf))
    tuning = tables.tuning[0]
    runs, allowed = pace.runs(tuning, body), pace.clip_speed(tuning, body) + HASTE
    for edge in range(tables.starts[node], tables.starts[node + 1]):
        values = (tables.run_values if runs else tables.values)[tables.targets[edge]]
        value = values[HALT] if halting else _between(values, cell, outward, around)
        if runs:
            value += HASTE_COST * max(tables.run_speeds[tables.targets[edge]] - allowed, 0.0)
        if value + tables.costs[edge] < least:
            chosen, least = tables.targets[edge], value + tables.costs[edge]
    return chosen
