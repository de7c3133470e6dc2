"""The agents of a stage as rows of arrays, and the frame that moves them all."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from shosa.anim.additive import AdditiveTrack, AdditiveTracks
from shosa.cast.gazes import Gazes
from shosa.cast.sources import PoseSources
from shosa.figures.props import Prop
from shosa.hands.arms import Arms
from shosa.ik import last_limits, posing
from shosa.ik.build import BUILD, build_of
from shosa.locomotion.protocol import PoseSource, Walker
from shosa.locomotion.spec import WalkerSpec
from shosa.motion import channels
from shosa.motion.character import Character
from shosa.motion.clip import Clip
from shosa.motion.gait import Gait
from shosa.motion.ground import Ground
from shosa.motion.jit import Array, kernel, records
from shosa.motion.kinematics import Pose, forward
from shosa.motion.skeleton import BONE_COUNT, HIPS
from shosa.verbs.key_poses import rest_row
from shosa.verbs.layer import Cue, GestureLayer, grown
from shosa.verbs.library import WALK, Library

Place = tuple[float, float, float]  # x, z and facing
Other = TypeVar("Other", bound=PoseSource)

LEAST_FACE = np.array((-1, -1, -1, -1, 0, 0, -1), float)


@kernel
def place_bones(offsets: Array, rotations: Array, positions: Array, orientations: Array) -> None:
    forward(offsets, rotations, HIPS + 1, BONE_COUNT, positions, orientations)


@dataclass(eq=False)
class Member:
    """What only commands and events need to know of an agent."""

    name: str
    row: int
    character: Character
    choice: WalkerSpec
    walker: Walker
    ghost: bool = False
    walk: int | None = None  # the action that it is walking for
    facing: float | None = None  # that it is to end with
    errand: tuple[float, float] | None = None  # where it will walk, once it has got up
    expression: AdditiveTrack | None = None  # that a script has left on its face

    @property
    def goal(self) -> tuple[float, float, float | None] | None:
        """The x, z and facing of the walk under way. It shifts if someone else takes the place."""
        if self.errand:
            return *self.errand, self.facing
        if self.walk is None or not len(route := self.walker.route(self.row)):
            return None
        return float(route[-1, 0]), float(route[-1, 1]), self.facing


class Cast:
    def __init__(self, ground: Ground, library: Library, props: Mapping[str, Prop]) -> None:
        self.members: dict[str, Member] = {}
        self.by_row: dict[int, Member] = {}
        self.gesture_layer = GestureLayer(library)
        self.builds = records(0, BUILD)
        self.clips: dict[str, Clip] = {}
        self.gazes, self.additive_tracks = Gazes(), AdditiveTracks()
        self.arms = Arms(props)
        self.sources = PoseSources(ground)
        self.base_poses = self.sources.carried
        self.rotations = np.zeros((0, BONE_COUNT, 4))  # local
        self.positions = np.zeros((0, BONE_COUNT, 3))
        self.orientations = np.zeros((0, BONE_COUNT, 4))  # in the world
        self.posed = True  # false while a newcomer has no pose yet
        self._free_rows: list[int] = []

    def frame(self, time: float) -> tuple[list[Cue], list[tuple[int, float]]]:
        """Move everyone on to `time`. Returns the gestures' cues and the walkers' arrivals."""
        gesture_layer, pose = (
            self.gesture_layer,
            (self.rotations, self.positions, self.orientations),
        )
        self.base_poses, arrivals = self.sources.advance(time)  # walkers, clips and transitions
        cues = gesture_layer.advance(time)  # phases, holds, ends and queues
        gesture_layer.sample(time)  # adverbs, weights, time warp, blend and splice
        self.gazes.turn(time, self.base_poses, gesture_layer.gestures)  # eyes, head and trunk
        gesture_layer.underlay(
            time, self.base_poses
        )  # stance, breath, sway, the walk's arms, noise
        self.additive_tracks.lay(
            time, gesture_layer.rows
        )  # speech's mouth and head, nods, a script's faces
        posing.fit(
            self.builds, rest_row(), gesture_layer.rows, self.base_poses, *pose
        )  # limits, feet
        posing.place_arms(self.builds, gesture_layer.rows, *pose)  # aim, hands clear of the body
        if self.arms.by_row or self.arms.loose:
            self.arms.pose(self, time)  # reach and grasp, with the trunk and the balance
        last_limits.hold(self.builds, self.base_poses, *pose)  # limits again, for what those turned
        if self.arms.holds:
            self.arms.carry(self)
        self.posed = True
        return cues, arrivals

    def add(
        self,
        name: str,
        character: Character,
        choice: WalkerSpec,
        place: Place,
        seed: int,
        time: float,
    ) -> None:
        """Stand a newcomer at `place`."""
        if not self._free_rows:
            self._make_room()
        walker, row = self.sources.walker(choice, time), self._free_rows.pop()
        self.members[name] = self.by_row[row] = Member(name, row, character, choice, walker)
        self.builds[row] = build_of(character)[0]
        self.gesture_layer.add(row, seed, time)
        self.gazes.add(row, character.skeleton)
        walker.add(row, character.skeleton, place[:2], place[2], self.gait(row))
        self.posed = False

    def remove(self, member: Member, time: float) -> None:
        del self.members[member.name], self.by_row[member.row]
        self.gazes.remove(member.row, self.base_poses, time)
        self._let_go(member)
        self.sources.forget(member.row)
        self.gesture_layer.remove(member.row)
        self.additive_tracks.remove(member.row)
        self.arms.remove(member.row)
        self.builds["present"][member.row] = False
        self._free_rows.append(member.row)

    def change_walker(self, member: Member, choice: WalkerSpec, time: float) -> None:
        """It goes on to the goal that it had."""
        row, goal, walker = member.row, member.goal, self.sources.walker(choice, time)
        if walker is not member.walker and self.walks(member):
            with self.sources.changing_source(row, member.walker, time, walker) as (x, z, facing):
                member.walker.remove(row)
                walker.add(row, member.character.skeleton, (x, z), facing, self.gait(row))
                if goal:
                    walker.go_to(row, *goal)
        member.choice, member.walker = choice, walker

    def introduce(self) -> bool:
        """Tell each walker where the bodies of the others are. Returns whether there are any."""
        solid = [member for member in self.by_row.values() if not member.ghost]
        rows = np.array([member.row for member in solid], int)
        base_poses, any_others = self.base_poses[rows], False
        bodies = np.column_stack([base_poses["hips"][:, ::2], base_poses["moving"] > 0.5])
        for walker in self.sources.walkers.values():
            own = [m.walker is walker and self.walks(m) for m in solid]
            walker.see_others(bodies[~np.array(own, bool)] if any(own) else bodies[:0])
            any_others |= any(own) and not all(own)
        return any_others

    def walks(self, member: Member) -> bool:
        """Whether its walker has it, and not a clip or a posture."""
        return member.row not in self.sources.others

    def carry(self, member: Member, make: Callable[[Place], Other], time: float) -> Other:
        """Hand the body to what is made for the x, z and facing that it is at."""
        with self.sources.changing_source(member.row, member.walker, time) as place:
            self._let_go(member)
            self.sources.others[member.row] = source = make(place)
        return source

    def return_to_walker(self, member: Member, time: float) -> None:
        row, skeleton = member.row, member.character.skeleton
        with self.sources.changing_source(row, member.walker, time) as (x, z, facing):
            self._let_go(member)
            member.walker.add(row, skeleton, (x, z), facing, self.gait(row))

    def _let_go(self, member: Member) -> None:
        if not self.sources.others.pop(member.row, None):
            member.walker.remove(member.row)

    def restyle(self, member: Member) -> None:
        """Tell its walker the gait of its present adverbs."""
        if self.walks(member):
            member.walker.set_gait(member.row, self.gait(member.row))

    def route(self, member: Member) -> Array:
        return member.walker.route(member.row) if self.walks(member) else np.zeros((0, 2))

    def adverbs(self, row: int) -> dict[str, float]:
        """As they were last set; the motion follows them through a filter."""
        goals = self.gesture_layer.performers["goals"][row].tolist()
        return dict(zip(self.gesture_layer.library.axes, goals, strict=False))

    def gait(self, row: int) -> Gait:
        return self.gesture_layer.library.verbs[WALK].gait(self.adverbs(row))

    def pose(self, row: int) -> Pose:
        face = self.gesture_layer.rows[row, channels.FACE : channels.ATTENTION]
        face = np.minimum(np.maximum(face, LEAST_FACE), 1.0)
        return Pose(self.positions[row].copy(), self.orientations[row].copy(), face)

    def show(self, row: int, hips: Array, rotations: Array, face: Array) -> None:
        """Put a stored pose in place of the computed one, until the next frame."""
        self.rotations[row], self.positions[row, HIPS] = rotations, hips
        self.orientations[row, HIPS] = rotations[HIPS]
        self.gesture_layer.rows[row, channels.FACE : channels.ATTENTION] = face
        pose = self.positions[row], self.orientations[row]
        place_bones(self.builds["offsets"][row], self.rotations[row], *pose)

    def __deepcopy__(self, memo: dict[int, object]) -> "Cast":
        """A copy that shares what was baked."""
        library = self.gesture_layer.library
        characters = (member.character for member in self.members.values())
        for baked in (library, *vars(library).values(), *characters, *self.clips.values()):
            memo[id(baked)] = baked
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def _make_room(self) -> None:
        before = len(self.builds)
        count = max(2 * before, 2)
        self.gesture_layer.make_room(count)
        self.sources.carried = self.base_poses = grown(self.sources.carried, count)
        self.builds, self.gazes.rows = grown(self.builds, count), grown(self.gazes.rows, count)
        self.rotations, self.positions, self.orientations = (
            grown(rows, count) for rows in (self.rotations, self.positions, self.orientations)
        )
        self._free_rows = list(range(count - 1, before - 1, -1))
