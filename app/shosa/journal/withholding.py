"""Takes out of a recording's commands the words and sound from outside the part that plays.

A stand-in text takes the place of the words, with their timing and rhythm, so nothing moves
differently. `docs/recording.md` says what is kept.
"""

import contextlib
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, pairwise

from msgspec.structs import replace

from shosa import commands
from shosa.bml.model import RESUME, Block, Script, Sounds
from shosa.bml.reader import read_script
from shosa.bml.redaction import Redactor, StandIn, names_in, stem
from shosa.errors import ShosaError
from shosa.journal.history import History, Span
from shosa.journal.lines import Order
from shosa.journal.said import lines_said
from shosa.speech import spelling
from shosa.speech.lines import Line
from shosa.speech.markup import Cue
from shosa.speech.rhythm import rhythm_of
from shosa.speech.utterance import Phone, Utterance, Word
from shosa.vocabulary import spelt

MOUTH_LINGERS = 0.25  # s either side of a phone, within which it moves the mouth
OWN_SOUND = "(withheld)"  # stands in for the text of a caller's sound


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
        self._said = list(lines_said(orders, history))
        self._scripts = _scripts_of(orders)
        self._hosts = _hosts_of(orders, self._scripts)
        script_of = {n: self._hosts.get(at, at) for at, n in history.actions.items()}
        blocks = history.blocks()
        coming = {(script_of.get(action), name) for action, name in to_come}
        self._begun = coming | {(script_of.get(int(b.owner)), b.name) for b in blocks}
        self._playing = coming | {
            (script_of.get(int(b.owner)), b.name) for b in blocks if b.overlaps(start, end)
        }
        self._kept = {
            each.span.name for each in self._said if each.plays(start, end) and not each.at
        }
        self._kept |= {b.text for at, block in self._blocks(coming) for b in block.behaviours}
        self._kept |= {o.command.text for o in orders if isinstance(o.command, commands.Withhold)}
        self._stand_ins = self._choose_stand_ins()
        self._redactor = Redactor(
            self._stand_ins, set().union(*(names_in(b) for _, b in self._blocks(self._playing)))
        )
        self._lingering = self._lingering_mouths()
        self._own = {each.at: each for each in self._said if each.at}
        self._heard = self._heard_deliveries()
        self._referred = {name for _, block in self._blocks() for name in block.others}
        self.orders = [*self._outlines(), *self._rewritten()]

    def conflicts_with(self, command: commands.Command) -> bool:
        """Whether a later command says words or names a block that have been withheld."""
        if isinstance(command, commands.Say | commands.SayMore):
            return any(not each.timing and each.text in self._stand_ins for each in command.lines)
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
            if isinstance(order.command, commands.Deliver):
                marks[order.command.text] |= set()
            elif isinstance(order.command, commands.Say | commands.SayMore):
                for line in (each for each in order.command.lines if each.text and not each.timing):
                    marks[line.text] |= {each.place for each in line.cues}
        for _, block in self._blocks():
            for each in (each for each in block.behaviours if each.text):
                marks[each.text] |= set(each.marks.values())
        taken = {text.rstrip("_") for text in self._kept}
        labels = (label for n in count(1) if (label := f"(withheld {n})") not in taken)
        stand_ins = {}
        for text in (text for text in marks if text not in self._kept):
            stand_ins[text] = _stand_in(next(labels), marks[text])
        return stand_ins

    def _lingering_mouths(self) -> dict[str, list[Span]]:
        """By text, the lines that were last said so shortly before the start that they show."""
        found = defaultdict(list)
        for each in self._said:
            if not each.at and self._start - MOUTH_LINGERS < each.span.end <= self._start:
                found[each.span.name].append(each.span)
        return found

    def _heard_deliveries(self) -> set[int]:
        """The indices of those whose sound plays: for each line, the one that it took."""
        deliveries = defaultdict(list)
        for at, order in enumerate(self._given):
            if isinstance(command := order.command, commands.Deliver):
                deliveries[command.agent, command.text, command.voice].append((order.time, at))
        heard = {own[-1][1] for own in deliveries.values()} if self._end == math.inf else set()
        for each in self._said:
            if each.plays(self._start, self._end) and not each.at:
                own = deliveries.get((str(each.span.owner), each.span.name, each.voice), ())
                heard.update([at for time, at in own if time <= each.asked][-1:])
                heard.update([at for time, at in own if each.asked < time <= each.span.end][:1])
        return heard

    def _outlines(self) -> Iterator[Order]:
        for text, stand_in in self._stand_ins.items():
            timing = self._outline(text, spelling.guess(text))
            yield Order(0.0, commands.Withhold(stand_in.text, timing))

    def _outline(self, text: str, timing: Utterance) -> Utterance:
        return self._outline_as(self._stand_ins[text], text, timing, self._lingering.get(text, ()))

    def _outline_as(
        self, stand_in: StandIn, text: str, timing: Utterance, spans: Iterable[Span]
    ) -> Utterance:
        """The timing for a stand-in: a word up to each mark, the rhythm, and no sound."""
        times = timing.words[0].start, *map(timing.time_of, stand_in.places), timing.words[-1].end
        places = 0, *stand_in.places.values(), len(stand_in.text)
        words = (Word(*at, *when) for at, when in zip(*map(pairwise, (places, times)), strict=True))
        phones, rhythm = self._last_phones(timing, spans), rhythm_of(text, timing)
        return Utterance(timing.seconds, tuple(words), phones, rhythm=rhythm)

    def _last_phones(self, timing: Utterance, spans: Iterable[Span]) -> tuple[Phone, ...]:
        """Those that still move the mouth at the start, where a line was said in these spans."""
        spans = [each for each in spans if each.end > self._start - MOUTH_LINGERS]
        return tuple(
            phone
            for phone in timing.phones
            if any(
                each.start + phone.end > self._start - MOUTH_LINGERS
                and each.start + phone.start < each.end + MOUTH_LINGERS
                for each in spans
            )
        )

    def _line(self, at: tuple[int, int], line: Line) -> Line:
        """A line of a command, as it may be written."""
        if not (timing := line.timing):
            stand_in = self._stand_ins.get(line.text)
            return _line_as(stand_in, line, None) if stand_in else line
        said = self._own.get(at)
        if said and said.plays(self._start, self._end):
            return line
        spans = [said.span] if said else []
        if timing.is_part and not (timing.words and line.cues):
            phones = self._last_phones(timing, spans)
            return Line("", replace(timing, words=(), phones=phones, sound=b""), line.cues)
        stand_in = _stand_in(OWN_SOUND, {each.place for each in line.cues})
        outline = self._outline_as(stand_in, line.text, timing, spans)
        return _line_as(stand_in, line, replace(outline, is_part=timing.is_part, rate=timing.rate))

    def _rewritten(self) -> Iterator[Order]:
        topics = {at: self._topics(at) for at in self._scripts}
        for at, order in enumerate(self._given):
            command = order.command
            if isinstance(command, commands.Say | commands.SayMore):
                lines = (self._line((at, n), line) for n, line in enumerate(command.lines))
                command = replace(command, lines=tuple(lines))
            elif isinstance(command, commands.Deliver):
                command = self._delivery(at, command)
            elif isinstance(command, commands.Ask) and at in self._hosts:
                topic = spelt(command.topic, self._scripts[self._hosts[at]].answers)
                command = commands.Ask(topics[self._hosts[at]].get(topic, topic))
            elif isinstance(command, commands.Perform):
                if at not in self._scripts:
                    continue
                bml = self._script(at, command.bml, topics[at])
                command = replace(command, bml=bml, sounds=self._sounds(at, command.sounds))
            yield Order(order.time, command, order.files)

    def _delivery(self, at: int, command: commands.Deliver) -> commands.Deliver:
        text, timing = command.text, command.timing
        if text in self._stand_ins:
            text, timing = self._stand_ins[text].text, timing and self._outline(text, timing)
        elif timing and at not in self._heard:
            timing = replace(timing, sound=b"")
        return replace(command, text=text, timing=timing)

    def _sounds(self, at: int, sounds: Sounds) -> dict[int, Utterance | str]:
        """Those of a script's audio descriptions."""
        script, written = self._scripts[at], dict(sounds)
        playing = {
            b for at_, block in self._blocks(self._playing) if at_ == at for b in block.behaviours
        }
        for number, speech in enumerate(script.speeches):
            if isinstance(timing := sounds.get(number), Utterance):
                if speech.text in self._stand_ins:
                    written[number] = self._outline(speech.text, timing)
                elif speech not in playing:
                    written[number] = replace(timing, sound=b"")
        return written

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


def _stand_in(label: str, marks: Collection[int]) -> StandIn:
    """The label, and a letter after it for each place that has a mark or a cue."""
    places = {place: len(label) + k for k, place in enumerate(sorted(marks))}
    return StandIn(label + "_" * len(places), places)


def _line_as(stand_in: StandIn, line: Line, timing: Utterance | None) -> Line:
    cues = tuple(Cue(place and stand_in.places[place], name) for place, name in line.cues)
    return Line(stand_in.text, timing, cues)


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
