"""Runs the real window, and for each line on its input prints its state a few frames later."""

import json
import select
import sys

from shosa.ui import widgets
from shosa.ui.launch import Launch, open_window

SETTLING_FRAMES = 4


def state(window, points):
    session = window.session
    return {
        "size": window.view.camera.size,
        "places": widgets.places,
        "pixels": [window.view.camera.project(point).tolist() for point in points],
        "playing": [each.verb.name for each in session.probe.performances],
        "goal": session.probe.goal,
        "path": session.probe.path.tolist(),
        "adverbs": session.agent.adverbs,
        "time": session.stage.time,
        "positions": session.agent.positions.tolist(),
        "saying": [each.text for each in session.stage.probe.speeches.values()],
        "script": window.menu.scripts.editor and window.menu.scripts.editor.text,
        "saved": session.notice and str(session.notice.recording),
    }


def main():
    with open_window(Launch()) as window:
        frames = window.frames()
        for _ in frames:
            if select.select([sys.stdin], [], [], 0)[0]:
                if not (line := sys.stdin.readline()):
                    break
                for _ in range(SETTLING_FRAMES):
                    next(frames)
                print(json.dumps(state(window, json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
