"""An hour of use in an offscreen window, to see whether memory stays flat.

python benchmarks/soak.py [--minutes N]

With trails, and at times the overlay, five agents walk, run, gesture, speak, reach, fetch things,
come and go. The first half is spent in one room, so that its journal fills; in the second the scene
changes every 20 s. The sizes are taken every five minutes, in the room, after a collection.
"""

import argparse
import gc
import itertools
import random
import resource
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from monkey import GUESTS, sandbox
from panda3d import core as p3d

from shosa.scenes.files import scene_names
from shosa.ui import cast_editing, scene_changes
from shosa.ui.launch import Launch, open_window

FRAME = 1.0  # s; the stage still takes its usual short steps, and only drawing is saved
VISIT, REPORT = 20, 300  # frames in each scene, and between reports
OVERLAID = 20  # frames between reports with the overlay open, whose 240 Hz steps are slow
SIZE = (640, 400)


def resident():
    """In MB."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def stream(agent, count):
    speech = agent.start_speech()
    speech.add_text(f"[happy] Part {count} is streamed.")
    speech.end()


def add_guests(session):
    for _ in range(GUESTS):
        cast_editing.add_agent(session, "ren")


def use(session, luck, count):
    stage, agent = session.stage, session.agent
    x, z = luck.uniform(-2.5, 2.5), luck.uniform(-2.5, 2.5)
    thing = luck.choice([*stage.things] or ["nothing"])
    deeds = (
        lambda: session.send(x, z),
        lambda: session.send(z, x),
        lambda: session.aim.ask_for(luck.choice(stage.gestures)),
        lambda: agent.play("point", target=(x, 1.0, z)),
        lambda: agent.set_adverbs(mood=x / 2.5, size=z / 2.5),
        lambda: agent.say(f"This is sentence number {count}."),
        lambda: agent.look_at(luck.choice((None, "camera", *stage.agents))),
        lambda: agent.assume(luck.choice(("stand", "stand", "kneel"))),
        lambda: agent.release() if agent.holding else agent.grasp(thing),
        lambda: stage.perform(f'<bml id="b{count}"><head lexeme="NOD"/></bml>', agent=agent.name),
        lambda: (
            stage.add_agent(f"guest {count}", at=(x, z)),
            stage.remove_agent(agent.name),
        ),
        lambda: agent.go_to(z, x, run=True),
        lambda: agent.steer(x / 2, z / 2),
        lambda: agent.follow([(x, z), (z, x), (0.0, 0.0)]),
        lambda: agent.reach(luck.choice(("left", "right")), (x, 1.0, z)),
        lambda: agent.set_adverbs(flow=luck.random()),
        lambda: agent.set_attitude(luck.choice(("idle", "listening", "thinking"))),
        lambda: agent.say("Ah.", audio=(np.sin(np.arange(8000) / 9) / 2, 16000)),
        lambda: stream(agent, count),
        lambda: agent.demonstrate(luck.choice(stage.routines or ["nothing"])),
        lambda: agent.set_walker(luck.choice(("steps", "steps", "matching"))),
        session.select_next,
        session.stop,
    )
    with session.reporting():
        luck.choice(deeds)()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--minutes", type=int, default=60)
    frames, luck = round(parser.parse_args().minutes * 60 / FRAME), random.Random(0)
    scenes, before = itertools.cycle(scene_names()), Counter()
    launch = Launch(scene="room", size=SIZE, offscreen=True, quality="low")
    with (
        tempfile.TemporaryDirectory() as folder,
        sandbox(Path(folder)),
        open_window(launch) as window,
    ):
        session, options = window.session, window.options
        options.footprints = options.hand_trails = True
        add_guests(session)
        print("minute  resident MB  objects  render states  transforms  grew most")
        for count in range(1, frames + 1):
            if count > frames / 2 and count % VISIT == 1:
                scene_changes.open_scene(
                    session, "room" if -count % REPORT < VISIT else next(scenes)
                )
                add_guests(session)
            options.debug = count % REPORT < OVERLAID
            use(session, luck, count)
            window.frame(FRAME)
            if count % REPORT == 0:
                gc.collect()
                kinds = Counter(type(each).__name__ for each in gc.get_objects())
                states = p3d.RenderState.get_num_states(), p3d.TransformState.get_num_states()
                print(
                    f"{count * FRAME / 60:6.0f} {resident():12.1f} {kinds.total():8,} "
                    f"{states[0]:14} {states[1]:11}  {dict((kinds - before).most_common(4))}",
                    flush=True,
                )
                before = kinds


if __name__ == "__main__":
    main()
