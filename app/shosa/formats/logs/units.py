"""The units of a log's columns, in the spellings that people use."""

import math
import unicodedata
from dataclasses import dataclass

from shosa.errors import BadValueError, unknown

COUNTS = ("frame", "tick", "step", "sample", "px", "pixel")  # units whose size no log states


@dataclass(frozen=True)
class Quantity:
    name: str
    sizes: dict[str, float]  # by a unit's spellings, parted by spaces; the first is the usual one

    def find(self, unit: str) -> float | None:
        """The unit's size in seconds, metres or radians."""
        word = _singular(unit)
        for spellings, size in self.sizes.items():
            if word in map(_singular, spellings.split()):
                return size
        return None

    def size(self, unit: str) -> float:
        if (size := self.find(unit)) is None:
            usual = (spellings.split()[0] for spellings in self.sizes)
            raise BadValueError(unknown(f"unit of {self.name}", unit, usual))
        return size

    def is_unit(self, word: str) -> bool:
        """Whether a word at the end of a column's name is meant as its unit."""
        return self.find(word) is not None or _singular(word) in COUNTS


def _singular(unit: str) -> str:
    word = unicodedata.normalize("NFKC", unit.replace("º", "°")).casefold().strip(" .")
    word = word.removeprefix("in ").replace(" ", "").replace("meter", "metre")
    return word.removesuffix("s") if len(word) > 2 else word


TIME = Quantity(
    "time",
    {
        "s sec second 秒 hh:mm:ss h:mm:ss mm:ss utc": 1.0,
        "ms msec milli millisec millisecond ミリ秒": 1e-3,
        "us μs usec μsec micro microsec microsecond": 1e-6,
        "ns nsec nano nanosec nanosecond": 1e-9,
        "min minute 分": 60.0,
        "h hr hour": 3600.0,
    },
)
LENGTH = Quantity(
    "length",
    {
        "m metre メートル": 1.0,
        "cm centimetre uu unrealunit": 0.01,
        "mm millimetre": 0.001,
        "dm decimetre": 0.1,
        "km kilometre": 1000.0,
        'in inch inches " ″': 0.0254,
        "ft foot feet ' ′": 0.3048,
        "yd yard": 0.9144,
    },
)
ANGLE = Quantity(
    "angle",
    {
        "rad radian ラジアン": 1.0,
        "deg degree ° 度": math.pi / 180,
        "mrad milliradian": 0.001,
        "turn rev revolution": math.tau,
        "gon gradian": math.pi / 200,  # not "grad", which in German is a degree
    },
)
