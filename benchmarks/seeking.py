"""Records ten busy minutes, and times opening and seeking beside the time that they took to run."""

import tempfile
import time
from pathlib import Path

import numpy as np

import shosa

SECONDS, RATE, SEEKS = 600, 60, 200


def record(path: Path | None) -> float:
    """Two agents, with a gesture or a walk each second and a slider dragged half of the time."""
    rng, began = np.random.default_rng(0), time.perf_counter()
    with shosa.Stage("room", record=path) as stage:
        agents = [stage.add_agent("hana", at=(-1, 0)), stage.add_agent("ren", at=(1, 0))]
        for frame in range(SECONDS * RATE):
            second, agent = frame // RATE, agents[frame // (2 * RATE) % 2]
            if frame % RATE == 0 and second % 2:
                agent.go_to(*rng.uniform(-3, 3, 2))
            elif frame % RATE == 0:
                agent.play(rng.choice(stage.gestures))
            if second % 2:
                agent.set_adverbs(mood=np.sin(stage.time))
            stage.step(1 / RATE)
    return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.shosa")
        shosa.Stage().add_agent("hana").play("wave")  # the kernels load here, and are not timed
        plain, recorded = record(None), record(path)
        print(f"running: {plain:.1f} s; recording takes {recorded / plain:.2f} times as long")
        print(f"file: {path.stat().st_size / 1e6:.1f} MB")
        began = time.perf_counter()
        recording = shosa.open_recording(path)
        opening = time.perf_counter() - began
        print(
            f"opening: {opening:.1f} s, {opening / plain:.2f} of running; exact: {recording.exact}"
        )
    seeks = []
    for place in np.random.default_rng(1).uniform(0, recording.duration, SEEKS):
        began = time.perf_counter()
        recording.seek(place)
        seeks.append(time.perf_counter() - began)
    print(
        f"seeking: {1000 * np.median(seeks):.0f} ms, and {1000 * max(seeks):.0f} ms at worst, "
        f"which is 1/{plain / max(seeks):.0f} of running"
    )


if __name__ == "__main__":
    main()
