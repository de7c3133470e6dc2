"""Finds when each line of speech was said, from a recording's commands and its history."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shosa import commands
from shosa.journal.history import History, Span
from shosa.journal.lines import Order
from shosa.speech.lines import Line, length_of
from shosa.speech.rhythm import rhythm_of
from shosa.speech.timings import Timings, Wish


class Said(NamedTuple):
    """A line. Its span ends with its speech, and starts as if that had never starved since."""

    span: Span
    asked: float  # when its speech was
    voice: str = ""
    at: tuple[int, int] | None = None  # if it has its own sound: its command, and its place in that

    def plays(self, start: float, end: float) -> bool:
        """Whether its speech is under way, or waits, between these times."""
        return self.span._replace(start=self.asked).overlaps(start, end)


def lines_said(orders: Sequence[Order], history: History) -> Iterator[Said]:
    """Those of scripts, and then those of `Say` and `SayMore`."""
    endings, timings = history.speech_endings(), Timings()
    asked: dict[int, tuple[float, commands.Say]] = {}  # by action
    lines: dict[int, list[tuple[tuple[int, int], Line]]] = defaultdict(list)
    for at, (time, command) in enumerate((each.time, each.command) for each in orders):
        if isinstance(command, commands.Say) and at in history.actions:
            asked[action := history.actions[at]] = time, command
        elif isinstance(command, commands.SayMore):
            action = command.action
        else:
            continue
        lines[action] += (((at, n), line) for n, line in enumerate(command.lines))
    for action, span in history.speeches().items():
        if action not in asked:
            yield Said(span, span.start)

    done = 0
    ends = {action: endings[action].time if action in endings else math.inf for action in asked}
    for action in sorted(asked, key=ends.__getitem__):
        (time, say), end = asked[action], ends[action]
        while done < len(orders) and orders[done].time <= end:
            _note_timing(timings, orders[done].command)
            done += 1
        start = end - endings[action].seconds if action in endings else time
        for place, line in lines[action]:
            span = Span(say.agent, line.text, start, end)
            yield Said(span, time, say.voice, place if line.timing else None)
            if timing := line.timing or (line.text and timings.of(say.agent, line.text, say.voice)):
                start += length_of(timing, rhythm_of(line.text, timing))


def _note_timing(timings: Timings, command: commands.Command) -> None:
    if isinstance(command, commands.UseVoices):
        timings.voiced = command.on
    elif isinstance(command, commands.Withhold):
        timings.withheld[command.text] = command.timing
    elif isinstance(command, commands.Deliver):
        timings.deliver(Wish(command.agent, command.text, command.voice), command.timing)
