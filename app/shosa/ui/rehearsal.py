"""Uses once each ability that the first frame does not need, so that its kernels are cached."""

import contextlib
import gc
import importlib
import os
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from shosa.cache import code_digest
from shosa.formats.bvh_writer import write_bvh
from shosa.locomotion.steps.walker import compile_for_strides
from shosa.motion.skeleton import HIPS, REFERENCE
from shosa.stage.agent import Agent
from shosa.stage.stage import Stage
from shosa.ui.cache_pruning import prune
from shosa.ui.warmup import is_marked, mark
from shosa.workers import CONTEXT

LOWEST_PRIORITY = 19
PANELS = "direct.panel gesture_editor.editor maker.panel editor lab.panel flow.panel debug.race"


@contextlib.contextmanager
def behind() -> Iterator[None]:
    """Rehearse in another process, unless that was done before. Leaving ends it."""
    threading.Thread(target=prune, daemon=True).start()
    if is_marked(code_digest(__name__)):
        yield
        return
    process = CONTEXT.Process(target=_quietly, daemon=True)
    process.start()
    try:
        yield
    finally:
        process.terminate()


def import_panels() -> None:
    """Those that a start leaves out, since their imports are slow."""
    for name in PANELS.split():
        importlib.import_module(f"shosa.ui.{name}")


def _quietly() -> None:
    if hasattr(os, "nice"):
        os.nice(LOWEST_PRIORITY)
    with contextlib.suppress(Exception):  # a first use will meet the same error
        rehearse()


def rehearse() -> None:
    """The quickest and likeliest first."""
    with _agent("room") as agent:
        agent.go_to(2, -2)
        agent.say("Hello there.")
    with _agent("room") as agent:
        agent.assume("kneel")
    with _agent("room") as agent:
        agent.set_adverbs(flow=1.0)
        agent.play("wave")
    with _agent("room") as agent:
        agent.reach("right", (0.0, 1.2, 0.4))
    with tempfile.TemporaryDirectory() as folder, Stage() as stage:
        agent = stage.add_agent("hana")
        agent.play(stage.load_clip(standing_clip(Path(folder), agent)))
        stage.step(1.0)
    with _agent("workshop") as agent:
        agent.demonstrate("hammer")
    compile_for_strides()
    with _agent("terrain") as agent:
        agent.go_to(1, 1)
    with _agent("floor") as agent:
        agent.set_walker("matching")
        agent.go_to(1, 1)
    with _agent("floor") as agent:
        agent.offer_choices()
    mark(code_digest(__name__))


@contextlib.contextmanager
def _agent(scene: str) -> Iterator[Agent]:
    with Stage(scene) as stage:
        yield stage.add_agent("hana")
        for _ in range(4):
            stage.step(0.5)
    gc.collect()


def standing_clip(folder: Path, agent: Agent) -> Path:
    """A second of its present pose, as a BVH file."""
    hips, rotations = (np.array([each] * 30) for each in (agent.positions[HIPS], agent.rotations))
    with (path := folder / "standing.bvh").open("wb") as file:
        write_bvh(file, REFERENCE, hips, rotations, 1 / 30)
    return path
