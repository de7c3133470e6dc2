"""Bakes each way of playing clips, from motion files and settings."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shosa.cache import Arrays, baked
from shosa.errors import BadValueError
from shosa.locomotion.clips import matching, values
from shosa.locomotion.clips import rows as row
from shosa.locomotion.clips.database import MARGIN, LocomotionDatabase, points_of
from shosa.locomotion.clips.graph import RULES, build_graph
from shosa.locomotion.clips.pace import JOG
from shosa.locomotion.clips.state import ARCADE, GRAPH, MATCHING, SPAN, ClipTables, tables_of
from shosa.locomotion.clips.synthetic import WALKS, synthetic_tracks
from shosa.locomotion.clips.walker import ClipWalker
from shosa.motion.ground import Ground
from shosa.motion.jit import Array

Settings = Mapping[str, float]

JUMP_COST = 0.03  # s, for a jump between the very same poses
USUAL_JUMP = 0.1  # m, of a jump that costs `jump_cost` more
BRAKING_COST, ALOFT_COST = 6.0, 1.0  # s of coming to rest: for each m/s, and from a pose in motion
ARCADE_BLEND = 0.2  # s
LOOPS = ((0, 4 * row.RATE), (len(WALKS), 2 * row.RATE))  # straight takes, and where they are steady
CONTACT_WEIGHT = 0.5


class ClipWay(NamedTuple):
    tables: ClipTables
    facts: Mapping[str, float | str]

    def walker(self, ground: Ground) -> ClipWalker:
        return ClipWalker(self.tables, ground)


def database_of(files: Sequence[Path], *, mirror: bool = True) -> LocomotionDatabase:
    if not files:
        return LocomotionDatabase(synthetic_tracks(), synthetic=True, mirror=mirror)
    from shosa.locomotion.clips.captured import captured_tracks  # the readers are slow to import

    return LocomotionDatabase(captured_tracks(files), synthetic=False, mirror=mirror)


def _tables(
    database: LocomotionDatabase, method: int, settings: Settings, more: Settings, **arrays: Array
) -> ClipTables:
    tuning = {name: settings[name] for name in ("blend", "shuffle", "jump_cost")}
    tuning |= {"correction": math.radians(settings["correction"]), "cruise": database.cruise}
    tuning |= {"jog_cruise": database.jog_cruise, "run_cruise": database.run_cruise}
    arrays["run_speeds"] = database.running_speeds(SPAN if method == GRAPH else 3 * SPAN)
    rows = np.concatenate([database.rows, row.standing()], dtype=np.float32)
    return tables_of(rows, {"method": method, **tuning, **more}, **arrays)


def graph_way(database: LocomotionDatabase, settings: Settings) -> ClipWay:
    """The plain graph, or the coarse one if the settings have `clusters`."""

    def bake() -> Arrays:
        most, clusters = int(settings["transitions"]), int(settings.get("clusters", 0))
        graph = build_graph(database, settings["threshold"], most, clusters)
        sources = np.repeat(np.arange(len(graph.starts) - 1), np.diff(graph.starts))
        jumps = sources != graph.targets
        costs = jumps * (JUMP_COST + settings["jump_cost"] * (graph.distances / USUAL_JUMP) ** 2)
        stops = np.where(database.still, 0.0, ALOFT_COST + BRAKING_COST * database.speed)
        arrays = {"starts": graph.starts, "targets": graph.targets, "costs": costs}
        arrays["stops"] = np.where(graph.live, stops, np.inf)
        tables = _tables(database, GRAPH, settings, {}, **arrays)
        counts = np.r_[jumps[: graph.starts[-2]].sum(), graph.removed]
        return arrays | values.solve(tables, database) | {"counts": counts}

    shaping = sorted(item for item in settings.items() if item[0] not in ("blend", "run"))
    arrays = dict(baked("graph", database.digest + repr(shaping).encode(), __name__, bake))
    (kept, *removed), live = arrays.pop("counts").tolist(), np.isfinite(arrays["stops"])
    facts = database.facts(live) | {"connected_frames": int(live.sum()), "transitions": kept}
    for rule, count in zip(RULES, removed, strict=True):
        facts[f"removed_by_{rule.replace(' ', '_')}"] = count
    return ClipWay(_tables(database, GRAPH, settings, {}, **arrays), facts)


def matching_way(database: LocomotionDatabase, settings: Settings) -> ClipWay:
    interval = int(settings["interval"])
    ends = np.flatnonzero(
        database.leaping | (database.frames == database.last)
    )  # it would hop to its goals
    room = ends[np.searchsorted(ends, database.frames)] - database.frames - MARGIN
    room[database.first] = 0
    if not (database.walking & (room > interval + matching.SAME_MOMENT)).any():
        raise BadValueError(f"these clips are too short to search every {interval} frames")
    moves, turns = np.stack([database.travel(frames) for frames in matching.AHEAD], axis=-1)
    path = np.stack([moves.real, moves.imag, np.cos(turns.real), np.sin(turns.real)], axis=-1)
    points, standing = points_of(database.rows), points_of(row.standing())
    motions, contacts = database.motions(points), row.feet_of(database.rows)[..., row.CONTACT]

    def scale(group: Array, weight: float) -> float:
        """One for a whole group, so that its axes keep their proportions."""
        return weight / max(math.sqrt(group[database.usual].var(axis=0).mean()), 1e-3)

    place, facing = (scale(path[..., k : k + 2], settings["path"]) for k in (0, 2))
    groups = (  # each with its value for the standing pose, and its scale
        (path, 0.0, np.array([place, place, facing, facing])),
        (points, standing, scale(points[:, 1:], settings["feet"])),
        (motions[:, 1:], 0.0, scale(motions[:, 1:], settings["velocities"])),
        (motions[:, 0], 0.0, scale(motions[:, 0], settings["velocities"])),
        (contacts, 1.0, scale(contacts, CONTACT_WEIGHT * settings["feet"])),
    )
    features, scales = [], []
    for group, at_rest, factor in groups:
        whole = np.concatenate([group, np.broadcast_to(at_rest, group[:1].shape)]) * factor
        features.append(whole.reshape(len(whole), -1))
        scales.append(np.broadcast_to(factor, group.shape[1:]).ravel())
    table = np.hstack(features).astype(np.float32)
    arrays = {"features": table, "scales": np.concatenate(scales), "room": room}
    arrays["boxes"] = matching.boxes_of(table[:-1])
    tables = _tables(database, MATCHING, settings, {"interval": interval}, **arrays)
    return ClipWay(tables, database.facts(room > 0) | {"features": table.shape[1]})


def _loop(steady: Array) -> tuple[Array, int, float]:
    """One stride on the spot from a left landing, with margins; its frames; and its speed."""
    cycle = steady[:, row.CYCLE]
    first = int(abs(cycle - math.ceil(cycle[MARGIN])).argmin())
    frames = int(abs(cycle[first:] - cycle[first] - 1).argmin())
    loop = steady[first - 1 : first + frames + 2 * MARGIN + 1].copy()
    speed = float(loop[:frames, row.AHEAD].mean())
    loop[:, : row.X] = 0.0
    return loop, frames, speed


def arcade_way(settings: Settings) -> ClipWay:
    """A stride each of the synthetic straight walk and run."""
    tracks, speed = synthetic_tracks(), settings["speed"]
    loops, frames, speeds = zip(*(_loop(tracks[take][at:]) for take, at in LOOPS), strict=True)
    tuning = {"method": ARCADE, "blend": ARCADE_BLEND, "cruise": speed, "run_cruise": speeds[1]}
    tuning |= {"correction": math.radians(settings["turn_rate"]), "loop_frames": frames}
    tuning["jog_cruise"] = speed + JOG * (speeds[1] - speed)
    tuning |= {"loop_starts": (1, len(loops[0]) + 1), "loop_speeds": speeds}
    stride_time = round(frames[0] / row.RATE * speeds[0] / speed, 3)
    facts: dict[str, float | str] = {"takes": "synthetic", "stride_time": stride_time}
    return ClipWay(tables_of(np.concatenate([*loops, row.standing()]), tuning), facts)
