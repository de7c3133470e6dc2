"""A stage's time, its timers, and the events that have not been taken yet."""

import heapq
import math
import operator
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from shosa.actions.events import Event

TIME = operator.attrgetter("time")


@dataclass(eq=False, slots=True)
class Timer:
    due: float
    call: Callable[..., None] | None  # a method, since seeking copies it
    arguments: tuple[Any, ...]

    def cancel(self) -> None:
        self.call, self.arguments = None, ()


class Clock:
    def __init__(self) -> None:
        self.time = 0.0
        self.events: list[Event] = []
        # For each class of action, the latest that each agent is running, by the agent's name.
        self.doers: defaultdict[type, dict[str, Any]] = defaultdict(dict)
        self._timers: list[tuple[float, int, Timer]] = []  # a heap, by time and then by age
        self._timers_set = self._ids = self._silent_ids = 0

    @property
    def due(self) -> float:
        """When the next timer fires."""
        while self._timers and self._timers[0][2].call is None:
            heapq.heappop(self._timers)
        return self._timers[0][0] if self._timers else math.inf

    def call_at(self, time: float, call: Callable[..., None], *arguments: Any) -> Timer:
        self._timers_set += 1
        timer = Timer(max(time, self.time), call, arguments)
        heapq.heappush(self._timers, (timer.due, self._timers_set, timer))
        return timer

    def fire(self) -> None:
        """Fire the next timer, once `time` has been moved to when it is `due`."""
        _, _, timer = heapq.heappop(self._timers)
        if timer.call:
            timer.call(*timer.arguments)

    def new_id(self, *, silent: bool) -> int:
        """An action's id. One that has no events gets a negative id, which users never see."""
        if silent:
            self._silent_ids -= 1
            return self._silent_ids
        self._ids += 1
        return self._ids

    def warn(self, name: str, message: str, agent: str = "", action: int = 0) -> None:
        self.events.append(Event("warning", self.time, agent, name, action, message))

    def take_events(self) -> list[Event]:
        events, self.events = self.events, []
        return sorted(events, key=TIME) if len(events) > 1 else events
