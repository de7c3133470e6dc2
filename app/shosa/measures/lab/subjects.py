"""Turns a request into the things that are to be tried."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shosa.anim.splice import TRANSITIONS
from shosa.errors import BadValueError, unknown
from shosa.locomotion.kinds import WALKERS, Parameter
from shosa.locomotion.spec import WalkerSpec, choose, clip_files, is_named, motion_paths
from shosa.measures.lab.request import MOST_SUBJECTS, Request, numbers, pairs, words

SWEEP_VALUES = 6


class Subject(NamedTuple):
    """One of a walker, a controller's file and a kind of transition."""

    name: str
    choice: WalkerSpec | None = None
    controller: str = ""
    transition: str = ""
    dropped: int = 0  # clips


def subjects_of(request: Request) -> list[Subject]:
    makers = {"gaits": _gaits, "sweep": _sweep, "drop": _drop, "gestures": _transitions}
    make = makers.get(request.experiment)
    if make and (request.controllers or request.logs):
        raise BadValueError(f"the {request.experiment} experiment takes no log or controller")
    if request.experiment == "sides" and request.logs:
        raise BadValueError("a log has its own goals, so they cannot be put on one side")
    subjects = (make or _compare)(request)
    if len(subjects) + len(request.logs) > MOST_SUBJECTS:
        raise BadValueError(f"an experiment compares at most {MOST_SUBJECTS} things")
    return subjects


def _motions(request: Request) -> tuple[str, ...]:
    motions = motion_paths(request.motions)
    if not request.only:
        return motions
    files = [str(path) for path in clip_files(motions) if is_named(path.stem, request.only)]
    if not files:
        raise BadValueError(f"no clip of the motions is named like {', '.join(request.only)}")
    return tuple(files)


def _compare(request: Request) -> list[Subject]:
    others = request.logs or request.controllers
    names = list(dict.fromkeys(request.walkers or ([] if others else WALKERS)))
    motions = _motions(request)
    parameters = [WALKERS[choose(name).walker].parameters for name in names]
    known = dict.fromkeys(key for each in parameters for key in each)
    for key in request.settings.keys() - known:
        raise BadValueError(unknown("parameter", key, known))
    subjects = [
        Subject(
            name, choose(name, motions, {k: v for k, v in request.settings.items() if k in own})
        )
        for name, own in zip(names, parameters, strict=True)
    ]
    for source in request.controllers:
        name = source.rpartition(".py:")[2] if ".py:" in source else Path(source).stem
        subjects.append(Subject(name, controller=source))
    return subjects


def _gaits(request: Request) -> list[Subject]:
    """Each walker walking, and then running."""
    runs = {"walking": 0.0, "running": request.settings.get("run", 1.0)}
    each = (
        _compare(replace(request, settings={**request.settings, "run": r})) for r in runs.values()
    )
    return [
        subject._replace(name=f"{subject.name} {gait}")
        for pair in zip(*each, strict=True)
        for subject, gait in zip(pair, runs, strict=True)
    ]


def _the_walker(request: Request) -> str:
    if len(set(request.walkers)) > 1:
        raise BadValueError(f"the {request.experiment} experiment is of one walker at a time")
    return choose(request.walkers[0] if request.walkers else "graph").walker


def usual_values(parameter: Parameter) -> tuple[float, ...]:
    evenly = np.linspace(parameter.least, parameter.most, SWEEP_VALUES).tolist()
    whole = isinstance(parameter.usual, int)
    return parameter.tried or tuple(round(v) if whole else float(f"{v:.3g}") for v in evenly)


def _sweep(request: Request) -> list[Subject]:
    walker, motions = _the_walker(request), _motions(request)
    name, _, text = (part.strip() for part in request.sweep.partition("="))
    if name not in (parameters := WALKERS[walker].parameters):
        raise BadValueError(unknown(f"parameter of {walker}", name, parameters))
    values = sorted(set(numbers(name, text) or usual_values(parameters[name])))
    return [
        Subject(f"{name}={value:g}", choose(walker, motions, {**request.settings, name: value}))
        for value in values
    ]


def _drop(request: Request) -> list[Subject]:
    walker, motions = _the_walker(request), _motions(request)
    for needed, what in (
        (WALKERS[walker].plays_clips, "a walker that plays clips"),
        (motions, "motions of your own, or a fetched set"),
        (request.drops, "a group of clips, such as turns=left,right"),
    ):
        if not needed:
            raise BadValueError(f"dropping needs {what}")
    files = clip_files(motions)
    subjects = [Subject("all clips", choose(walker, motions, request.settings))]
    groups = [text if "=" in text else f"{text}={text}" for text in request.drops]
    for name, text in pairs("a group", groups, "turns=*left*,*right*").items():
        for pattern in words(text):
            if not any(is_named(file.stem, [pattern]) for file in files):
                like = ", ".join(file.stem for file in files[:4])
                raise BadValueError(f"no clip is named like {pattern!r:.60}; they begin {like}")
        choice = choose(walker, motions, request.settings, words(text))
        dropped = sum(is_named(file.stem, choice.without) for file in files)
        subjects.append(Subject(f"without {name}", choice, dropped=dropped))
    return subjects


def _transitions(request: Request) -> list[Subject]:
    if request.walkers or request.motions or request.settings:
        raise BadValueError("the gestures experiment takes no walker, motions or settings")
    return [Subject(name, transition=name) for name in TRANSITIONS]
