"""The arbiter. A body runs actions, and the parts that they claim decide which may run together.

`docs/architecture.md` has the table that follows from this, and an example of a new action.
"""

import math
from enum import Enum, auto
from typing import TypeVar

from shosa import vocabulary
from shosa.actions.clock import Clock, Timer
from shosa.actions.events import FINISHED, INTERRUPTED, STARTED, Choice, Event
from shosa.actions.interests import Interests
from shosa.anim.parts import LOWER_BODY, NO_PART, Part
from shosa.cast.cast import Cast, Member
from shosa.errors import BadValueError
from shosa.motion.jit import Array, Record
from shosa.verbs.adverbs import IDLE_PARAMETER

MOST_QUEUED = 64
ENDS_A_REST = ~(Part.HEAD | Part.GAZE)
NEW_FEELING = 0.3  # a change of the adverbs that ends one too
QUEUE_TICK = 1 / 60  # s between looks at whether the queue's turn has come


class Policy(Enum):
    """What a new action does about those that claim any of its parts."""

    INTERRUPT = auto()
    QUEUE = auto()
    IF_FREE = auto()


class Action:
    """Something that an agent does over time. It is plain data, since seeking copies it.

    Its constructor raises if it cannot be done, and changes nothing. From `begin` on it may change
    its body, and it runs until it or another ends it.
    """

    name = ""  # of its events
    claims = NO_PART
    yields_to = NO_PART  # it stops when an action that does not yield claims any of these
    silent = False  # whether it has no events
    starts_late = False  # whether it calls `Body.announce` itself, when it really begins
    outlasts_stop = False  # whether `Body.stop` leaves it running
    is_pastime = False  # whether it ends as soon as the agent is given something else to do
    steps_aside = False  # whether the body may make way for others, though this claims its legs

    id = 0
    parent: "Action | None" = None
    was_queued = False
    outcome = ""  # the kind of its last event, once it has ended
    timer: Timer | None = None

    def begin(self, body: "Body") -> None:
        """Start. The actions that claimed its parts have ended."""

    def wake(self, body: "Body") -> None:
        """Go on, at the time given to `Body.wake_at`, or because a child has ended by itself."""

    def release(self, body: "Body", taken: Part) -> None:
        """Let go of all that it drives, however it ended. The next action has the `taken` parts."""

    def stop(self, body: "Body") -> None:
        """End gracefully, now or soon."""
        body.interrupt(self)

    def waits_for(self, other: "Action") -> bool:
        """Whether it would wait for `other`, if it were queued."""
        return bool(self.claims & other.claims)

    def make_way(self, body: "Body") -> bool:
        """Wind up for a queued action, and return whether that may take over now."""
        return False

    def has_succeeded(self, body: "Body") -> bool:
        """Whether being cut off now would count as finishing."""
        return False

    def choices(self) -> tuple[Choice, ...]:
        """What it offers to do next."""
        return ()

    def message(self, body: "Body", kind: str) -> str:
        """The message of its `started` event, or of its last."""
        return ""

    def seconds(self, body: "Body", kind: str) -> float:
        """The `seconds` of such an event."""
        return 0.0


Kind = TypeVar("Kind", bound=Action)


class Body:
    """One agent, as actions see it. Only this class starts and ends actions, and tells of that."""

    def __init__(
        self, member: Member, cast: Cast, clock: Clock, everyone: dict[str, "Body"]
    ) -> None:
        self.member, self.name, self.row = member, member.name, member.row
        self.cast, self.clock, self.everyone = cast, clock, everyone
        self.running: list[Action] = []  # in the order in which they began
        self.queue: list[Action] = []
        self.voice_queue: list[Action] = []  # speech waits only for speech
        self.interests = Interests()
        self.turning_to: float | None = None  # the facing of its last turn on the spot
        self.expression = 0  # the id of the additive track that a script has left on its face
        self.scripted_gesture: float | None = None  # when one is next due; None in no script
        self._queue_timer: Timer | None = None

    @property
    def time(self) -> float:
        return self.clock.time

    @property
    def base_pose(self) -> Record:
        return self.cast.sources.pose(self.row)

    @property
    def positions(self) -> Array:
        """(55, 3) its joints now. No other body is posed for this."""
        self.cast.pose_one(self.row)
        return self.cast.positions[self.row]

    def set_adverbs(self, adverbs: dict[str, float]) -> None:
        axes = self.cast.gesture_layer.library.axes
        parameters = [axes.index(vocabulary.choice("adverb", axis, axes)) for axis in adverbs]
        before = self.cast.gesture_layer.performers["goals"][self.row, parameters].tolist()
        if math.dist(before, adverbs.values()) > NEW_FEELING:
            self.cast.gesture_layer.end_rest(self.row, self.time)
        self.cast.gesture_layer.set_parameters(self.row, parameters, [*adverbs.values()], self.time)
        self.cast.restyle(self.member)

    @property
    def idle(self) -> float:
        """The amount of idle motion, as it was last set."""
        return float(self.cast.gesture_layer.performers["goals"][self.row, IDLE_PARAMETER])

    def set_idle(self, amount: float) -> None:
        self.cast.gesture_layer.set_parameters(self.row, [IDLE_PARAMETER], [amount], self.time)
        if not amount:
            self.cast.gesture_layer.end_rest(self.row, self.time)

    def find(self, kind: type[Kind]) -> Kind | None:
        """The latest running action of this kind."""
        for each in reversed(self.running):
            if isinstance(each, kind):
                return each
        return None

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [each for each in self.running if isinstance(each, kind)]

    def is_free(self, parts: Part) -> bool:
        """Whether no action claims any of these parts, or is queued for them."""
        return not any(each.claims & parts for each in (*self.running, *self.queue))

    def start(
        self, action: Action, policy: Policy = Policy.INTERRUPT, parent: Action | None = None
    ) -> int:
        """Run an action, and return its id; or 0, if it was to run only on parts that are free.

        A child shares its `parent`'s parts, and ends with it.
        """
        if policy is Policy.IF_FREE and not self.is_free(action.claims):
            return 0
        queue = self.voice_queue if action.claims == Part.VOICE else self.queue
        if policy is Policy.QUEUE and len(queue) >= MOST_QUEUED:
            raise BadValueError(f"{self.name} has {MOST_QUEUED} actions queued already")
        action.id, action.parent = self.clock.new_id(silent=action.silent), parent
        if policy is Policy.QUEUE:
            action.was_queued = True
            queue.append(action)
            if queue is self.queue:
                self._serve_queue()
            self._serve_voice()
        else:
            self.clear(action.claims, action)
            self._begin(action)
        return action.id

    def clear(self, parts: Part, successor: Action | None = None) -> None:
        """Interrupt all that claims any of these parts, and a queue that was waiting for it."""
        for other in [each for each in self.running if each.claims & parts]:
            if not other.outcome and not _descends(successor, other):
                waited_for = self.queue and self.queue[0].waits_for(other)
                self.interrupt(other, successor.claims if successor else NO_PART)
                if waited_for:
                    self.drop_queue()

    def interrupt(self, action: Action, taken: Part = NO_PART) -> None:
        if not action.outcome:
            self.end(action, FINISHED if action.has_succeeded(self) else INTERRUPTED, taken=taken)
            if action.claims & Part.VOICE:
                self._drop(self.voice_queue)

    def end(
        self,
        action: Action,
        kind: str = FINISHED,
        *,
        at: float | None = None,
        taken: Part = NO_PART,
    ) -> None:
        """`at` is the time of an end that a kernel found within the last step."""
        action.outcome = kind
        self.running.remove(action)
        doers = self.clock.doers[type(action)]
        del doers[self.name]
        for each in self.running:
            if type(each) is type(action):
                doers[self.name] = each
        if action.claims & LOWER_BODY:
            self.pin()
        if action.timer:
            self.wake_at(action, math.inf)
        self._tell_of_itself(action, kind, at)
        for child in [each for each in self.running if each.parent is action]:
            self.interrupt(child, taken)
        action.release(self, taken)

    def stop(self) -> None:
        """End all but walks and postures gracefully, and drop the queue."""
        for action in list(self.running):
            if not (action.outcome or action.outlasts_stop):
                action.stop(self)
        self.drop_queue()

    def end_pastimes(self) -> None:
        for action in [each for each in self.running if each.is_pastime]:
            self.interrupt(action)

    def end_all(self) -> None:
        while self.running:
            self.interrupt(self.running[0])
        self.drop_queue()

    def drop_queue(self) -> None:
        self._drop(self.queue)

    def wake_at(self, action: Action, time: float) -> None:
        """Set an action's one timer, in place of any that it had."""
        if action.timer:
            action.timer.cancel()
        action.timer = self.clock.call_at(time, self._wake, action) if time < math.inf else None

    def pin(self) -> None:
        """Tell the walker whether an action needs the body to keep its place."""
        needs = [each for each in self.running if not each.steps_aside and each.claims & LOWER_BODY]
        self.member.walker.pin(self.row, is_pinned=bool(needs))

    def announce(self, action: Action) -> None:
        self._tell_of_itself(action, STARTED)

    def tell(
        self,
        action: Action,
        kind: str,
        message: str = "",
        at: float | None = None,
        seconds: float = 0.0,
    ) -> None:
        """Report on an action. A silent one speaks as its parent."""
        while action.silent and action.parent:
            action = action.parent
        time = self.clock.time if at is None else at
        event = Event(kind, time, self.name, action.name, action.id, message, seconds)
        self.clock.events.append(event)

    def _tell_of_itself(self, action: Action, kind: str, at: float | None = None) -> None:
        if not action.silent:
            self.tell(action, kind, action.message(self, kind), at, action.seconds(self, kind))

    def _drop(self, queue: list[Action]) -> None:
        while queue:
            (action := queue.pop(0)).outcome = INTERRUPTED
            self._tell_of_itself(action, INTERRUPTED)

    def _begin(self, action: Action) -> None:
        if action.claims and not action.yields_to:
            for other in [each for each in self.running if each.yields_to]:
                if other.yields_to & action.claims:
                    other.stop(self)
        self.running.append(action)
        self.clock.doers[type(action)][self.name] = action
        if action.claims & ENDS_A_REST:
            self.cast.gesture_layer.end_rest(self.row, self.time)
        if action.claims & LOWER_BODY:
            self.pin()
        if not action.starts_late:
            self.announce(action)
        action.begin(self)

    def _wake(self, action: Action) -> None:
        action.timer = None
        action.wake(self)
        while action.outcome and action.parent and not action.parent.outcome:
            (action := action.parent).wake(self)
        if action.outcome and self.queue:
            self._serve_queue()
        self._serve_voice()

    def _serve_voice(self) -> None:
        if self.voice_queue and not any(each.claims & Part.VOICE for each in self.running):
            self._begin(self.voice_queue.pop(0))

    def _serve_queue(self) -> None:
        """Start the first that waits, once all that it waits for have made way."""
        if self._queue_timer:
            self._queue_timer.cancel()
        while self.queue:
            first = self.queue[0]
            ready = [each.make_way(self) for each in list(self.running) if first.waits_for(each)]
            if not all(ready):
                self._queue_timer = self.clock.call_at(self.time + QUEUE_TICK, self._serve_queue)
                return
            del self.queue[0]
            for other in [each for each in self.running if each.claims & first.claims]:
                if not other.outcome:
                    self.end(other, taken=first.claims)
            self._begin(first)


def _descends(action: Action | None, ancestor: Action) -> bool:
    while action and action is not ancestor:
        action = action.parent
    return action is ancestor
