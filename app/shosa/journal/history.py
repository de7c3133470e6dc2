"""When each speech and each block of a script was played, which its command does not say."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from shosa import commands
from shosa.actions.events import FINISHED, INTERRUPTED, SCRIPT, SPEECH, Event
from shosa.bml.model import BLOCK

BLOCK_STARTS, BLOCK_ENDS = f":{BLOCK}:start", f":{BLOCK}:end"
ENDINGS = FINISHED, INTERRUPTED


class Span(NamedTuple):
    """A speech or a block, from its start to its end on the stage's clock."""

    owner: str | int  # the agent who speaks, or the action of the block's script
    name: str  # the words, or the block's id
    start: float
    end: float

    def overlaps(self, start: float, end: float) -> bool:
        return self.start < end and (self.end > start or self.start >= start)


@dataclass
class History:
    actions: dict[int, int] = field(
        default_factory=dict
    )  # that were begun, by their command's index
    events: list[Event] = field(default_factory=list)

    def note_command(self, index: int, command: commands.Command, result: object) -> None:
        if isinstance(command, commands.Perform | commands.Ask | commands.Say) and isinstance(
            result, int
        ):
            self.actions[index] = result

    def note_events(self, events: Iterable[Event]) -> None:
        self.events += [
            each
            for each in events
            if each.name in (SPEECH, SCRIPT) or each.name.endswith((BLOCK_STARTS, BLOCK_ENDS))
        ]

    def until(self, time: float, commands_done: int) -> "History":
        actions = {at: action for at, action in self.actions.items() if at < commands_done}
        return History(actions, [each for each in self.events if each.time <= time])

    def speeches(self) -> dict[int, Span]:
        """By action, those that have started. The name is all of the text that was known then."""
        ends = self.speech_endings()
        return {
            e.action: Span(
                e.agent, e.message, e.time, ends[e.action].time if e.action in ends else math.inf
            )
            for e in self.events
            if e.name == SPEECH and e.kind == "started"
        }

    def speech_endings(self) -> dict[int, Event]:
        return {e.action: e for e in self.events if e.name == SPEECH and e.kind in ENDINGS}

    def blocks(self) -> list[Span]:
        """One that is broken off is taken to last until it ends after all, or its script does."""
        spans, ends = [], dict[tuple[int, str], float]()
        for each in reversed(self.events):
            block = each.name.partition(":")[0]
            if each.name == SCRIPT and each.kind in ENDINGS:
                ends[each.action, ""] = each.time
            elif each.kind == "sync" and each.name.endswith(BLOCK_ENDS):
                ends[each.action, block] = each.time
            elif each.kind == "sync":
                end = min(ends.get((each.action, name), math.inf) for name in (block, ""))
                spans.append(Span(each.action, block, each.time, end))
        return spans
