"""The public face of one agent."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from shosa import commands, values
from shosa.actions.body import Body
from shosa.actions.events import Choice
from shosa.actions.posture import posture_of
from shosa.errors import ShosaError
from shosa.locomotion.spec import Motions, choose, motion_paths
from shosa.motion.jit import Array
from shosa.motion.kinematics import FACE_WEIGHTS
from shosa.speech.sounds import Audio
from shosa.stage.speech import Speaker, Speech


class Agent:
    """A handle, from `Stage.add_agent`. Each method hands the stage one command."""

    def __init__(self, speaker: Speaker) -> None:
        body, submit = speaker.body, speaker.submit
        self._body, self._cast, self._submit = body, body.cast, submit
        self._speaker = speaker

    @property
    def name(self) -> str:
        return self._body.name

    @property
    def positions(self) -> Array:
        """(55, 3) the joints in the world, in the order of `shosa.BONES`, as drawn."""
        row = self._present().row
        self._cast.pose_one(row)
        return self._cast.positions[row].copy()

    @property
    def rotations(self) -> Array:
        """(55, 4) each bone's `xyzw` rotation from its parent; the hips' is from the world."""
        return cast(Array, self._cast.posed().rotations[self._present().row].copy())

    @property
    def face(self) -> dict[str, float]:
        """The face's controls and its fifteen visemes, by name."""
        weights = self._cast.posed().pose(self._present().row).face
        return dict(zip(FACE_WEIGHTS, weights.tolist(), strict=True))

    @property
    def adverbs(self) -> dict[str, float]:
        """Every adverb's value as it was last set."""
        return self._cast.adverbs(self._present().row)

    def set_adverbs(self, /, **adverbs: float) -> None:
        """Set any of mood, energy, size, speed, flow and a verb's own axes, from -1.5 to 1.5."""
        self._submit(commands.SetAdverbs(self._present().name, adverbs))

    def set_idle(self, amount: float) -> None:
        """Scale breathing, swaying, glancing and variation: 0 is none, 1 usual, 2 the most."""
        self._submit(commands.SetIdle(self._present().name, amount))

    def set_transition(self, transition: str, *, seconds: float | None = None) -> None:
        """Join later motions by "splice", or for comparison by "cut", "crossfade" or "spring".

        `seconds` fixes how long each takes. Otherwise that depends on how far the limbs must go.
        """
        self._submit(commands.SetTransition(self._present().name, transition, seconds))

    def set_walker(self, walker: str, *, motions: Motions = None) -> None:
        """Walk in another way from now on, even in mid-stride."""
        clips = choose(walker, motions).motions
        self._submit(commands.SetWalker(self._present().name, walker, clips))

    def play(
        self,
        verb: str,
        *,
        hold: bool = False,
        queue: bool = False,
        target: Sequence[float] | Array | None = None,
        loop: bool = False,
        parts: str | Sequence[str] | None = None,
    ) -> int:
        """Start a gesture or a clip at once, cutting off whatever has its parts. Returns its id.

        `queue` waits for the others instead, `hold` stays on the stroke until `stop`, and `target`
        aims a pointing verb at (x, y, z), or at (x, z) on the floor. A clip can `loop` until it is
        stopped, and can play only some `parts`: "trunk", "head", "left-arm", "right-arm", "legs".
        """
        point, names = cast(tuple[float, ...] | None, target), cast(tuple[str, ...] | None, parts)
        play = commands.Play(self._present().name, verb, hold, queue, point, loop, names)
        return cast(int, self._submit(play))

    def say(
        self,
        text: str = "",
        *,
        audio: Audio | None = None,
        queue: bool = False,
        voice: str | None = None,
        beats: bool = True,
    ) -> int:
        """Speak at once, cutting off what it was saying, or `queue` behind that. Returns the id.

        `audio` is a sound file, or (samples, rate); with it the text is optional. `voice` names a
        Piper voice. With `beats`, the head and any free hand go along with the words.
        """
        self._present()
        return self._speaker.say(text, audio, queue=queue, voice=voice, beats=beats)

    def start_speech(
        self,
        *,
        rate: int | None = None,
        queue: bool = False,
        voice: str | None = None,
        beats: bool = True,
    ) -> Speech:
        """Begin a speech whose text or sound is still to come. The options are those of `say`.

        With a `rate`, in samples a second, the sound is the caller's. Else the text is voiced.
        """
        self._present()
        return Speech(self._speaker, rate, queue=queue, voice=voice, beats=beats)

    def set_attitude(self, name: str) -> None:
        """Wait "idle", "listening" to the viewer, or "thinking" until its next speech starts."""
        self._submit(commands.SetAttitude(self._present().name, name))

    def set_listening(self, listening: bool) -> None:
        """Whether it looks at someone who speaks nearby, and nods, as it does at first."""
        self._submit(commands.SetListening(self._present().name, listening))

    def stop(self) -> None:
        """End its speech, gestures, reaches and scripts gracefully, and drop the queue."""
        self._submit(commands.Stop(self._present().name))

    def go_to(self, x: float, z: float, *, facing: float | None = None, run: bool = False) -> int:
        """Walk, or `run`, to the reachable place nearest to (x, z). Returns the walk's id."""
        return cast(int, self._submit(commands.GoTo(self._present().name, x, z, facing, run)))

    def steer(self, vx: float, vz: float, *, facing: float | None = None) -> int:
        """Keep to a velocity in m/s, as a stick does; (0, 0) stops. Returns the walk's id.

        With a `facing`, it strafes or walks backward.
        """
        return cast(int, self._submit(commands.Steer(self._present().name, vx, vz, facing)))

    def follow(self, points: Sequence[Sequence[float]] | Array) -> int:
        """Walk along a path of (x, z) points, going round what is in the way. Returns its id."""
        path = cast(tuple[tuple[float, ...], ...], points)
        return cast(int, self._submit(commands.Follow(self._present().name, path)))

    def roam(self, x: Sequence[float] | Array, z: Sequence[float] | Array) -> None:
        """Stroll, visit others and gesture within these (low, high), until told to do otherwise."""
        spans = cast(tuple[tuple[float, ...], tuple[float, ...]], (x, z))
        self._submit(commands.Roam(self._present().name, *spans))

    def halt(self) -> None:
        """Stop walking, as soon as a person could."""
        self._submit(commands.Halt(self._present().name))

    def offer_choices(self, motions: Motions = None, *, wait: bool = True) -> None:
        """Hand the body to a motion graph of these clips, or of the built-in takes.

        It then has `choices` until it is told to do anything else. Ask again for other ones.
        Without `wait`, they are looked for during the next third of a second of steps.
        """
        self._submit(commands.OfferChoices(self._present().name, motion_paths(motions), wait))

    @property
    def choices(self) -> tuple[Choice, ...]:
        """Up to four things that it can do next. There are none for a moment after `choose`."""
        return tuple(each for action in self._present().running for each in action.choices())

    def choose(self, choice: str | int) -> int:
        """Do one of `choices`, by its name or its index. Returns the action's id."""
        return cast(int, self._submit(commands.Choose(self._present().name, choice)))

    def mimic(self, video: str | os.PathLike[str], *, motions: Motions = None) -> int:
        """Do what the person in a video does, as nearly as the clips allow. Returns the id.

        The whole video is matched before this returns.
        """
        from shosa.actions.graph.repertoire import graph_of
        from shosa.graphs.vision.watching import path_of  # it needs an extra

        name, path = self._present().name, Path(values.path("video", video))
        clips = motion_paths(motions)
        frames = path_of(graph_of(clips, exercises=True), path)
        action = cast(int, self._submit(commands.BeginPerformance(name, clips, exercises=True)))
        self._submit(commands.Enact(name, frames))
        return action

    def look_at(
        self, target: "Agent | str | Sequence[float] | Array | None", *, influence: str = "trunk"
    ) -> None:
        """Keep looking at an agent, "camera" or a point; with None, at nothing in particular.

        `influence` is the last part that may turn: "eyes", "head" or "trunk".
        """
        named = cast(str | None, target.name if isinstance(target, Agent) else target)
        self._submit(commands.LookAt(self._present().name, named, influence))

    def assume(self, posture: str) -> int:
        """Go to "stand", "squat", "kneel-one", "kneel" or "sit". Returns the action's id."""
        return cast(int, self._submit(commands.Assume(self._present().name, posture)))

    @property
    def posture(self) -> str:
        """The one that it is in, or on its way to."""
        return posture_of(self._present())

    def reach(self, hand: str, point: Sequence[float] | Array) -> int:
        """Take the "left" or "right" wrist to (x, y, z), until `stop`. Returns the action's id."""
        place = cast(tuple[float, ...], point)
        return cast(int, self._submit(commands.Reach(self._present().name, hand, place)))

    @property
    def reach_tasks(self) -> dict[str, bool]:
        """Which of a reach's lesser tasks are on."""
        return self._cast.arms.tasks(self._present().row)

    def set_reach_tasks(self, /, **tasks: bool) -> None:
        """Switch any of sensors, gravity and balance on or off."""
        self._submit(commands.SetReachTasks(self._present().name, tasks))

    def grasp(self, prop: str, *, hand: str = "right") -> int:
        """Walk to one of `stage.things`, pick it up, and carry it. Returns the action's id."""
        return cast(int, self._submit(commands.Grasp(self._present().name, prop, hand)))

    def release(self, at: Sequence[float] | Array | None = None) -> int:
        """Put what it holds down at (x, z) or (x, y, z), or in front. Returns the action's id."""
        place = cast(tuple[float, ...] | None, at)
        return cast(int, self._submit(commands.Release(self._present().name, place)))

    def demonstrate(self, routine: str) -> int:
        """Go and perform one of `stage.routines`. Returns the action's id."""
        return cast(int, self._submit(commands.Demonstrate(self._present().name, routine)))

    @property
    def holding(self) -> str | None:
        """The name of the thing in its hands."""
        hold = self._cast.arms.holds.get(self._present().row)
        return hold.thing.name if hold else None

    def __repr__(self) -> str:
        return f"<shosa.Agent {self.name!r}>"

    def _present(self) -> Body:
        body = self._body
        if body.everyone.get(body.name) is not body:
            raise ShosaError(f"{body.name!r} has been removed from its stage")
        return body
