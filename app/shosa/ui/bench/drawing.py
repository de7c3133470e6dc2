"""What drawing a crowd costs: before OpenGL is called, and in all."""

import time
from collections.abc import Iterator

import numpy as np

from shosa.measures.bench import CYCLE, SPACING, Workload
from shosa.ui import scene_changes
from shosa.ui.launch import Launch, open_window
from shosa.view import View
from shosa.view.secondary_motion import SecondaryMotion

AGENTS = 1000
FRAMES, FRAME = 8, 1 / 20  # in a turn, and s


def preparing(rounds: int) -> Iterator[str]:
    """Each frame's step and its preparation are timed in turn, by the processor's time."""
    work, middle = Workload(AGENTS), SPACING * np.sqrt(AGENTS) / 2
    shots = {
        "all in sight": ((middle, 0, middle), 0.7, 5 * middle),
        "from among them": ((middle, 1, 2 * middle - 2.5 * SPACING), 0.1, 9.0),
    }
    with View((1920, 1080), offscreen=True, quality="low") as view:
        for title, (target, pitch, distance) in shots.items():
            view.camera.look(target, yaw=0.0, pitch=pitch, distance=distance)
            cloth, stamps = SecondaryMotion(view.camera), []
            for frame in range((1 + rounds) * CYCLE):
                began = time.process_time()
                work.frame(frame)
                stepped = time.process_time()
                view.prepare(bodies := cloth.bodies(work.stage))
                stamps.append((stepped - began, time.process_time() - stepped))
            sums = np.reshape(stamps, (-1, CYCLE, 2))[1:].mean(axis=1)
            step, own, ratio = np.median([*sums.T, sums[:, 1] / sums[:, 0]], axis=1)
            yield (
                f"Preparing to draw {AGENTS}, {title}, {len(bodies.extras)} with cloth: "
                f"{own * 1e3:.2f} ms, or {ratio:.2f} of their step's {step * 1e3:.2f} ms."
            )


def crowd(rounds: int) -> Iterator[str]:
    seconds = np.zeros((rounds, 2))
    with open_window(Launch(offscreen=True, quality="low", kiosk=True)) as window:
        assert window
        for turn, side in np.ndindex(seconds.shape):
            scene_changes.open_scene(window.session, ("room", "crowd")[side])
            for _ in range(2):  # the first makes the models
                began = time.process_time()
                for _ in range(FRAMES):
                    window.frame(FRAME)
                seconds[turn, side] = (time.process_time() - began) / FRAMES
    own, ratio = np.median([seconds[:, 1], seconds[:, 1] / seconds[:, 0]], axis=1)
    yield f"A frame of the crowd of 200: {own * 1e3:.0f} ms, or {ratio:.2f} of the room's."
