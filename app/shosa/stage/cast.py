"""The agents of a stage as rows of arrays, and the frame that moves them all."""

import copy
from dataclasses import dataclass

import numpy as np

from shosa.ik import posing
from shosa.ik.build import BUILD, build_of
from shosa.motion import channels
from shosa.motion.character import Character
from shosa.motion.clip import Clip
from shosa.motion.gait import Gait
from shosa.motion.ground import Ground
from shosa.motion.jit import Array, kernel, records
from shosa.motion.kinematics import Pose, forward
from shosa.motion.skeleton import BONE_COUNT, HIPS
from shosa.verbs.key_poses import rest_row
from shosa.verbs.library import WALK, Library
from shosa.verbs.troupe import Cue, Troupe, grown
from shosa.walkers.carriers import Carriers
from shosa.walkers.choice import Choice
from shosa.walkers.playback import Playback
from shosa.walkers.protocol import Walker

FACE_RANGE = np.array([(-1, -1, -1, -1, 0, 0), (1, 1, 1, 1, 1, 1)], float)


@kernel
def place_bones(offsets: Array, rotations: Array, positions: Array, orientations: Array) -> None:
    forward(offsets, rotations, HIPS + 1, BONE_COUNT, positions, orientations)


@dataclass(eq=False)
class Member:
    """What only commands and events need to know of an agent."""

    name: str
    row: int
    character: Character
    choice: Choice
    walker: Walker
    ghost: bool = False
    walk: int | None = None  # the action that it is walking for
    facing: float | None = None  # that it is to end with

    @property
    def goal(self) -> tuple[float, float, float | None] | None:
        """The x, z and facing of the walk under way. It shifts if someone else takes the place."""
        if self.walk is None or not len(route := self.walker.route(self.row)):
            return None
        return float(route[-1, 0]), float(route[-1, 1]), self.facing


class Cast:
    def __init__(self, ground: Ground, library: Library) -> None:
        self.members: dict[str, Member] = {}
        self.by_row: dict[int, Member] = {}
        self.troupe = Troupe(library)
        self.builds = records(0, BUILD)
        self.clips: dict[str, Clip] = {}
        self.carriers = Carriers(ground)
        self.carriages = self.carriers.carried
        self.rotations = np.zeros((0, BONE_COUNT, 4))  # local
        self.positions = np.zeros((0, BONE_COUNT, 3))
        self.orientations = np.zeros((0, BONE_COUNT, 4))  # in the world
        self.posed = True  # false while a newcomer has no pose yet
        self._free_rows: list[int] = []

    def frame(self, time: float) -> tuple[list[Cue], list[tuple[int, float]]]:
        """Move everyone on to `time`. Returns the gestures' cues and the walkers' arrivals."""
        troupe, pose = self.troupe, (self.rotations, self.positions, self.orientations)
        self.carriages, arrivals = self.carriers.advance(time)  # walkers, clips and handovers
        cues = troupe.advance(time)  # phases, holds, ends and queues
        troupe.sample(time)  # adverbs, weights, time warp, blend and splice
        troupe.underlay(time, self.carriages)  # stance, breath, sway, the walk's arms, noise
        posing.fit(self.builds, rest_row(), troupe.rows, self.carriages, *pose)  # limits, feet
        posing.place_arms(self.builds, troupe.rows, *pose)  # aim, hands clear of the body
        self.posed = True
        return cues, arrivals

    def add(
        self,
        name: str,
        character: Character,
        choice: Choice,
        place: tuple[float, float, float],
        seed: int,
        time: float,
    ) -> None:
        """Stand a newcomer at `place`: x, z and facing."""
        if not self._free_rows:
            self._make_room()
        walker, row = self.carriers.walker(choice, time), self._free_rows.pop()
        self.members[name] = self.by_row[row] = Member(name, row, character, choice, walker)
        self.builds[row] = build_of(character)[0]
        self.troupe.add(row, seed, time)
        walker.add(row, character.skeleton, place[:2], place[2], self.gait(row))
        self.posed = False

    def remove(self, member: Member) -> None:
        del self.members[member.name], self.by_row[member.row]
        member.walker.remove(member.row)
        self.carriers.forget(member.row)
        self.troupe.remove(member.row)
        self.builds["present"][member.row] = False
        self._free_rows.append(member.row)

    def change_walker(self, member: Member, choice: Choice, time: float) -> None:
        """It goes on to the goal that it had."""
        row, goal, walker = member.row, member.goal, self.carriers.walker(choice, time)
        if walker is not member.walker and row not in self.carriers.playbacks:
            with self.carriers.handing_over(row, member.walker, time, walker) as (x, z, facing):
                member.walker.remove(row)
                walker.add(row, member.character.skeleton, (x, z), facing, self.gait(row))
                if goal:
                    walker.go_to(row, *goal)
        member.choice, member.walker = choice, walker

    def introduce(self) -> bool:
        """Tell each walker where the bodies of the others are. Returns whether there are any."""
        solid = [member for member in self.by_row.values() if not member.ghost]
        rows = np.array([member.row for member in solid], int)
        carriages, any_others = self.carriages[rows], False
        bodies = np.column_stack([carriages["hips"][:, ::2], carriages["moving"] > 0.5])
        for walker in self.carriers.walkers.values():
            own = [m.walker is walker and m.row not in self.carriers.playbacks for m in solid]
            walker.see_others(bodies[~np.array(own, bool)] if any(own) else bodies[:0])
            any_others |= any(own) and not all(own)
        return any_others

    def play_clip(self, member: Member, clip: Clip, time: float) -> float:
        """Take the body from its walker. Returns when the clip will end."""
        row, skeleton = member.row, member.character.skeleton
        with self.carriers.handing_over(row, member.walker, time) as place:
            member.walker.remove(row)
            playback = self.carriers.playbacks[row] = Playback(clip, skeleton, row, place, time)
        return playback.ends

    def hold_clip(self, member: Member, time: float) -> None:
        """Come to rest on the last frame, at whatever speed it was reached."""
        with self.carriers.handing_over(member.row, member.walker, time):
            self.carriers.playbacks[member.row].stop()

    def end_clip(self, member: Member, time: float) -> None:
        row, skeleton = member.row, member.character.skeleton
        with self.carriers.handing_over(row, member.walker, time) as (x, z, facing):
            del self.carriers.playbacks[row]
            member.walker.add(row, skeleton, (x, z), facing, self.gait(row))

    def restyle(self, member: Member) -> None:
        """Tell its walker the gait of its present adverbs."""
        if member.row not in self.carriers.playbacks:
            member.walker.set_gait(member.row, self.gait(member.row))

    def route(self, member: Member) -> Array:
        playing = member.row in self.carriers.playbacks
        return np.zeros((0, 2)) if playing else member.walker.route(member.row)

    def adverbs(self, row: int) -> dict[str, float]:
        """As they were last set; the motion follows them through a filter."""
        goals = self.troupe.performers["goals"][row].tolist()
        return dict(zip(self.troupe.library.axes, goals, strict=False))

    def gait(self, row: int) -> Gait:
        return self.troupe.library.verbs[WALK].gait(self.adverbs(row))

    def pose(self, row: int) -> Pose:
        face = np.clip(self.troupe.rows[row, channels.FACE : channels.ATTENTION], *FACE_RANGE)
        return Pose(self.positions[row].copy(), self.orientations[row].copy(), face)

    def show(self, row: int, hips: Array, rotations: Array, face: Array) -> None:
        """Put a stored pose in place of the computed one, until the next frame."""
        self.rotations[row], self.positions[row, HIPS] = rotations, hips
        self.orientations[row, HIPS] = rotations[HIPS]
        self.troupe.rows[row, channels.FACE : channels.ATTENTION] = face
        pose = self.positions[row], self.orientations[row]
        place_bones(self.builds["offsets"][row], self.rotations[row], *pose)

    def __deepcopy__(self, memo: dict[int, object]) -> "Cast":
        """A copy that shares what was baked."""
        library = self.troupe.library
        characters = (member.character for member in self.members.values())
        for baked in (library, *vars(library).values(), *characters, *self.clips.values()):
            memo[id(baked)] = baked
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def _make_room(self) -> None:
        before = len(self.builds)
        count = max(2 * before, 2)
        self.troupe.make_room(count)
        self.carriers.carried = self.carriages = grown(self.carriers.carried, count)
        self.builds = grown(self.builds, count)
        self.rotations, self.positions, self.orientations = (
            grown(rows, count) for rows in (self.rotations, self.positions, self.orientations)
        )
        self._free_rows = list(range(count - 1, before - 1, -1))
