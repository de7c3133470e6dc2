"""Draws the manual's pictures, from the built-in characters. It needs no display.

python docs/make_pictures.py [NAME...]
"""

import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy.spatial.transform import Rotation

import shosa
from shosa.measures.rcc import TAUS
from shosa.motion.kinematics import Pose
from shosa.motion.posed_bodies import Body
from shosa.motion.skeleton import BONE_COUNT, HIPS
from shosa.motion.skinning import joints_of
from shosa.ui.launch import Launch, open_window
from shosa.view import View
from shosa.view.secondary_motion import SecondaryMotion

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))
from user import User  # noqa: E402  (it works the window as a person would)

FOLDER = ROOT / "docs" / "pictures"
WINDOW, WIDEST, QUALITY = (1280, 720), 1100, 78
CELL, LENS = (300, 480), 0.14  # pixels of one frame of a strip, and its field of view in radians
PICTURES: dict[str, Callable[[], Image.Image]] = {}


def picture(draw: Callable[[], Image.Image]) -> None:
    PICTURES[draw.__name__.replace("_", "-")] = draw


@contextlib.contextmanager
def window(scene: str = "room", *, hint: bool = False) -> Iterator[User]:
    launch = Launch(scene, size=WINDOW, scale=1, quality="high", offscreen=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SHOSA_SETTINGS"] = folder
        with open_window(launch) as opened:
            assert opened
            opened.options.hint, opened.options.recordings = hint, folder
            yield User(opened)


def shown(user: User) -> Image.Image:
    user.io.add_mouse_pos_event(-1, -1)
    user.wait(frames=2)
    return user.window.view.screenshot()


class Strip:
    """Moments of one agent, stood side by side in a studio."""

    def __init__(self) -> None:
        self.bodies, self.captions = list[Body](), list[str]()
        self.height, self.tall = 0.88, 2.05  # m: the middle of the picture, and all of it

    def begin(self, character: str, **adverbs: float) -> shosa.Agent:
        self.stage, self.cloth = shosa.Stage(), SecondaryMotion()
        self.agent = self.stage.add_agent(character)
        self.agent.set_adverbs(**adverbs)
        self.cloth.step(self.stage, 1.5)
        return self.agent

    def shoot(self, after: float, yaw: float, aside: float = 0.0) -> None:
        self.cloth.step(self.stage, after)
        ((character, pose),) = self.cloth.bodies(self.stage)
        turn, (places, turns) = Rotation.from_euler("y", -yaw), joints_of(pose)
        slot = len(self.bodies) * self.tall * CELL[0] / CELL[1] - aside
        places = turn.apply(places - places[HIPS] * (1, 0, 1)) + np.array([slot, 0, 0])
        bones, extra = np.split(
            np.hstack([places, (turn * Rotation.from_quat(turns)).as_quat()]), [BONE_COUNT]
        )
        self.bodies.append((character, Pose(bones[:, :3], bones[:, 3:], pose.face, extra)))


def strip(film: Callable[[Strip], None]) -> None:
    def draw() -> Image.Image:
        film(own := Strip())
        count = len(own.bodies)
        middle = (count - 1) / 2 * own.tall * CELL[0] / CELL[1], own.height, 0.0
        with View((CELL[0] * count, CELL[1]), offscreen=True, quality="high") as view:
            view.show_studio()
            view.camera.field_of_view = LENS
            view.camera.look(middle, yaw=0.0, pitch=0.08, distance=own.tall / LENS)
            view.draw(own.bodies)
            whole = view.screenshot()
        pen = ImageDraw.Draw(whole)
        for index, caption in enumerate(own.captions):
            pen.text(((index + 0.5) * CELL[0], 12), caption, "#3a3330", anchor="mt", font_size=24)
        return whole

    PICTURES[film.__name__] = draw


@strip
def cloth(strip: Strip) -> None:
    strip.begin("hana", mood=0.7, size=0.4).play("wave")
    strip.shoot(0.9, 0.15, -0.12)
    strip.begin("ren").play("bow")
    strip.shoot(1.1, 1.0, -0.05)
    strip.begin("hana", mood=0.4).play("present")
    strip.shoot(1.1, -0.35)
    strip.begin("hana").go_to(0, 40, run=True)
    strip.shoot(3.05, 1.15, 0.05)
    strip.begin("hana").assume("sit")
    strip.shoot(5.0, 0.8, -0.05)


@strip
def postures(strip: Strip) -> None:
    strip.height, strip.tall = 0.68, 1.62
    strip.captions = ["squat", "kneel-one", "kneel", "sit", "sit, and bow"]
    for name, posture in zip(("ren", "ren", "hana", "hana"), strip.captions, strict=False):
        agent = strip.begin(name)
        agent.assume(posture)
        strip.shoot(5.0, -0.9)
    agent.play("bow")
    strip.shoot(1.2, -0.7, 0.1)


@strip
def adverbs(strip: Strip) -> None:
    strip.height, strip.tall = 1.05, 1.7
    strip.captions = ["sad", "afraid", "neutral", "excited", "angry"]
    for emotion in strip.captions:
        strip.begin("hana", **shosa.EMOTIONS[emotion]).play("wave", hold=True)
        strip.shoot(1.6, 0.15, -0.14)


@strip
def interruption(strip: Strip) -> None:
    ren = strip.begin("ren")
    ren.play("wave")
    strip.shoot(0.9, 0.7, -0.2)
    ren.play("bow")
    for _ in range(5):
        strip.shoot(0.16, 0.7, -0.2)


@picture
def first_screen() -> Image.Image:
    with window(hint=True) as user:
        user.click("happy")
        user.press("1")
        user.wait(0.8)
        return shown(user)


@picture
def speech() -> Image.Image:
    with window("solo") as user:
        user.session.agent.say("Welcome! This room is very large, and everything in it is old.")
        user.window.view.camera.look((0, 1.2, 0), yaw=0.2, pitch=0.05, distance=2.8)
        user.wait(2.0)
        return shown(user)


@picture
def replay() -> Image.Image:
    with window() as user:
        user.choose("Recording", "A sample recording")
        user.wait(3.0)
        return shown(user)


@picture
def overlay() -> Image.Image:
    with window("floor") as user:
        user.press("d")
        for x, z in ((-2, 1), (1, -2), (1.5, 1.5), (-2, -1), (0, 1)):
            user.session.send(x, z)
            user.wait(2.0)
        while len(user.window.overlay.responsiveness.curve) < len(TAUS):
            time.sleep(1.0)
        return shown(user)


@picture
def race_of_transitions() -> Image.Image:
    with window() as user:
        user.choose("Demos", "A race of transitions")
        user.settle()
        user.press("space")
        assert user.session.player
        user.session.player.seek(user.window.menu.demos.race.race.heat.interrupted_at + 0.12)
        return shown(user)


@picture
def gesture_editor() -> Image.Image:
    with window("solo") as user:
        user.choose("Verbs", "New gesture")
        user.wait(frames=2)
        user.drag("handle right wrist", (-0.22, 1.47, 0.05))
        user.drag("handle right elbow", (-0.5, 1.3, 0.05))
        user.drag("handle right fingers", (-0.05, 1.55, 0.1))
        user.click("hand flat")
        user.click("palm down")
        user.click("Ghosts")
        user.settle()
        return shown(user)


@picture
def terrain() -> Image.Image:
    with window("terrain") as user:
        user.press("v")
        user.window.options.footprints = True
        user.session.send(0, 0)
        user.wait(3.2)
        user.window.view.camera.look((-3.6, 1.0, 0.3), yaw=-0.3, pitch=0.22, distance=6.5)
        return shown(user)


@picture
def crowd() -> Image.Image:
    with window("crowd") as user:
        user.press("v")
        user.wait(4.0)
        return shown(user)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in sys.argv[1:] or PICTURES:
        image = PICTURES[name]().convert("RGB")
        image.thumbnail((WIDEST, WIDEST), Image.Resampling.LANCZOS)
        image.save(FOLDER / f"{name}.jpg", quality=QUALITY, optimize=True)
