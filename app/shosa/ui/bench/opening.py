"""How long the window takes to open two seconds from late in a run."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from shosa.stage.stage import Stage
from shosa.ui.launch import Launch, open_window

MINUTES = 3, 30
KEPT, FRAME = 2.0, 1 / 30  # s


def record(path: Path, minutes: int) -> None:
    """Two agents, with a gesture or a walk each second, and an adverb set four times in it."""
    luck = np.random.default_rng(0)
    with Stage.bare(Stage("room").scene, 0) as stage:
        journal = stage.keep_journal()
        agents = [stage.add_agent("hana", at=(-1, 0)), stage.add_agent("ren", at=(1, 0))]
        for second in range(60 * minutes):
            agent = agents[second // 2 % 2]
            if second % 2:
                agent.go_to(*luck.uniform(-2, 2, 2))
            else:
                agent.play(stage.gestures[luck.integers(len(stage.gestures))])
            for _ in range(4):
                agent.set_adverbs(mood=np.sin(stage.time))
                stage.step(0.25)
        journal.start(path, overwrite=False)
        stage.step(KEPT)


def opening(rounds: int) -> Iterator[str]:
    seconds = np.zeros((rounds, len(MINUTES), 3))
    with (
        tempfile.TemporaryDirectory() as folder,
        open_window(Launch(offscreen=True, quality="low", kiosk=True)) as window,
    ):
        assert window
        paths = [Path(folder, f"{minutes}.shosa") for minutes in MINUTES]
        for path, minutes in zip(paths, MINUTES, strict=True):
            record(path, minutes)
        window.frame(0.0)
        for turn, side in np.ndindex(rounds, len(paths)):
            began, own = time.perf_counter(), time.thread_time()
            window.session.replay(paths[side])
            window.frame(0.0)
            window.frame(FRAME)  # the first that has moved
            window.view.screenshot()  # which waits until it has been drawn
            shown, own = time.perf_counter(), time.thread_time() - own
            while window.session.preview:
                time.sleep(FRAME)
                window.frame(FRAME)
            seconds[turn, side] = own, shown - began, time.perf_counter() - began
    (_, (own, first, whole)), ratio = (
        np.median(seconds, axis=0),
        seconds[:, 1, 0] / seconds[:, 0, 0],
    )
    yield (
        f"Opening {KEPT:g} s from {MINUTES[1]} minutes into a run: {first:.2f} s until it "
        f"plays, and {whole:.1f} s until it can be edited.\nThe first takes {own:.2f} s of the "
        f"window's thread, or {np.median(ratio):.2f} of that from {MINUTES[0]} minutes."
    )
