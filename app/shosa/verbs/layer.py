"""The verbs that all the agents of a stage are performing. Each agent is a row."""

import numpy as np

from shosa.anim.splice import SPLICE
from shosa.motion import channels
from shosa.motion.jit import Array, Record, records
from shosa.verbs import idle, noise, requests, rests, sequencer, state
from shosa.verbs.adverbs import FLOW_AXIS, IDLE_PARAMETER
from shosa.verbs.flow.follow_through import FollowThrough
from shosa.verbs.library import BREATH, SWAY, Library
from shosa.verbs.pacing import Manner
from shosa.verbs.verb import Verb
from shosa.workers import MOST_THREADS

NO_TARGET: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
START_LANE = 90

Ending = tuple[int, int, float]  # the row, the action and the time at which a gesture ended


def grown(rows: Array, count: int) -> Array:
    """A copy with `count` rows, the new ones zeroed."""
    more = np.zeros((count, *rows.shape[1:]), rows.dtype)
    more[: len(rows)] = rows
    return more


class GestureLayer:
    def __init__(self, library: Library) -> None:
        self.performers = records(0, state.PERFORMER)
        self.plays = np.zeros((0, state.SLOTS), state.PLAY)
        self.splices = records(0, SPLICE)
        self.rests = records(0, rests.REST)
        self._rests_end = 0.0  # nobody is in one after this time
        self.gestures = np.zeros((0, channels.COUNT))  # the splice step's output
        self.rows = np.zeros((0, channels.COUNT))  # that, over the stance, idle motion and walk
        self._endings = [records(0, state.ENDING)]  # for each thread, as the tables are
        self._fated: dict[int, float] = {}  # rows with a change to come, and its time
        self._trailing = FollowThrough()
        self.use(library)

    def learn(self, verb: Verb) -> None:
        """Performances that have begun go on with the verb that they had."""
        self._settle()
        playing = self.plays["verb"][self.performers["present"]]
        playing = np.delete(playing[:, : state.FORMER_SLOT], state.REQUEST_SLOT, axis=1)
        self.use(self.library.adding([verb], np.unique(playing).tolist()))

    def use(self, library: Library) -> None:
        self.library, self.performers["weighed"] = library, False
        self._tables = [
            state.VerbTable(library.table, library.spaces, library.controls, scratch)
            for scratch in np.zeros((MOST_THREADS, state.SCRATCH_ROWS, state.MOST_WIDTH))
        ]

    def make_room(self, count: int) -> None:
        self.performers, self.plays, self.splices, self.gestures, self.rows = (
            grown(rows, count)
            for rows in (self.performers, self.plays, self.splices, self.gestures, self.rows)
        )
        self.rests = grown(self.rests, count)
        most = count * state.GESTURE_SLOTS
        self._endings = [records(most, state.ENDING) for _ in range(MOST_THREADS)]

    def add(self, row: int, seed: int, time: float) -> None:
        for rows in (self.performers, self.plays, self.splices):
            rows[row] = np.zeros((), rows.dtype)
        performer, plays, self.rests[row] = self.performers[row], self.plays[row], rests.NO_REST
        performer.present, performer.seed = True, seed
        performer.clock = performer.parameters_set = time
        performer.goals[IDLE_PARAMETER] = performer.parameters[IDLE_PARAMETER, 0] = 1.0
        plays["verb"] = state.NO_VERB
        for slot, loop in ((state.BREATH_SLOT, BREATH), (state.SWAY_SLOT, SWAY)):
            share = (1 + noise.draw(seed, START_LANE, loop)) / 2
            plays[slot].verb, plays[slot].phase = loop, share * self.library.verbs[loop].marks[-1]

    def remove(self, row: int) -> None:
        self._settle()
        self.performers[row].present = False
        self._trailing.keep(self._trailing.rows != row)

    def set_parameters(
        self, row: int, parameters: list[int], goals: list[float], time: float
    ) -> None:
        """Give these smoothed parameters new goals."""
        self._settle()
        self.performers["goals"][row, parameters] = goals
        if self.performers["goals"][row, FLOW_AXIS]:
            self._trailing.include(row, time)
        self.perform(time, slice(row, row + 1), state.SET_GOALS)

    def play(
        self,
        row: int,
        verb: int,
        action: int,
        hold: bool,
        target: tuple[float, ...],
        manner: Manner,
        time: float,
    ) -> None:
        """Start a gesture. Those that owned any of its parts must have been dropped."""
        self._fated.pop(row, None)  # one splice serves for both
        requests.request(self.plays, row, verb, action, hold, manner.laps)
        if manner.knots or manner.jitter or target != NO_TARGET:
            play = self.plays[row, state.REQUEST_SLOT]
            play["target"], play["jitter"] = target, manner.jitter
            if count := len(manner.knots):
                play["knot_count"], play["knots"][:count] = count, manner.knots
        self.perform(time, slice(row, row + 1), state.PLAY_REQUEST)

    def play_of(self, row: int, action: int) -> Record:
        """The running play of this action, or None."""
        slot = requests.find(self.plays, row, action, state.GOES_ON)
        return None if slot == requests.NO_SLOT else self.plays[row, slot]

    def drop(self, row: int, action: int, time: float) -> None:
        """Cut a gesture off, if it has not ended by itself."""
        self._decide(row, action, state.DROPPED, time)

    def relax(self, row: int, action: int, time: float) -> None:
        """Have a gesture go on from the end of its stroke."""
        self._decide(row, action, state.RELAXES, time)

    def rest(self, row: int, name: str, time: float, seconds: float) -> None:
        """Have the arms take up a rest and keep it for so long. They must not be in another."""
        self.rests[row] = rests.RESTS.index(name), time, time + seconds, rests.TAKING_UP
        self._rests_end = max(self._rests_end, time + seconds + rests.TAKING_UP)

    def is_resting(self, row: int, time: float) -> bool:
        return bool(time < self.rests["ends"][row] + self.rests["leaving"][row])

    def end_rest(self, row: int, time: float) -> None:
        if time < self._rests_end and time < self.rests["ends"][row]:
            self.rests["ends"][row], self.rests["leaving"][row] = time, rests.CALLED_AWAY

    def catch_up(self, time: float) -> list[Ending]:
        """Do what cannot be done a few rows at a time. Call it before `perform`."""
        if self._fated:
            self._settle()
        endings = []
        while len(self._trailing.rows) and (due := self._trailing.due) <= time:
            endings += self.perform(due, slice(0, len(self.performers)), state.SAMPLE)
            self._trailing.tick(self.performers, self.gestures)
        return endings

    def perform(self, time: float, rows: slice, order: int, thread: int = 0) -> list[Ending]:
        """Move the phases on, and then carry out an order. SAMPLE fills `gestures`."""
        endings = self._endings[thread]
        count = sequencer.perform(
            self.performers,
            self.plays,
            self.splices,
            self.gestures,
            self._tables[thread],
            endings,
            time,
            rows.start,
            rows.stop,
            order,
        )
        return endings[:count].tolist() if count else []

    def embellish(self, time: float, rows: slice) -> None:
        """Add the follow-through and the arms' rests to what was sampled."""
        if len(self._trailing.rows):
            self._trailing.lay(time, self.gestures)
        if time < self._rests_end:
            rests.lay(self.rests[rows], *rests.paths(), time, self.gestures[rows])

    def underlay(self, time: float, rows: slice, base_poses: Array, thread: int = 0) -> None:
        table, first, end = self._tables[thread], rows.start, rows.stop
        idle.underlay(
            self.performers,
            self.plays,
            base_poses,
            self.gestures,
            time,
            table,
            self.rows,
            first,
            end,
        )

    def _decide(self, row: int, action: int, fate: int, time: float) -> None:
        if requests.find(self.plays, row, action, fate) != requests.NO_SLOT:
            self._fated[row] = time

    def _settle(self) -> None:
        """Splice over the gestures that were dropped or relaxed with none to take their place."""
        while self._fated:
            row, time = self._fated.popitem()
            self.perform(time, slice(row, row + 1), state.MEET_FATES)
