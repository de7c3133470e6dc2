"""Takes out of a recording's commands the words and sound from outside the part that plays.

A stand-in text takes the place of the words, with their timing and rhythm, so nothing moves
differently. `docs/recording.md` says what is kept.
"""

import contextlib
import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import count, pairwise

from msgspec.structs import replace

from shosa import commands
from shosa.bml.model import RESUME, Block, Script
from shosa.bml.reader import read_script
from shosa.bml.redaction import Redactor, StandIn, names_in, stem
from shosa.errors import ShosaError
from shosa.journal.history import History, Span
from shosa.journal.lines import Order
from shosa.speech import spelling
from shosa.speech.rhythm import rhythm_of
from shosa.speech.utterance import Utterance, Word
from shosa.vocabulary import spelt

MOUTH_LINGERS = 0.25  # s either side of a phone, within which it moves the mouth


class Withholding:
    """`orders` are the commands as they may be written, for the part from `start` to `end`.

    While a recording goes on, its `end` is infinite, and the blocks still `to_come` stay whole.
    """

    def __init__(
        self,
        orders: Sequence[Order],
        history: History,
        start: float,
        end: float,
        to_come: Collection[tuple[int, str]] = (),
    ) -> None:
        self._given, self._start, self._end = orders, start, end
        self._speeches = history.speeches()
        self._scripts = _scripts_of(orders)
        self._hosts = _hosts_of(orders, self._scripts)
        script_of = {n: self._hosts.get(at, at) for at, n in history.actions.items()}
        blocks = history.blocks()
        coming = {(script_of.get(action), name) for action, name in to_come}
        self._begun = coming | {(script_of.get(int(b.owner)), b.name) for b in blocks}
        self._playing = coming | {
            (script_of.get(int(b.owner)), b.name) for b in blocks if b.overlaps(start, end)
        }
        self._kept = {each.name for each in self._speeches if each.overlaps(start, end)}
        self._kept |= {b.text for at, block in self._blocks(coming) for b in block.behaviours}
        for order in orders:
            said_within = isinstance(order.command, commands.Say) and start <= order.time < end
            if said_within or isinstance(order.command, commands.Withhold):
                self._kept.add(order.command.text)  # type: ignore[union-attr]
        self._stand_ins = self._choose_stand_ins()
        self._redactor = Redactor(
            self._stand_ins, set().union(*(names_in(b) for _, b in self._blocks(self._playing)))
        )
        self._lingering = self._lingering_mouths()
        self._heard = self._heard_deliveries()
        self._referred = {name for _, block in self._blocks() for name in block.others}
        self.orders = [*self._outlines(), *self._rewritten()]

    def conflicts_with(self, command: commands.Command) -> bool:
        """Whether a later command says words or names a block that have been withheld."""
        if isinstance(command, commands.Say):
            return command.text in self._stand_ins
        if not isinstance(command, commands.Perform):
            return False
        return any(
            any(each.text in self._stand_ins for each in block.behaviours)
            or any(stem(name) in self._redactor.renamed for name in block.others)
            for block in read_script(command.bml).every_block
        )

    def _blocks(
        self, among: Collection[tuple[int | None, str]] | None = None
    ) -> Iterator[tuple[int, Block]]:
        for at, script in self._scripts.items():
            yield from ((at, b) for b in script.every_block if among is None or (at, b.id) in among)

    def _choose_stand_ins(self) -> dict[str, StandIn]:
        marks: dict[str, set[int]] = defaultdict(set)
        for order in self._given:
            if isinstance(order.command, commands.Say | commands.Deliver):
                marks[order.command.text] |= set()
        for _, block in self._blocks():
            for each in (each for each in block.behaviours if each.text):
                marks[each.text] |= set(each.marks.values())
        taken = {text.rstrip("_") for text in self._kept}
        labels = (label for n in count(1) if (label := f"(withheld {n})") not in taken)
        stand_ins = {}
        for text in (text for text in marks if text not in self._kept):
            label = next(labels)  # and a letter after it for each place that has a mark
            places = {place: len(label) + k for k, place in enumerate(sorted(marks[text]))}
            stand_ins[text] = StandIn(label + "_" * len(places), places)
        return stand_ins

    def _lingering_mouths(self) -> dict[str, list[Span]]:
        """The speeches that ended so shortly before the start that the mouth is still closing."""
        found = defaultdict(list)
        for each in self._speeches:
            if self._start - MOUTH_LINGERS < each.end <= self._start:
                found[each.name].append(each)
        return found

    def _heard_deliveries(self) -> set[int]:
        """The indices of those whose sound plays: for each speech, the latest before it."""
        deliveries = defaultdict(list)
        for at, order in enumerate(self._given):
            if isinstance(order.command, commands.Deliver):
                deliveries[order.command.agent, order.command.text].append((order.time, at))
        heard = {own[-1][1] for own in deliveries.values()} if self._end == math.inf else set()
        for each in self._speeches:
            if each.overlaps(self._start, self._end):
                own = deliveries.get((str(each.owner), each.name), ())
                heard.update([at for time, at in own if time <= each.start][-1:])
        return heard

    def _outlines(self) -> Iterator[Order]:
        for text, stand_in in self._stand_ins.items():
            timing = self._outline(text, spelling.guess(text))
            yield Order(0.0, commands.Withhold(stand_in.text, timing))

    def _outline(self, text: str, timing: Utterance) -> Utterance:
        """The timing for a stand-in: a word up to each mark, the rhythm, and no sound."""
        stand_in = self._stand_ins[text]
        times = timing.words[0].start, *map(timing.time_of, stand_in.places), timing.words[-1].end
        places = 0, *stand_in.places.values(), len(stand_in.text)
        words = (Word(*at, *when) for at, when in zip(*map(pairwise, (places, times)), strict=True))
        phones = (
            phone
            for phone in timing.phones
            if any(
                each.start + phone.end > self._start - MOUTH_LINGERS
                and each.start + phone.start < each.end + MOUTH_LINGERS
                for each in self._lingering.get(text, ())
            )
        )
        rhythm = rhythm_of(text, timing)
        return Utterance(timing.seconds, tuple(words), tuple(phones), rhythm=rhythm)

    def _rewritten(self) -> Iterator[Order]:
        topics = {at: self._topics(at) for at in self._scripts}
        for at, order in enumerate(self._given):
            command = order.command
            if isinstance(command, commands.Say) and command.text in self._stand_ins:
                command = replace(command, text=self._stand_ins[command.text].text)
            elif isinstance(command, commands.Deliver):
                command = self._delivery(at, command)
            elif isinstance(command, commands.Ask) and at in self._hosts:
                topic = spelt(command.topic, self._scripts[self._hosts[at]].answers)
                command = commands.Ask(topics[self._hosts[at]].get(topic, topic))
            elif isinstance(command, commands.Perform):
                if at not in self._scripts:
                    continue
                command = replace(command, bml=self._script(at, command.bml, topics[at]))
            yield Order(order.time, command, order.files)

    def _delivery(self, at: int, command: commands.Deliver) -> commands.Deliver:
        text, timing = command.text, command.timing
        if text in self._stand_ins:
            text, timing = self._stand_ins[text].text, timing and self._outline(text, timing)
        elif timing and at not in self._heard:
            timing = replace(timing, sound=b"")
        return replace(command, text=text, timing=timing)

    def _topics(self, at: int) -> dict[str, str]:
        """New names for the answers that do not play."""
        answers = self._scripts[at].answers
        fresh = (name for number in count(1) if (name := f"withheld{number}") not in answers)
        return {
            topic: topic if topic == RESUME else next(fresh)
            for topic, answer in answers.items()
            if not any((at, block.id) in self._playing for block in answer.blocks)
        }

    def _script(self, at: int, text: str, topics: dict[str, str]) -> str:
        blocks = self._scripts[at].every_block
        lines = (each.text for block in blocks for each in block.behaviours)
        if all((at, b.id) in self._playing for b in blocks) and self._stand_ins.keys().isdisjoint(
            lines
        ):
            return text
        unplayed = {
            block.id
            for block in blocks
            if not ((at, block.id) in self._begun or block.others or block.id in self._referred)
        }
        return self._redactor.redact(text, unplayed, topics)


def _scripts_of(orders: Sequence[Order]) -> dict[int, Script]:
    """By the index of their command. One that cannot be read does nothing, and is left out."""
    scripts = {}
    for at, order in enumerate(orders):
        if isinstance(order.command, commands.Perform):
            with contextlib.suppress(ShosaError):
                scripts[at] = read_script(order.command.bml)
    return scripts


def _hosts_of(orders: Sequence[Order], scripts: dict[int, Script]) -> dict[int, int]:
    """For the index of each question, that of the script that answered it."""
    hosts, host = {}, None
    for at, order in enumerate(orders):
        if at in scripts and scripts[at].answers:
            host = at
        elif isinstance(order.command, commands.Ask) and host is not None:
            hosts[at] = host
    return hosts
