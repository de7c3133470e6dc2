"""A read-only look inside one agent, for plots and overlays."""

from typing import NamedTuple

from shosa.anim.splice import TRANSITIONS
from shosa.motion import channels
from shosa.motion.gait import Gait
from shosa.motion.jit import Array
from shosa.stage.stage import Stage
from shosa.verbs import adverbs, state
from shosa.verbs.verb import Verb


class Performance(NamedTuple):
    verb: Verb
    phase: float
    holds: bool
    adverbs: dict[str, float]  # as they act at this instant: filtered, and with its own jitter


class Splice(NamedTuple):
    start: float  # s on the stage's clock
    seconds: float
    transition: str  # that it was made with, whatever has been chosen since


class Probe:
    def __init__(self, stage: Stage, name: str) -> None:
        self._stage, self._cast = stage, stage.simulation.posed_cast()
        self.member = self._cast.members[name]
        self._row, self._gesture_layer = self.member.row, self._cast.gesture_layer

    @property
    def gait(self) -> Gait:
        return self._cast.gait(self._row)

    @property
    def idle(self) -> float:
        return float(self._gesture_layer.performers[self._row].goals[adverbs.IDLE_PARAMETER])

    @property
    def transition(self) -> str:
        return TRANSITIONS[int(self._gesture_layer.performers[self._row].style)]

    @property
    def place(self) -> tuple[float, float, float]:
        """Its x, z and facing."""
        base_pose = self._cast.base_poses[self._row]
        return float(base_pose.hips[0]), float(base_pose.hips[2]), float(base_pose.heading)

    @property
    def planted(self) -> list[bool]:
        """For the left foot and the right."""
        return [bool(foot) for foot in self._cast.base_poses[self._row].planted]

    @property
    def route(self) -> Array:
        if self.member.errand:
            return self._stage.simulation.walks.path(self.member)
        return self._cast.route(self.member)

    @property
    def queue(self) -> list[str]:
        waiting = self._gesture_layer.plays["verb"][self._row, state.QUEUE_SLOT :]
        count = self._gesture_layer.performers[self._row].queued
        names = [self._gesture_layer.library.verbs[index].name for index in waiting[:count]]
        preview = self._stage.simulation.previews.by_name.get(self.member.name)
        return names + [command.verb for command, _ in (preview.waiting if preview else ())]

    @property
    def clip(self) -> tuple[str, float] | None:
        """The clip that it is playing, and the share of it that is done."""
        preview = self._stage.simulation.previews.by_name.get(self.member.name)
        if not (preview and preview.name):
            return None
        seconds = max(preview.ends - preview.began, 1e-9)
        return preview.name, min((self._stage.time - preview.began) / seconds, 1.0)

    @property
    def felt_adverbs(self) -> dict[str, float]:
        """Where the filter has got to."""
        performer = self._gesture_layer.performers[self._row]
        seconds = self._stage.time - performer.parameters_set
        return {
            axis: adverbs.read_smoothed(
                performer.parameters, parameter, seconds, adverbs.decay(seconds)
            )
            for parameter, axis in enumerate(self._gesture_layer.library.axes)
        }

    @property
    def performances(self) -> list[Performance]:
        """The running gestures, the latest last."""
        slots = self._gesture_layer.plays[self._row, : state.GESTURE_SLOTS]
        running = sorted(slots[slots["verb"] != state.NO_VERB], key=lambda play: play.began)
        felt = self.felt_adverbs if running else {}
        return [
            Performance(
                self._gesture_layer.library.verbs[play.verb],
                float(play.phase),
                bool(play.holds),
                felt | {a: felt[a] + w for a, w in zip(adverbs.ADVERBS, play.jitter, strict=True)},
            )
            for play in running
        ]

    def splice(self, bone: int) -> Splice:
        """The latest splice of a bone's body part."""
        splice, part = self._gesture_layer.splices[self._row], channels.PART[3 * bone]
        transition = TRANSITIONS[int(splice.style[part])]
        return Splice(float(splice.start[part]), float(splice.seconds[part]), transition)
