"""Fills the cache on a first start, in other processes, so that the window can show progress."""

import contextlib
import gc
import os
from collections.abc import Callable, Generator
from pathlib import Path
from typing import NamedTuple

from shosa.cache import code_digest, note_use
from shosa.paths import cache_folder
from shosa.workers import CONTEXT, cores


def _gestures() -> None:
    from shosa.anim.base_pose import BASE_POSE
    from shosa.motion.jit import records
    from shosa.verbs.layer import NO_TARGET, GestureLayer
    from shosa.verbs.library import built_in
    from shosa.verbs.pacing import Manner

    gesture_layer = GestureLayer(built_in())
    gesture_layer.library.gait({})
    gesture_layer.make_room(1)
    gesture_layer.play(0, 0, 0, False, NO_TARGET, Manner(), 0.0)  # to a row that nobody has
    gesture_layer.play_of(0, 0)
    gesture_layer.underlay(0.0, slice(0, 0), records(0, BASE_POSE))


def _walking() -> None:
    from shosa.anim.base_pose import BASE_POSE
    from shosa.locomotion.steps.walker import StepsWalker
    from shosa.motion.gait import Gait
    from shosa.motion.ground import Ground
    from shosa.motion.jit import records
    from shosa.motion.skeleton import REFERENCE

    walker = StepsWalker(Ground())
    walker.add(0, REFERENCE, (0.0, 0.0), 0.0, Gait())
    walker.go_to(0, 1.0, 1.0)
    walker.advance(0.1, records(1, BASE_POSE))


def _posing() -> None:
    import numpy as np

    from shosa.anim.base_pose import BASE_POSE
    from shosa.ik import gaze, posing
    from shosa.ik.build import BUILD
    from shosa.motion.jit import records

    rows = np.zeros((0, 0))
    posing.posed(records(0, BUILD), records(0, BASE_POSE), rows, np.zeros(0))
    gaze.turn_gazes(records(0, gaze.GAZE), records(0, BASE_POSE), (0.0, 0.0, 0.0), 0.0, 0, 0, rows)


def _layers() -> None:
    import numpy as np

    from shosa.anim import additive, footing, transition
    from shosa.anim.base_pose import BASE_POSE
    from shosa.motion.face_weights import write_faces
    from shosa.motion.jit import records
    from shosa.verbs import rests

    rows = np.zeros((0, 0))
    transition.apply(records(0, transition.TRANSITION), 0.0, np.zeros(6), rows)
    additive.add_tracks(records(0, additive.TRACK), rows, 0.0, 0, 0, rows, rows)
    write_faces(rows, rows, rows)
    footing.apply(records(0, footing.FOOTING), 0.0, records(0, BASE_POSE))
    rests.lay(records(0, rests.REST), *rests.paths(), 0.0, rows)


def _characters() -> None:
    from shosa.figures.characters import CHARACTERS
    from shosa.view.buffers import compile_kernels
    from shosa.view.detail import stiff

    compile_kernels()
    for character in CHARACTERS.values():
        stiff(character.load_skin())  # which compiles the springs


def _room() -> None:
    from shosa.scenes.files import load_scene
    from shosa.view.scene_models import scene_models

    scene_models(load_scene("room"))


class Task(NamedTuple):
    title: str
    work: Callable[[], None]


TASKS = (
    Task("Baking the gestures", _gestures),
    Task("Compiling the walker", _walking),
    Task("Compiling the body", _posing),
    Task("Compiling speech", _layers),
    Task("Modelling Hana and Ren", _characters),
    Task("Painting the room", _room),
)


def _marker(digest: str) -> Path:
    return cache_folder() / "warm" / digest


def is_marked(digest: str) -> bool:
    """Whether the work of the code with this digest has been done. Asking keeps the mark fresh."""
    note_use(_marker(digest))
    return os.path.exists(_marker(digest))  # noqa: PTH110, for a Path raises if it may not look


def mark(digest: str) -> None:
    with contextlib.suppress(OSError):
        _marker(digest).touch()


def is_warm() -> bool:
    return is_marked(code_digest(__name__))


def can_be_kept() -> bool:
    """Whether the cache can be written, without which other processes are no use."""
    try:
        for name in ("bakes", "kernels", "warm"):
            (folder := cache_folder() / name).mkdir(parents=True, exist_ok=True)
            # Not `tempfile`, which on Windows retries for ever in a protected folder.
            (probe := folder / f".probe-{os.getpid()}").write_bytes(b"")
            probe.unlink()
    except OSError:
        return False
    return True


def run(patience: float) -> Generator[list[bool], None, None]:
    """Yield which tasks are done, about every `patience` seconds. Closing it ends the work.

    A task that fails is not reported: the window's own process will meet the same error.
    """
    with CONTEXT.Pool(min(cores(), len(TASKS)), gc.disable) as pool:
        jobs = [pool.apply_async(task.work) for task in TASKS]
        while waiting := [job for job in jobs if not job.ready()]:
            yield [job.ready() for job in jobs]
            waiting[0].wait(patience)
    mark(code_digest(__name__))
