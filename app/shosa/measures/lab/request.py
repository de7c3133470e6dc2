"""What an experiment is asked to measure, from the command line or the window."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from shosa.errors import BadValueError
from shosa.formats.logs.reader import LogFormat

TAUS = (0.5, 1.0, 2.0, 3.0, 5.0, 8.0, 12.0, 20.0, 35.0, 50.0)
USUAL_TAUS = {
    "compare": TAUS,
    "gaits": (0.5, 1.0, 2.0, 5.0, 12.0),
    "sweep": (1.0, 2.0, 5.0),
    "drop": (1.0, 5.0),  # the paper's table has 5, where a missing turn hardly shows
    "sides": (3.0,),
    "gestures": (0.25, 0.5, 1.0, 2.0, 3.0, 5.0),
}
MOST_SUBJECTS = 40


@dataclass(frozen=True)
class Request:
    experiment: str = "compare"  # of USUAL_TAUS
    walkers: tuple[str, ...] = ()
    motions: tuple[str, ...] = ()
    only: tuple[str, ...] = ()  # patterns for the names of the clips to use
    settings: Mapping[str, float] = field(default_factory=dict)
    logs: tuple[Path, ...] = ()
    log_format: LogFormat = field(default_factory=LogFormat)
    controllers: tuple[str, ...] = ()
    sweep: str = ""  # a parameter, and after `=` its values
    drops: tuple[str, ...] = ()  # each is a group's name, and after `=` its patterns
    side: str = "both"
    taus: tuple[float, ...] = ()
    frames: int = 100_000
    facing: str = "stride"
    seed: int = 0


def words(text: str) -> tuple[str, ...]:
    return tuple(filter(None, re.split(r"[,;\s]+", text)))


def numbers(name: str, text: str) -> tuple[float, ...]:
    try:
        return tuple(float(word) for word in words(text))
    except ValueError:
        raise BadValueError(f"{name} must be numbers such as 0.5,1,2, not {text!r:.60}") from None


def pairs(name: str, texts: Iterable[str], example: str) -> dict[str, str]:
    found = {}
    for text in texts:
        key, _, value = (part.strip() for part in text.partition("="))
        if not (key and value) or key in found:
            raise BadValueError(f"{name} is written as {example}, once each, not {text!r:.60}")
        found[key] = value
    return found


def settings(texts: Iterable[str]) -> dict[str, float]:
    found = {}
    for name, text in pairs("a setting", texts, "threshold=0.06").items():
        if len(values := numbers(name, text)) != 1:
            raise BadValueError(f"{name} takes one value here, not {text!r:.60}")
        found[name] = values[0]
    return found
