"""Short recordings, and what was live while they were made."""

import numpy as np

import shosa

FPS = 10
SECONDS = 3.0
GOAL = (-1.5, 1.0)
REN_FRAMES = range(6, 26)  # in which he is on stage, whatever happens at the instants between


def record_demo(path):
    """Hana waves and is sent to two goals. Returns the joints of both, by name and frame."""
    live = {"hana": {}, "ren": {}}
    with shosa.Stage(scene="floor", record=path) as stage:
        hana = stage.add_agent("hana", at=(-0.6, 0))
        hana.play("wave")
        hana.go_to(0.0, -2.0)
        script = {
            11: lambda: stage.add_agent("ren", at=(1.2, 0)).play("bow"),
            31: lambda: hana.go_to(*GOAL),
            51: lambda: stage.remove_agent("ren"),
        }
        for half in range(round(2 * SECONDS * FPS) + 1):
            if half:
                stage.step(0.5 / FPS)
            if half in script:
                script[half]()
            for name, agent in stage.agents.items() if half % 2 == 0 else ():
                live[name][half // 2] = agent.positions
    return {name: np.array(list(poses.values())) for name, poses in live.items()}


def record_walk(path, seconds, start=(0, 0)):
    """Hana walks along +X, far out of the scene's first shot."""
    with shosa.Stage(record=path) as stage:
        stage.add_agent("hana", at=start, facing=np.pi / 2).go_to(200, 0)
        for _ in range(round(seconds * FPS)):
            stage.step(1 / FPS)
    return path
