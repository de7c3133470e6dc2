"""All the bodies of a stage, and the loop that moves them on in time."""

import zlib

from shosa import vocabulary
from shosa.actions import attention
from shosa.actions.body import Body
from shosa.actions.clock import Clock
from shosa.actions.say import Say, Subtitle
from shosa.actions.standing import Standing
from shosa.actions.walk import Walk, warn_of_walker
from shosa.cast.cast import Cast, Place
from shosa.cast.frame import Arrival
from shosa.errors import BadValueError
from shosa.locomotion.spec import WalkerSpec
from shosa.motion.character import Character
from shosa.scenes.camera import CameraMove
from shosa.scenes.files import Scene
from shosa.speech.timings import Timings
from shosa.verbs.flow.timeline import Shaping
from shosa.verbs.layer import Ending
from shosa.verbs.library import built_in

MOST_AGENTS = 10_000


class World:
    def __init__(self, scene: Scene, seed: int) -> None:
        self.seed, self.landmarks, self.routines = seed, scene.landmarks, dict(scene.routines)
        self.cast, self.clock = Cast(scene.ground, built_in(), scene.named_props), Clock()
        self.bodies: dict[str, Body] = {}
        self._standing: dict[str, Standing] = {}
        self.timings = Timings()
        self.camera: CameraMove | None = None  # the latest move that a script asked for
        self.shapings = {name: routine.shaping for name, routine in scene.routines.items()}

    @property
    def time(self) -> float:
        return self.clock.time

    def advance_to(self, time: float) -> None:
        """Fire the timers up to `time`, and pose everyone there. A timer poses nobody.

        The result is the same to the bit, whatever times were passed on the way.
        """
        cast, clock, reached = self.cast, self.clock, None
        while clock.due <= time or cast.introduction_due <= time:
            due = min(clock.due, cast.introduction_due)
            if due != reached:
                clock.time = reached = due
                self._take(*cast.move_to(due))
            if not cast.introduce_if_due():
                clock.fire()
        clock.time = time
        ended, arrivals = cast.frame(time)
        if ended or arrivals:
            self._take(ended, arrivals)

    def add(self, name: str, character: Character, spec: WalkerSpec, place: Place) -> Body:
        if name in self.bodies:
            raise BadValueError(f"there is an agent named {name!r} already; choose another name")
        if len(self.bodies) >= MOST_AGENTS:
            raise BadValueError(f"a stage holds at most {MOST_AGENTS:,} agents")
        seed = zlib.crc32(f"{self.seed} {name}".encode()) >> 1
        member = self.cast.add(name, character, spec, place, seed)
        body = self.bodies[name] = Body(member, self.cast, self.clock, self.bodies)
        self._standing[name] = Standing(body)
        warn_of_walker(body)
        return body

    def remove(self, body: Body) -> None:
        body.end_all()
        self._standing.pop(body.name).cancel()
        attention.forget(body)
        self.timings.forget(body.name)
        self.cast.remove(body.member)
        del self.bodies[body.name]

    def speeches(self) -> list[tuple[Body, Say]]:
        """Those under way or waiting for a voice, the earliest first."""
        found = [(self.bodies[name], say) for name, say in self.clock.doers[Say].items()]
        return sorted(found, key=lambda each: each[1].id)

    def subtitles(self) -> list[Subtitle]:
        return [shown for body, say in self.speeches() if (shown := say.subtitle(body))]

    def motion_named(self, name: str) -> str:
        """A routine comes before a gesture of the same name."""
        gestures = self.cast.gesture_layer.library.gestures
        return vocabulary.choice("routine or gesture", name, [*self.routines, *gestures])

    def shaping(self, name: str) -> Shaping:
        name, library = self.motion_named(name), self.cast.gesture_layer.library
        return self.shapings.get(name) or library.gesture(name).shaping

    def _take(self, ended: list[Ending], arrivals: list[Arrival]) -> None:
        """End the gestures and the walks that the kernels found to be over."""
        for row, action, time in ended:
            body = self.bodies[self.cast.by_row[row].name]
            gesture = next(each for each in body.running if each.id == action)
            body.end(gesture, at=min(time, self.time))
        for row, time in arrivals:
            body = self.bodies[self.cast.by_row[row].name]
            if (walk := body.find(Walk)) and walk.has_set_off:
                walk.come_to_rest(body, min(time, self.time))
