"""Reads a verb file, says what is wrong with a faulty one, and has a sound one baked."""

import re
from pathlib import Path

import numpy as np
from msgspec.structs import asdict

from shosa import cache
from shosa.errors import unknown
from shosa.formats.toml_file import Keys, Source, read_toml
from shosa.motion import channels
from shosa.motion.gait import Gait
from shosa.motion.jit import Array
from shosa.verbs import weights
from shosa.verbs.key_poses import body_file
from shosa.verbs.schema import MOST_SECONDS, Change, Example, GaitTable, Stretch, VerbFile
from shosa.verbs.verb import PHASES, READY, STROKE, Verb

MOST_NAME = 64
NEAREST_EXAMPLES = 0.02  # in adverb space
_AXIS_NAME = re.compile(r"[^\W\d][\w-]{0,31}")


def read_verb(path: Path) -> Verb:
    document = read_toml(path, VerbFile)
    file, source = document.value, document.source
    name = path.stem if file.name is None else file.name
    if not (0 < len(name) <= MOST_NAME and name.isprintable()):
        raise source.error(("name",), f"a name has 1 to {MOST_NAME} printable characters")
    _check_poses(file, source)
    marks = _marks(file, source)
    examples = [Example(at={}), *file.example]
    axes, points, space = _adverb_space(examples, source)

    def bake() -> cache.Arrays:
        from shosa.verbs.bake import bake  # its imports are slow, and a warm start needs none

        return bake(file, examples, marks)

    inputs = (source.text + body_file().source.text).encode()
    baked = cache.baked("verb", inputs, __name__, bake)
    verb = Verb(
        name=name,
        about=file.about,
        shortcut=file.shortcut.upper(),
        kind=file.kind,
        parts=tuple(dict.fromkeys(file.parts)),
        repeats=file.hold == "repeat",
        axes=axes,
        points=points,
        space=space,
        marks=marks,
        entry=float(marks[READY] + file.entry * (marks[STROKE] - marks[READY])),
        poses=baked["poses"],
        log_rates=baked["log_rates"],
        gaits=np.array([_gait(file.gait, example.gait) for example in examples]),
    )
    return verb.mirrored() if file.mirror else verb


def _check_poses(file: VerbFile, source: Source) -> None:
    gesture = file.kind == "gesture"
    if gesture and not file.parts:
        cause = f"a gesture needs `parts`, a list of what it owns: {', '.join(channels.PARTS)}"
        raise source.error(("parts",), cause)
    known = ["rest"]
    for name, pose in file.pose.items():
        if name == "rest":
            raise source.error(("pose", name), "`rest` is built in; choose another name")
        if pose.like and pose.mirror:
            raise source.error(("pose", name, "mirror"), "give `like` or `mirror`, not both")
        for key in ("like", "mirror"):
            if (base := getattr(pose, key)) is not None and base not in known:
                raise source.error(("pose", name, key), unknown("earlier pose", base, known))
        _check_arms(pose, ("pose", name), source)
        known.append(name)
    for index, step in enumerate(file.keys):
        if step.pose not in known:
            raise source.error(("keys", index, "pose"), unknown("pose", step.pose, known))
    for index, example in enumerate(file.example):
        for name, change in example.pose.items():
            place: Keys = ("example", index, "pose", name)
            if name not in file.pose:
                raise source.error(place, unknown("pose", name, file.pose))
            _check_arms(change, place, source)
        if not gesture and isinstance(example.stretch, Stretch):
            cause = "only a gesture has phases; give one number"
            raise source.error(("example", index, "stretch"), cause)


def _check_arms(pose: Change, place: Keys, source: Source) -> None:
    shapes = body_file().value.hand
    for side in ("left", "right", "both"):
        if arm := getattr(pose, side):
            if arm.hand is not None and arm.hand not in shapes:
                raise source.error((*place, side, "hand"), unknown("hand shape", arm.hand, shapes))
            for key in ("palm", "fingers"):
                if isinstance(way := getattr(arm, key), tuple) and np.linalg.norm(way) < 1e-6:
                    raise source.error((*place, side, key), "a direction cannot be all zeros")


def _marks(file: VerbFile, source: Source) -> Array:
    """The canonical time of each phase."""
    times = np.cumsum([key.seconds for key in file.keys])
    if times[-1] > MOST_SECONDS:
        raise source.error(("keys",), f"they last {times[-1]:g} s; the limit is {MOST_SECONDS:g} s")
    if file.kind != "gesture":
        return np.linspace(0, times[-1], len(PHASES))
    marked = [(key.phase, time) for key, time in zip(file.keys, times, strict=True) if key.phase]
    if tuple(phase for phase, _ in marked) not in (PHASES[1:4], PHASES[1:5]):
        cause = "mark one key each with the phases ready, stroke, hold and (if you like) relax"
        raise source.error(("keys",), f"{cause}, in that order")
    if file.keys[-1].pose != "rest" or file.keys[-1].phase:
        cause = 'a gesture ends on a key with pose = "rest" and no phase'
        raise source.error(("keys", len(file.keys) - 1), cause)
    marks = [0.0, *(time for _, time in marked)]
    if len(marked) == 3:
        marks.append((marks[-1] + times[-1]) / 2)
    return np.array([*marks, times[-1]])


def _adverb_space(examples: list[Example], source: Source) -> tuple[tuple[str, ...], Array, Array]:
    axes = tuple(dict.fromkeys(axis for each in examples for axis, at in each.at.items() if at))
    points = np.array([[each.at.get(axis, 0.0) for axis in axes] for each in examples])
    for index, example in enumerate(examples[1:]):
        place = ("example", index, "at")
        for axis in example.at:
            if not _AXIS_NAME.fullmatch(axis):
                raise source.error(place, f"{axis!r:.60} cannot name an adverb; use one short word")
        near = np.linalg.norm(points[: index + 1] - points[index + 1], axis=1) < NEAREST_EXAMPLES
        if near.any():
            other = f"example {near.argmax()}" if near.argmax() else "the neutral example"
            raise source.error(place, f"{other} is at this point already; move one of them")
    if len(axes) > weights.MOST_VERB_AXES:
        raise source.error((), f"{len(axes)} adverbs; the limit is {weights.MOST_VERB_AXES}")
    try:
        return axes, points, weights.solve(points)
    except np.linalg.LinAlgError:
        raise source.error((), "the examples cannot be blended; space them more evenly") from None


def _gait(*tables: GaitTable) -> Gait:
    return Gait(**{k: v for table in tables for k, v in asdict(table).items() if v is not None})
