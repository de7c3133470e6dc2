"""Puts a user's own controller through the same trials as the walkers."""

import importlib.util
import math
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from shosa.errors import BadValueError, FileError, unknown
from shosa.measures.goals import BODIES, FRAMES, Goals, plan_goals
from shosa.measures.rcc import RATE, TAUS
from shosa.measures.scores import Curve, Score, Trajectory, score_track

AS_GIVEN = "as given"  # the `facing` of a controller's and a log's results
MODULE = "shosa_controller"


class Controller(Protocol):
    """One character, which starts at rest at (0, 0) with heading 0, facing +Z."""

    def step(self, dt: float, goal: tuple[float, float]) -> tuple[float, float, float]:
        """Move toward the goal (x, z) for `dt` seconds, and return x, z and the heading."""


def controller_curve(
    controller: Callable[[], Controller],
    *,
    taus: Sequence[float] = TAUS,
    frames: int = FRAMES,
    seed: int = 0,
) -> Curve:
    """`controller` is a class, or anything else that makes a new one for each body."""
    return tuple(try_controller(controller, plan).point for plan in plan_goals(taus, frames, seed))


def try_controller(make: Callable[[], Controller], plan: Goals) -> Score:
    bodies = [make() for _ in range(BODIES)]
    path, goals = np.zeros((BODIES, plan.changes[-1] + 1, 3)), np.zeros((plan.count, BODIES, 2))
    for index, (first, last) in enumerate(zip(plan.changes, plan.changes[1:], strict=False)):
        goals[index] = plan.place(index, np.zeros(2), path[:, first, :2], path[:, first, 2])
        for body, own, (x, z) in zip(bodies, path, goals[index].tolist(), strict=True):
            steps = [_checked(body.step(1 / RATE, (x, z))) for _ in range(first, last)]
            own[first + 1 : last + 1] = steps
    headings, no_feet = np.unwrap(path[..., 2]), np.full(BODIES, math.nan)
    return score_track(
        Trajectory(path[..., :2], headings, headings, no_feet, goals), plan, AS_GIVEN
    )


def _checked(result: Sequence[float]) -> tuple[float, float, float]:
    try:
        x, z, heading = map(float, result)
        if math.isfinite(x + z + heading):
            return x, z, heading
    except (TypeError, ValueError):
        pass
    raise BadValueError(f"step must return a finite x, z and heading, not {result!r:.80}")


def try_file(source: str, plan: Goals) -> Score:
    """`source` is FILE.py:CLASS, or a file with one class that has `step`. The file is run."""
    file, _, name = source.rpartition(":")
    path, name = (Path(file), name) if file.endswith(".py") else (Path(source), "")
    if path.suffix != ".py" or not path.is_file():
        raise FileError(f"{path}: there is no such Python file; give FILE.py or FILE.py:CLASS")
    try:
        return try_controller(_class_in(path, name), plan)
    except (Exception, SystemExit) as error:  # whatever the user's code raises
        frames = traceback.extract_tb(error.__traceback__)
        lines = [each.lineno for each in frames if each.filename == str(path.absolute())]
        place = f", line {lines[-1]}" if lines else ""
        cause = error if isinstance(error, BadValueError) else f"{type(error).__name__}: {error}"
        raise FileError(f"{path}{place}: {cause}") from None


def _class_in(path: Path, name: str) -> Callable[[], Controller]:
    spec = importlib.util.spec_from_file_location(MODULE, path.absolute())
    assert spec and spec.loader  # its name ends in .py
    module = sys.modules[MODULE] = importlib.util.module_from_spec(spec)
    if (folder := str(path.absolute().parent)) not in sys.path:
        sys.path.append(folder)  # so that it can import its neighbours, as a script does
    spec.loader.exec_module(module)
    classes = {
        key: each
        for key, each in vars(module).items()
        if isinstance(each, type) and hasattr(each, "step") and (name or each.__module__ == MODULE)
    }
    if not name and len(classes) == 1:
        return next(iter(classes.values()))
    if name not in classes:
        raise BadValueError(unknown("class with a `step` method", name, classes))
    return classes[name]
