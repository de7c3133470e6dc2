"""What a script says, once it has been read. None of it changes, so copies of a stage share it."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from shosa.speech.utterance import Utterance

STROKES = ("start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end")
HELD = ("start", "ready", "relax", "end")
FACIAL = ("start", "attackPeak", "relax", "end")
ENDS = ("start", "end")
BLOCK = "bml"  # in a reference, the block itself
RESUME = "resume"  # the topic of the answer that leads back to the script
LATEST = 3600.0  # s, of an offset or a duration
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


class Kind(NamedTuple):
    points: tuple[str, ...]
    attributes: tuple[str, ...] = ()
    needs: str = ""  # the attribute that it cannot do without


_GAZE = ("target", "influence", "offsetAngle", "offsetDirection")
KINDS = {
    "speech": Kind(ENDS, ("shosa:beats",)),
    "gesture": Kind(STROKES, ("lexeme", "mode", "target"), "lexeme"),
    "pointing": Kind(STROKES, ("target", "mode"), "target"),
    "head": Kind(STROKES, ("lexeme", "repetition", "amount"), "lexeme"),
    "headDirectionShift": Kind(ENDS, ("target",), "target"),
    "gaze": Kind(HELD, _GAZE, "target"),
    "gazeShift": Kind(ENDS, _GAZE, "target"),
    "faceLexeme": Kind(FACIAL, ("lexeme", "amount"), "lexeme"),
    "face": Kind(FACIAL, ("amount",)),
    "faceShift": Kind(ENDS, ("amount",)),
    "posture": Kind(HELD),
    "postureShift": Kind(ENDS),
    "locomotion": Kind(ENDS, ("target", "manner", "shosa:facing"), "target"),
    "wait": Kind(ENDS, ("duration", "max-wait")),
    "shosa:grasp": Kind(ENDS, ("target", "mode"), "target"),
    "shosa:release": Kind(ENDS, ("target",)),
    "shosa:routine": Kind(ENDS, ("name",), "name"),
    "shosa:camera": Kind(ENDS, ("target", "yaw", "pitch", "distance"), "target"),
}


class Ref(NamedTuple):
    """A sync point, and so many seconds after it."""

    behaviour: str
    point: str
    offset: float = 0.0
    block: str = ""  # another than its own

    def among(self, points: Container[str]) -> "Ref":
        """Read a point such as "tm-1" as a name if there is one, and else as "tm" less 1 s."""
        found = re.fullmatch(rf"(.+?)-({NUMBER})", self.point)
        if self.point in points or not found or found[1] not in points or float(found[2]) > LATEST:
            return self
        return self._replace(point=found[1], offset=self.offset - float(found[2]))


class Constraint(NamedTuple):
    """`later` is at the same time as `earlier`, or if not `exact`, no sooner."""

    earlier: Ref
    later: Ref
    exact: bool
    line: int
    required: bool = False


class Remark(NamedTuple):
    """Something that is left out while the rest plays."""

    line: int
    kind: str  # one of the standard's types of warning
    about: str  # "block:behaviour"
    cause: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause} ({self.kind})"


Sounds = Mapping[int, Utterance | str]


class _Shared:
    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass(frozen=True, eq=False)
class Behaviour(_Shared):
    kind: str
    id: str
    line: int
    agent: str  # or empty, for the block's
    required: bool
    words: dict[str, str]  # its attributes that are names, and a posture's "stance"
    numbers: dict[str, float]
    adverbs: dict[str, float]
    given: frozenset[str]  # the sync points that its own attributes place
    text: str = ""
    marks: dict[str, int] = field(default_factory=dict)  # in a speech, at these characters
    lexemes: tuple[tuple[str, float], ...] = ()  # of a face, with their amounts
    audio: str = ""  # the file or the data: address of a speech's own sound
    timing: Utterance | None = None  # of that sound, once it has been read

    @property
    def points(self) -> tuple[str, ...]:
        return ("start", *self.marks, "end") if self.marks else KINDS[self.kind].points


@dataclass(frozen=True, eq=False)
class Block(_Shared):
    id: str
    line: int
    agent: str  # or empty, for whoever is asked to perform it
    composition: str
    adverbs: dict[str, float]
    behaviours: tuple[Behaviour, ...]
    constraints: tuple[Constraint, ...]

    @property
    def others(self) -> set[str]:
        """The blocks that it refers to."""
        return {ref.block for each in self.constraints for ref in each[:2] if ref.block}

    @property
    def is_pinned(self) -> bool:
        """Whether a speech has a time from the block's start, so that it cannot wait alone."""
        speeches = {each.id for each in self.behaviours if each.text}
        pairs = ({each.earlier.behaviour, each.later.behaviour} for each in self.constraints)
        return any(BLOCK in pair and pair & speeches for pair in pairs)


@dataclass(frozen=True, eq=False)
class Answer(_Shared):
    """Blocks that are kept until someone asks about the topic."""

    topic: str
    label: str
    key: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True, eq=False)
class Script(_Shared):
    blocks: tuple[Block, ...]
    answers: dict[str, Answer]
    places: dict[str, tuple[float, ...]]
    scene: str  # that it is meant for, if it says
    remarks: tuple[Remark, ...]

    @property
    def every_block(self) -> list[Block]:
        return [*self.blocks, *(block for each in self.answers.values() for block in each.blocks)]

    @property
    def speeches(self) -> list[Behaviour]:
        return [each for block in self.every_block for each in block.behaviours if each.text]

    def with_sounds(self, sounds: Sounds) -> "Script":
        """`sounds` has, by a speech's index, the timing of its own sound or why there is none."""
        heard, remarks, speeches = {}, list(self.remarks), dict(enumerate(self.speeches))
        owners = {each: block.id for block in self.every_block for each in block.behaviours}
        for speech, sound in ((speeches[k], v) for k, v in sounds.items() if k in speeches):
            if isinstance(sound, str):
                cause = f"its text is said in place of its audio: {sound}"
                about = f"{owners[speech]}:{speech.id}"
                remarks.append(Remark(speech.line, "CANNOT_CREATE_BEHAVIOR", about, cause))
            else:
                sound.check(speech.text)
                heard[speech] = replace(speech, timing=sound)

        def changed(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
            return tuple(
                replace(block, behaviours=tuple(heard.get(b, b) for b in block.behaviours))
                for block in blocks
            )

        answers = {k: replace(v, blocks=changed(v.blocks)) for k, v in self.answers.items()}
        return replace(self, blocks=changed(self.blocks), answers=answers, remarks=tuple(remarks))
