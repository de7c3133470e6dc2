"""The agents of a stage: who has which row of the frame, and which source carries each."""

import copy
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from shosa.anim.base_pose import PoseSource
from shosa.anim.clips import ClipDatabase
from shosa.cast.frame import Frame
from shosa.figures.props import Prop
from shosa.ik.build import build_of
from shosa.locomotion.protocol import Walker
from shosa.locomotion.spec import WalkerSpec
from shosa.motion.character import Character
from shosa.motion.gait import Gait
from shosa.motion.ground import Ground
from shosa.motion.jit import Array
from shosa.motion.skeleton import REFERENCE
from shosa.motion.strides import Strides
from shosa.verbs.library import Library

Place = tuple[float, float, float]  # x, z and facing
Source = TypeVar("Source", bound=PoseSource)

INTRODUCE_EVERY = 0.25  # s between telling each walker where the other bodies are
HIPS_ROOM, ANKLE_ROOM = 0.22, 0.12  # m of floor round each, that a body takes up


@dataclass(eq=False)
class Member:
    """An agent's row, and what it was made with."""

    name: str
    row: int
    character: Character
    spec: WalkerSpec
    walker: Walker
    ghost: bool = False  # whether it and the bodies of other walkers pass through each other
    origin: str = ""  # its character's name, or the path of its file


class Cast(Frame):
    def __init__(self, ground: Ground, library: Library, props: Mapping[str, Prop]) -> None:
        super().__init__(ground, library, props)
        self.ground, self.clips = ground, ClipDatabase()
        self.members: dict[str, Member] = {}
        self.by_row: dict[int, Member] = {}
        self.introduction_due = math.inf
        self._free_rows: list[int] = []

    def add(
        self, name: str, character: Character, spec: WalkerSpec, place: Place, seed: int
    ) -> Member:
        """Stand a newcomer at `place`."""
        if not self._free_rows:
            before = len(self.builds)
            self._make_room(max(2 * before, 2))
            self._free_rows = list(range(len(self.builds) - 1, before - 1, -1))
        walker, row = self._walker(spec), self._free_rows.pop()
        member = self.members[name] = self.by_row[row] = Member(name, row, character, spec, walker)
        self._everyone = slice(0, max(self._everyone.stop, row + 1))
        self.builds[row] = build_of(character)[0]
        self.gesture_layer.add(row, seed, self.time)
        self.gazes.add(row, character.skeleton)
        self._give_to_walker(member, place)
        self.sources.cut(row)
        self._unposed.add(row)
        return member

    def remove(self, member: Member) -> None:
        self.gazes.remove(member.row, self.base_poses, self.time)
        del self.members[member.name], self.by_row[member.row]
        self.sources.detach(member.row)
        self.sources.clip_player.remove_overlays(member.row)
        self.gesture_layer.remove(member.row)
        self.additive_tracks.remove(member.row)
        self.arms.remove(member.row)
        self.builds["present"][member.row] = False
        self._unposed.discard(member.row)
        self._offsets.pop(member.row, None)
        self._free_rows.append(member.row)

    def change_walker(self, member: Member, spec: WalkerSpec) -> None:
        """Have this walker carry a body, standing and with no goal. Its `spec` stays."""
        walks, old = self.walks(member), member.walker
        member.walker = self._walker(spec)
        if walks and member.walker is not old:
            self.return_to_walker(member)

    def introduce_if_due(self) -> bool:
        """Tell each walker where the bodies that it does not carry are. Return whether it did."""
        if self.introduction_due > self.time:
            return False
        solid = [member for member in self.by_row.values() if not member.ghost]
        poses, rows, any_others = self.base_poses, [member.row for member in solid], False
        bodies = np.column_stack([poses["hips"][:, ::2], poses["moving"] > 0.5])[rows]
        notices = {w: w.notice() for w in dict.fromkeys(m.walker for m in solid if self.walks(m))}
        for walker in self.sources.walkers.values():
            own = [self.sources.by_row[m.row] is walker for m in solid]
            heard = [each for other, each in notices.items() if other is not walker and any(own)]
            walker.see_others(bodies[~np.array(own, bool)] if any(own) else bodies[:0], heard)
            any_others |= any(own) and not all(own)
        self.introduction_due = self.time + INTRODUCE_EVERY if any_others else math.inf
        return True

    def floor_taken(self, but: int) -> Array:
        """(n, 3) the x, z and radius of each circle of floor that the other bodies take up."""
        rows = [row for row, member in self.by_row.items() if row != but and not member.ghost]
        poses = self.base_poses
        points = np.concatenate([poses["hips"][:, None], poses["ankles"]], axis=1)[rows, :, ::2]
        radii = np.tile((HIPS_ROOM, ANKLE_ROOM, ANKLE_ROOM), len(rows))
        return np.column_stack([points.reshape(-1, 2), radii])

    def source_of(self, member: Member) -> PoseSource:
        return self.sources.by_row[member.row]

    def walks(self, member: Member) -> bool:
        return self.sources.by_row[member.row] is member.walker

    def carry(self, member: Member, make: Callable[[Place], Source]) -> Source:
        """Splice a body over to another source, which `make` gives it to at its x, z and facing."""
        with self.sources.changing_source(member.row) as place:
            self.sources.detach(member.row)
            self.sources.attach(member.row, source := make(place))
        self.introduction_due = self.time
        return source

    def return_to_walker(self, member: Member) -> None:
        with self.sources.changing_source(member.row) as place:
            self.sources.detach(member.row)
            self._give_to_walker(member, place)

    def halt(self, member: Member) -> None:
        if self.walks(member):
            member.walker.halt(member.row)

    def restyle(self, member: Member) -> None:
        """Tell its walker the gait of its present adverbs."""
        if self.walks(member):
            member.walker.set_gait(member.row, self.gait(member.row))
            member.walker.set_strides(member.row, self._strides(member.row))

    def route(self, member: Member) -> Array:
        return member.walker.route(member.row) if self.walks(member) else np.zeros((0, 2))

    def adverbs(self, row: int) -> dict[str, float]:
        """As they were last set; the motion follows them through a filter."""
        goals = self.gesture_layer.performers["goals"][row].tolist()
        return dict(zip(self.gesture_layer.library.axes, goals, strict=False))

    def gait(self, row: int, **instead: float) -> Gait:
        """That of its adverbs, or of these values `instead` of some."""
        size = self.by_row[row].character.skeleton.leg_length / REFERENCE.leg_length
        return self.gesture_layer.library.gait(self.adverbs(row) | instead, size)

    def stand_at(self, member: Member, place: Place) -> None:
        """Give a body to its walker at another place, at once."""
        self.sources.detach(member.row)
        self._give_to_walker(member, place)
        self.sources.cut(member.row)
        self._unposed.add(member.row)

    def __deepcopy__(self, memo: dict[int, object]) -> "Cast":
        """A copy that shares what was baked."""
        library = self.gesture_layer.library
        characters = (member.character for member in self.members.values())
        shared = self.ground, library, *vars(library).values(), *characters
        memo.update((id(each), each) for each in shared)
        twin = memo[id(self)] = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def _walker(self, spec: WalkerSpec) -> Walker:
        walker = self.sources.walker(spec)
        if len(self.sources.walkers) > 1:
            self.introduction_due = self.time
        return walker

    def _give_to_walker(self, member: Member, place: Place) -> None:
        row, skeleton = member.row, member.character.skeleton
        member.walker.add(row, skeleton, place[:2], place[2], self.gait(row))
        member.walker.set_strides(row, self._strides(row))
        self.sources.attach(row, member.walker)

    def _strides(self, row: int) -> Strides | None:
        return self.gesture_layer.library.strides(self.adverbs(row))
