"""Runs an experiment's trials on all cores.

Each τ of each subject is one job, whatever the number of cores, so the figures do not depend on it.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field, replace
from typing import Any

from shosa.errors import BadValueError, ShosaError
from shosa.locomotion.spec import prepare
from shosa.measures import rcc
from shosa.measures.controllers import try_file
from shosa.measures.gesture_trials import try_gestures
from shosa.measures.goals import Goals, plan_goals
from shosa.measures.lab.request import USUAL_TAUS, Request
from shosa.measures.lab.subjects import Subject, subjects_of
from shosa.measures.logs import score_agents
from shosa.measures.scores import Score
from shosa.measures.trials import Trials
from shosa.vocabulary import choice
from shosa.workers import CONTEXT, cores

PATIENCE = 0.1  # s between reports

Facts = Mapping[str, float | str]
Report = Callable[[str, float], None]  # what is being done, and the share; it may raise to cancel


@dataclass(eq=False)
class Result:
    name: str
    scores: list[Score] = field(default_factory=list)  # none if it could not be built
    facts: Facts = field(default_factory=dict)
    warning: str = ""
    subject: Subject | None = None  # a log has none


@dataclass(eq=False)
class Outcome:
    request: Request
    plans: list[Goals]
    results: list[Result]


def run(request: Request, report: Report, jobs: int | None = None) -> Outcome:
    experiment = choice("experiment", request.experiment, USUAL_TAUS)
    settings = {name.lower(): value for name, value in request.settings.items()}
    words = {key: getattr(request, key).lower() for key in ("facing", "side", "sweep")}
    request = replace(request, experiment=experiment, settings=settings, **words)
    rcc.facing_window(request.facing, 1.0)
    side = request.side if request.experiment == "sides" else None
    taus = sorted(request.taus or USUAL_TAUS[request.experiment])
    if side and len(taus) > 1:
        raise BadValueError("the sides experiment takes one τ")
    plans, subjects = plan_goals(taus, request.frames, request.seed, side), subjects_of(request)
    logs = []
    for path in request.logs:
        report(f"Reading {path.name}", 0.0)
        for log in score_agents(path, request.log_format):
            logs.append(Result(log.name, log.scores, {"log": path.name}, log.note))
    results = [Result(subject.name, subject=subject) for subject in subjects]
    if subjects:
        with _pool(min(jobs or cores(), len(subjects) * len(plans))) as pool:
            _try_all(pool, results, plans, request, report)
    _name_apart(results + logs)
    return Outcome(request, plans, results + logs)


def _try_all(
    pool: ProcessPoolExecutor,
    results: list[Result],
    plans: list[Goals],
    request: Request,
    report: Report,
) -> None:
    """A subject's trials start once it is built. The first is built alone, to fill the cache."""
    unbuilt, done, total = list(results), 0, len(results) * (len(plans) + 1)
    running: dict[Future[Any], tuple[Result, Goals | None]] = {}

    def build_next() -> None:
        result = unbuilt.pop(0)
        assert result.subject
        running[pool.submit(_build, result.subject, plans[0])] = result, None

    build_next()
    while running:
        result, plan = next(iter(running.values()))
        report(f"{'Trying' if plan else 'Building'} {result.name}", done / total)
        for future in wait(running, PATIENCE, FIRST_COMPLETED).done:
            (result, plan), done = running.pop(future), done + 1
            assert result.subject
            if plan:
                result.scores = sorted([*result.scores, future.result()], key=lambda s: s.point.tau)
                continue
            try:
                result.facts = future.result()
                result.warning = str(result.facts.get("warning", ""))
            except ShosaError as error:  # too few clips or transitions is a finding
                if request.experiment not in ("sweep", "drop"):
                    raise
                result.warning, done = str(error), done + len(plans)
            if unbuilt:
                build_next()
            for each in plans if result.facts else ():
                running[pool.submit(_try, result.subject, each, request.facing)] = result, each
    if not any(result.scores for result in results):
        raise ShosaError(results[0].warning)


def _build(subject: Subject, plan: Goals) -> Facts:
    """Bake and compile it, by the shortest of trials."""
    _try(subject, replace(plan, tau=2 / rcc.RATE, count=1), "pelvis")
    if not subject.choice:
        return {"kind": "controller" if subject.controller else "transition"}
    facts: dict[str, float | str] = {
        "walker": subject.choice.walker,
        **dict(subject.choice.settings),
    }
    return facts | dict(prepare(subject.choice).facts)


def _try(subject: Subject, plan: Goals, facing: str) -> Score:
    if subject.choice:
        return Trials(subject.choice, [plan], facing).scores()[0]
    if subject.controller:
        return try_file(subject.controller, plan)
    return try_gestures(subject.transition, plan)


def _name_apart(results: list[Result]) -> None:
    seen: set[str] = set()
    for result in results:
        name, count = result.name, 1
        while result.name in seen:
            count += 1
            result.name = f"{name} ({count})"
        seen.add(result.name)


@contextlib.contextmanager
def _pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(workers, CONTEXT)
    try:
        yield pool
    except BaseException as error:
        for process in list(pool._processes.values()):  # it has no public way before Python 3.14
            process.terminate()
        if isinstance(error, BrokenProcessPool):
            raise ShosaError("a trial's process was ended, perhaps for want of memory") from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)
