"""Has bodies take turns at narrow places, and step aside for those whose turn it is.

All turns have one order, and a body waits only for those before it, so the first always goes.
Nothing here runs unless a command, the kernel or another walker has news.
"""

import cmath
import dataclasses
import math
from collections.abc import Sequence

import numpy as np

from shosa.locomotion.routes import Point
from shosa.locomotion.steps import state, turns
from shosa.locomotion.steps.navigator import MOST_SETBACKS, Navigator
from shosa.locomotion.steps.state import Crowd, as_place, as_points
from shosa.locomotion.steps.turns import GIVING_WAY, SPACING, Notice, Turn, gaps
from shosa.motion.jit import Array

APPROACH = 2.7  # m before a narrow place, at which a body asks for its turn
PROGRESS = 0.3  # m that a body goes in its turn, before the others think again
USUAL_SPEED = 1.2  # m/s, to guess who gets there first
GROUP = 6.0  # s after the first of a group, within which others who go its way may join it
IN_THE_WAY = 0.56  # m from a lane; routes pass those who stand a little further off
JAM = 1.2  # m round the place where a body was stuck, which it then treats as narrow
STOPPING = 0.6  # s of its velocity, by which a body stops ahead of where it is
ELBOW_ROOM = 0.75  # m between a waiting place and anyone else
MOST_HOLD_UPS = 10  # times that a body may be stuck in one turn
MOST_PASSES = 3  # over the turns at one instant, since one decision may change another
NEARBY = 6.0  # m from a body's passage, within which other turns matter to where it waits


class Traffic:
    def __init__(self, crowd: Crowd, navigator: Navigator) -> None:
        self._crowd, self._navigator = crowd, navigator
        self._turns: dict[int, Turn] = {}
        self._foreign: list[Turn] = []  # of other walkers' bodies
        self._new: list[Turn] = []  # those that have no ticket yet
        self._jams: dict[int, complex] = {}
        self._homes: dict[int, complex] = {}  # of idle bodies that have stepped aside
        self._is_stale = False

    def notice(self) -> Notice:
        places, modes = self._crowd.steerings["place"], self._crowd.bodies["mode"]
        return Notice(
            turns=[dataclasses.replace(each) for each in self._turns.values()],
            idle=places[self._navigator.would_step_aside()],
            walking=places[(modes == state.STEPPING) | (modes == state.STARTING)],
        )

    def hear(self, notices: Sequence[Notice]) -> None:
        before, self._foreign = self._foreign, [turn for each in notices for turn in each.turns]
        self._is_stale |= bool(before or self._foreign)

    def is_aside(self, slot: int) -> bool:
        """Whether a body with no goal has left its place to let someone through."""
        return slot in self._homes

    def is_waiting(self, slot: int) -> bool:
        return slot in self._turns and self._turns[slot].spot is not None

    def forget(self, slot: int) -> None:
        """End whatever a body was doing here, since it has a new command or is gone."""
        if self._turns or self._homes or self._jams:
            self._homes.pop(slot, None)
            self._end_turn(slot)
            body = self._crowd.bodies[slot]
            body["waits"] = body["is_aside"] = False

    def arrive(self, slot: int) -> bool:
        """Take note that a body has come to rest. Return whether that ends a walk."""
        self._is_stale |= bool(self._turns or self._foreign)
        if self.is_waiting(slot):
            self._measure(slot, self._navigator.way_on(slot))
            return False
        was_aside = self.is_aside(slot)
        self.forget(slot)
        return not was_aside

    def reroute(self, slot: int, tick: int) -> None:
        if self.is_waiting(slot):
            self._wait(self._turns[slot], tick)
        else:
            self._navigator.find_route(slot, tick)
            if slot in self._turns:
                self._crowd.bodies["checkpoint"][slot] = math.inf

    def get_unstuck(self, slot: int, tick: int) -> None:
        """Go round those who hold a body up; failing that, take turns with them; or give up."""
        bodies, navigator = self._crowd.bodies, self._navigator
        bodies["setbacks"][slot] += 1
        bodies["stalled"][slot] = 0.0
        if self.is_waiting(slot):
            self._wait(self._turns[slot], tick)
        elif bodies["setbacks"][slot] > (MOST_HOLD_UPS if slot in self._turns else MOST_SETBACKS):
            self._end_turn(slot)
            navigator.give_up(slot, tick)
        elif slot in self._turns or not navigator.go_round(slot, tick):
            place = complex(self._crowd.steerings["place"][slot])
            for each in (slot, *navigator.blockers(slot)):
                if bodies["waypoints"][each] and not self.is_waiting(each):
                    self._jams[each], bodies["checkpoint"][each] = place, math.inf
            navigator.find_route(slot, tick)
            bodies["checkpoint"][slot] = math.inf

    def look_ahead(self, slot: int, tick: int) -> None:
        """Begin, update or end a body's turn, and set the checkpoint at which to look again."""
        body = self._crowd.bodies[slot]
        body["checkpoint"] = 0.0
        if body["waypoints"] and not self.is_waiting(slot):
            ahead = self._measure(slot, self._navigator.remaining(slot))
            body["checkpoint"] = self._crowd.steerings["left"][slot] - max(ahead, PROGRESS)
            body["in_file"] = slot in self._turns and self._turns[slot].first == 0

    def review(self, tick: int) -> bool:
        """Decide who goes and who waits, if anything has changed. Return whether it had."""
        if not self._is_stale:
            return False
        for _ in range(MOST_PASSES):
            if self._is_stale:
                self._decide(tick)
        return True

    def _decide(self, tick: int) -> None:
        self._is_stale, new = False, self._issue_tickets(tick)
        order = self._order()
        for index, turn in enumerate(order):
            if self._turns.get(turn.slot) is not turn:
                continue
            goes = turn.spot is None
            is_under_way = goes and turn.slot not in new
            if any(turns.must_wait(turn, o, is_under_way=is_under_way) for o in order[:index]):
                if goes or self._is_in_a_lane(turn):
                    self._wait(turn, tick)
            elif not goes:
                self._go(turn, tick)
        self._clear_lanes(tick)

    def _order(self) -> list[Turn]:
        return sorted([*self._turns.values(), *self._foreign], key=lambda each: each.rank)

    def _end_turn(self, slot: int) -> None:
        self._is_stale |= self._turns.pop(slot, None) is not None
        self._jams.pop(slot, None)
        self._crowd.bodies["in_file"][slot] = False

    def _measure(self, slot: int, way: list[Point]) -> float:
        """Fit a body's turn to its way. Return the metres that it may go before it needs one."""
        lane = turns.lane_along(np.array([as_place(each) for each in way]))
        homes = [home for other, home in self._homes.items() if other != slot]
        homes += [each.lane[-1] for each in self._foreign if each.is_idle]
        people = np.r_[self._navigator.movable_places(slot), homes]
        is_narrow = self._navigator.region(slot).is_narrow(as_points(lane))
        is_narrow |= gaps(lane, people) < IN_THE_WAY
        is_narrow |= abs(lane - self._jams.get(slot, math.inf)) < JAM
        stretch, turn = turns.first_stretch(is_narrow), self._turns.get(slot)
        if turn and turn.spot is not None:
            stretch = stretch or (len(lane) - 1, len(lane))
        elif not stretch or stretch[0] * SPACING > APPROACH + PROGRESS * (1 + bool(turn)):
            if turn:
                self._crowd.bodies["setbacks"][slot] //= 2
            self._end_turn(slot)
            return stretch[0] * SPACING - APPROACH if stretch else math.inf
        lane, self._is_stale = lane[: stretch[1] + turns.BEYOND], True
        if turn:
            turn.lane, (turn.enters, turn.leaves) = lane, stretch
        else:
            self._turns[slot] = Turn(slot, lane, *stretch, self.is_aside(slot))
            self._new.append(self._turns[slot])
        return 0.0

    def _issue_tickets(self, tick: int) -> set[int]:
        """First come, first served; but those who go the same way go together."""
        new, self._new = sorted(self._new, key=lambda each: (each.enters, each.slot)), []
        slots = {each.slot for each in new}
        known = [each for each in self._order() if each.slot not in slots]
        for turn in new:
            due = tick * state.TICK + turn.enters * SPACING / USUAL_SPEED
            groups = [
                each.ticket[0]
                for each in known
                if due - each.ticket[0] < GROUP
                and (ahead := turns.lead(turn, each)) is not None
                and not math.isnan(ahead)
            ]
            turn.ticket = min([due, *groups]), due
            known.append(turn)
        return slots

    def _lanes(self, but: int) -> Array:
        """The points of the lanes that are in use."""
        going = [each.lane for each in self._order() if each.spot is None and each.slot != but]
        return np.concatenate([np.zeros(0, complex), *going])

    def _is_in_a_lane(self, turn: Turn) -> bool:
        """Whether a body that waits is in the way, where it is going or where it came to rest."""
        is_there = not self._crowd.bodies["waypoints"][turn.slot]
        place = self._crowd.steerings["place"][turn.slot] if is_there else turn.spot
        return bool(gaps(np.array([place]), self._lanes(turn.slot))[0] < IN_THE_WAY)

    def _go(self, turn: Turn, tick: int) -> None:
        body = self._crowd.bodies[turn.slot]
        turn.spot, body["facing"], body["waits"], body["setbacks"] = None, turn.facing, False, 0
        self._navigator.resume(turn.slot, tick)
        self.look_ahead(turn.slot, tick)

    def _wait(self, turn: Turn, tick: int) -> None:
        """Send a body to a place that leaves the lanes clear, to face the way it will go."""
        body, here = self._crowd.bodies[turn.slot], self._crowd.steerings["place"][turn.slot]
        way = self._way_aside(turn) if body["setbacks"] <= MOST_HOLD_UPS else []
        if not way and not turn.is_cornered:
            turn.is_cornered = self._is_stale = True
        if turn.spot is None:
            turn.facing, body["waits"], body["in_file"] = float(body["facing"]), True, False
        elif not way and not body["waypoints"]:
            return
        turn.spot = as_place(way[-1]) if way else complex(here)
        is_outside = turn.enters > 1 or turn.is_idle
        toward = turn.lane[min(turn.enters, len(turn.lane) - 1)] - turn.spot
        body["facing"] = cmath.phase(toward) if is_outside and way else math.nan
        self._navigator.divert(turn.slot, way, tick)

    def _way_aside(self, turn: Turn) -> list[Point]:
        """To the best place to wait at that a body can reach. Empty if there is none."""
        slot, navigator = turn.slot, self._navigator
        steering, region = self._crowd.steerings[slot], navigator.region(slot)
        near = np.r_[turn.passage, steering["place"]]
        others = [o for o in self._order() if o.slot != slot and gaps(o.lane, near).min() < NEARBY]
        going = [each for each in others if each.spot is None]
        spots = turns.spots_around(turn, steering["place"] + STOPPING * steering["velocity"], going)
        taken = [each.spot for each in others if each.spot is not None]
        spots = spots[region.holds(as_points(spots))]
        spots = spots[gaps(spots, np.r_[navigator.standing_places(slot), taken]) > ELBOW_ROOM]
        for each in going:
            spots = spots[gaps(spots, each.lane) > GIVING_WAY]
        is_good = ~region.is_narrow(as_points(spots))
        for each in others if turn.is_idle else (turn, *others):
            is_good &= gaps(spots, each.passage) > turns.OFF_THE_MOUTH
            if each.rank < turn.rank and each.spot is not None:
                is_good &= gaps(spots, each.lane[each.leaves :]) > GIVING_WAY
        coming = [each.lane[0] for each in going]
        return navigator.way_to_any(slot, spots[is_good], coming) or navigator.way_to_any(
            slot, spots, coming
        )

    def _clear_lanes(self, tick: int) -> None:
        """Have idle bodies step out of the lanes that are in use, the furthest along first."""
        asking = [each for each in self._order() if each.spot is None and not each.is_idle]
        if not asking:
            return
        bodies, steerings = self._crowd.bodies, self._crowd.steerings
        idle = np.flatnonzero(self._navigator.would_step_aside())
        for asker in asking:
            apart = abs(steerings["place"][idle, None] - asker.lane[: asker.leaves + turns.MOUTH])
            is_in_the_way = apart.min(axis=1) < IN_THE_WAY
            along = apart.argmin(axis=1)[is_in_the_way].tolist()
            for index, slot in sorted(zip(along, idle[is_in_the_way].tolist(), strict=True))[::-1]:
                if slot in self._turns or index == 0:
                    continue
                home, body = complex(steerings["place"][slot]), bodies[slot]
                turn = Turn(slot, np.array([home, home]), 0, 2, True, (index, index))
                if not self._way_aside(turn):
                    self._navigator.cornered.add(slot)
                    continue
                body["wish"], body["facing"] = home, steerings["heading"][slot]
                body["is_aside"], body["setbacks"] = True, 0
                self._turns[slot], self._homes[slot] = turn, home
                self._wait(turn, tick)
