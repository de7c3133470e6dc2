"""The arrays that hold a row for each agent, and the frame that poses them all."""

from collections.abc import Callable, Mapping
from typing import Self

import numpy as np

from shosa.anim.additive import AdditiveTracks
from shosa.cast.batches import SHARED_FROM, Work, in_batches
from shosa.cast.gazes import Gazes
from shosa.cast.pose_offset import PoseOffset
from shosa.cast.sources import PoseSources
from shosa.figures.props import Prop
from shosa.hands.arms import Arms
from shosa.hands.things import Bodies, Placement
from shosa.ik import posing
from shosa.ik.build import BUILD
from shosa.motion import quat
from shosa.motion.face_weights import write_faces
from shosa.motion.ground import Ground
from shosa.motion.jit import Array, kernel, records
from shosa.motion.kinematics import FACE_WEIGHTS, Pose, forward
from shosa.motion.skeleton import BONE_COUNT, HAND, HIPS
from shosa.motion.visemes import SPOKEN
from shosa.verbs.key_poses import rest_row
from shosa.verbs.layer import Ending, GestureLayer, grown
from shosa.verbs.library import Library
from shosa.verbs.state import NO_ORDER, SAMPLE

Arrival = tuple[int, float]  # the row and the time
News = tuple[list[Ending], list[Arrival]]  # what the kernels found on the way to the present time


@kernel
def place_bones(offsets: Array, rotations: Array, positions: Array, orientations: Array) -> None:
    forward(offsets, rotations, HIPS + 1, BONE_COUNT, positions, orientations)


class Frame:
    def __init__(self, ground: Ground, library: Library, props: Mapping[str, Prop]) -> None:
        self.time = 0.0
        self.gesture_layer = GestureLayer(library)
        self.builds = records(0, BUILD)
        self.gazes, self.additive_tracks = Gazes(), AdditiveTracks()
        self.arms = Arms(props)
        self.sources = PoseSources(ground)
        self.rotations = np.zeros((0, BONE_COUNT, 4))  # local
        self.positions = np.zeros((0, BONE_COUNT, 3))
        self.orientations = np.zeros((0, BONE_COUNT, 4))  # in the world
        self.visemes = np.zeros((0, len(SPOKEN)))
        self._rest = rest_row()
        self._everyone = slice(0, 0)  # no later row has been used
        self._unposed: set[int] = set()  # rows that the last frame did not have
        self._posed_alone: set[int] | None = None  # between frames, the rows that have a pose
        self._offsets: dict[int, PoseOffset] = {}

    def frame(self, time: float) -> News:
        """Move everyone on to `time`, and pose them."""
        self.time, self._posed_alone = time, None
        self._unposed.clear()
        news = self._advance(SAMPLE, self.sources.advance)
        self._pose(self._everyone)
        return news

    def move_to(self, time: float) -> News:
        """Run the ticks up to `time`, between two frames. Poses are worked out when asked for."""
        self.time, self._posed_alone = time, set()
        return self._advance(NO_ORDER, self.sources.tick)

    def _advance(self, order: int, advance_sources: Callable[[float], list[Arrival]]) -> News:
        layer, time, rows = self.gesture_layer, self.time, self._everyone
        ended = layer.catch_up(time)
        if rows.stop < SHARED_FROM:
            return ended + layer.perform(time, rows, order), advance_sources(time)
        return self._advance_crowd(ended, order, advance_sources)

    def _advance_crowd(
        self, ended: list[Ending], order: int, advance_sources: Callable[[float], list[Arrival]]
    ) -> News:
        """Gestures and walkers know nothing of each other, so they can move on side by side."""
        layer, time, endings, arrivals = self.gesture_layer, self.time, {}, []

        def perform(rows: slice, thread: int) -> None:
            endings[rows.start] = layer.perform(time, rows, order, thread)

        in_batches(perform, self._everyone.stop, lambda: arrivals.extend(advance_sources(time)))
        return ended + [each for at in sorted(endings) for each in endings[at]], arrivals

    @property
    def base_poses(self) -> Array:
        """Everyone's, as they were before this instant's commands."""
        return self.sources.all_poses()

    @property
    def bodies(self) -> Bodies:
        self.sources.all_poses()
        return self._bodies()

    def pose_one(self, row: int) -> None:
        """Pose one agent at the present time, unless that has been done."""
        alone = self._posed_alone
        if row in self._unposed or (alone is not None and row not in alone):
            self._unposed.discard(row)
            if alone is not None:
                alone.add(row)
            self._pose_row(row)

    def posed(self) -> Self:
        """This cast, once those who have come since the last frame are posed too."""
        for row in sorted(self._unposed):
            self.pose_one(row)
        return self

    def _pose_row(self, row: int) -> None:
        for needed in (row, *self.gazes.watched_by(row)):
            self.sources.pose(needed)
        self.gesture_layer.perform(self.time, slice(row, row + 1), SAMPLE)
        self._pose(slice(row, row + 1))

    def _pose(self, rows: slice) -> None:
        """From the base poses and the sampled gestures."""
        time, layer, arms = self.time, self.gesture_layer, self.arms
        layer.embellish(time, rows)
        self.gazes.turn(time, rows, self.sources.poses, layer.gestures)  # eyes, head and trunk
        self.additive_tracks.lay(time, rows, layer.gestures, self.visemes)  # speech, nods, faces
        if arms.holds or arms.loose:  # a thing goes with a body, and hands go with the thing
            self._for(rows, self._place)
            arms.move_things(self._bodies(), rows, time)
            self._for(rows, self._finish)
            arms.carry(self.positions, rows)
        else:
            self._for(rows, self._place_and_finish)
        if self._offsets:
            self._ease_offsets(rows)

    def _for(self, rows: slice, work: Work) -> None:
        if rows.stop - rows.start >= SHARED_FROM:
            in_batches(work, rows.stop)
        else:
            work(rows, 0)

    def _place_and_finish(self, rows: slice, thread: int) -> None:
        if self.arms.by_row:
            self._place(rows, thread)
            self._finish(rows, thread)
        else:
            self.gesture_layer.underlay(self.time, rows, self.sources.poses, thread)
            self._run(rows, posing.WHOLLY)

    def _place(self, rows: slice, thread: int) -> None:
        time, layer = self.time, self.gesture_layer
        layer.underlay(time, rows, self.sources.poses, thread)  # stance, breath, the walk's arms
        self.arms.support(self._bodies(), layer.gestures, rows, time)  # weight, for led hands
        self._run(rows, posing.PLACING)  # limits, feet, aim and clearance

    def _finish(self, rows: slice, thread: int) -> None:
        self.arms.solve(self._bodies(), rows, self.time)  # reach and grasp, with trunk and balance
        self._run(rows, posing.LIMITING)

    def _run(self, rows: slice, stages: int) -> None:
        posing.pose(
            self.builds,
            self.sources.poses,
            self.gesture_layer.rows,
            self.rotations,
            self.positions,
            self.orientations,
            self._rest,
            rows.start,
            rows.stop,
            stages,
        )

    def _bodies(self) -> Bodies:
        """With the base poses as they are, though some may be stale."""
        bones = self.rotations, self.positions, self.orientations
        return Bodies(self.builds, self.sources.poses, self.gesture_layer.rows, *bones)

    def _ease_offsets(self, rows: slice) -> None:
        """After a take-over."""
        time = self.time
        for row, offset in list(self._offsets.items()):
            if time >= offset.ends:
                del self._offsets[row]
            elif rows.start <= row < rows.stop:
                self.show(row, *offset.over(self.positions[row, HIPS], self.rotations[row], time))
                self._run(slice(row, row + 1), posing.LIMITING)

    def pose(self, row: int) -> Pose:
        face = self.faces(slice(row, row + 1))[0]
        return Pose(self.positions[row].copy(), self.orientations[row].copy(), face)

    def faces(self, rows: slice) -> Array:
        """(rows, FACE_WEIGHTS)"""
        said = self.visemes[rows]
        write_faces(
            self.gesture_layer.rows[rows], said, out := np.empty((len(said), len(FACE_WEIGHTS)))
        )
        return out

    def show(self, row: int, hips: Array, rotations: Array) -> None:
        """Put another pose in place of the computed one, until the next frame.

        A thing that is held goes with the hand.
        """
        hold = self.arms.holds.get(row)
        hand = HAND[min(hold.grips)] if hold else HIPS
        wrist, turn = self.positions[row, hand].copy(), self.orientations[row, hand].copy()
        self.rotations[row], self.positions[row, HIPS] = rotations, hips
        self.orientations[row, HIPS] = rotations[HIPS]
        pose = self.positions[row], self.orientations[row]
        place_bones(self.builds["offsets"][row], self.rotations[row], *pose)
        if hold:
            turn = quat.mul(self.orientations[row, hand].tolist(), quat.inverse(turn.tolist()))
            place, own = hold.thing.shown
            x, y, z = (self.positions[row, hand] + quat.rotate(turn, place - wrist)).tolist()
            hold.thing.shown = Placement((x, y, z), quat.mul(turn, own))

    def ease_from(self, row: int, hips: Array, rotations: Array) -> None:
        """Give a body this pose now, and take it smoothly to its own."""
        self._offsets.pop(row, None)
        self._pose_row(row)
        own = self.positions[row, HIPS], self.rotations[row]
        self._offsets[row] = PoseOffset((hips, rotations), own, self.time)
        self._unposed.discard(row)
        self.show(row, hips, rotations)

    def _make_room(self, count: int) -> None:
        self.gesture_layer.make_room(count)
        self.sources.make_room(count)
        self.builds, self.gazes.rows = grown(self.builds, count), grown(self.gazes.rows, count)
        self.rotations, self.positions, self.orientations = (
            grown(rows, count) for rows in (self.rotations, self.positions, self.orientations)
        )
        self.visemes = grown(self.visemes, count)
