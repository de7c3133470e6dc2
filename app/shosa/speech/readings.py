"""Rewrites English prices, years, times and abbreviations as people say them, word for word.

Plain numbers are left as digits, which a voice reads well.
"""

import re
from collections.abc import Sequence

MONEY = {
    "$": ("dollar", "cent"),
    "£": ("pound", "penny"),
    "€": ("euro", "cent"),
    "¥": ("yen", "sen"),
}
SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}
UNITS = {"km": "kilometre", "cm": "centimetre", "mm": "millimetre", "m": "metre", "kg": "kilogram"}
UNITS |= {"g": "gram", "mg": "milligram", "ml": "millilitre", "lb": "pound", "lbs": "pound"}
UNITS |= {"oz": "ounce", "ft": "foot", "min": "minute", "hr": "hour", "hrs": "hour"}
UNITS |= {"ms": "millisecond", "°C": "degree Celsius", "°F": "degree Fahrenheit"}
UNITS |= {"mph": "mile an hour", "km/h": "kilometre an hour", "GB": "gigabyte", "MB": "megabyte"}
PLURALS = {"penny": "pence", "yen": "yen", "sen": "sen", "foot": "feet"}
SHORT = {"mr.": "Mister", "mrs.": "Missus", "ms.": "Miz", "dr.": "Doctor", "prof.": "Professor"}
SHORT |= {"st.": "Saint", "mt.": "Mount", "e.g.": "for example", "i.e.": "that is", "vs.": "versus"}
SHORT |= {"approx.": "approximately", "ca.": "circa", "fig.": "figure"}
"""Abbreviations whose point ends no sentence."""
MONTHS = """January February March April May June July August September October November
December""".split()  # noqa: SIM905

_PARTS = re.compile(r"([\"'“‘(]*)(.*?)([\"'”’).,;:!?]*)", re.DOTALL)
_NUMBER = r"\d[\d,]*(?:\.\d+)?"
_YEAR = r"1[1-9]\d\d|20\d\d"


def as_said(words: Sequence[str]) -> list[str]:
    """One item for each word, which may now be several words."""
    parts = [_PARTS.fullmatch(word).groups() for word in words]  # type: ignore[union-attr]
    said, owed = [], ""  # `owed` is a currency that waits for its "million"
    for index, (opening, word, closing) in enumerate(parts):
        before = "".join(parts[index - 1][1:]) if index else ""
        after = parts[index + 1][1] if index + 1 < len(parts) else ""
        if owed:
            word, owed = f"{word} {owed}", ""
        elif closing[:1] == "." and (whole := _abbreviation(f"{word}.", before, after)):
            word, closing = whole, closing[1:] if after else closing
        elif word in ("*", "×") and before[-1:].isdigit() and after[:1].isdigit():
            word = "times"
        elif re.fullmatch(r"(\d{2,4}-){0,2}\d{3}-\d{4}", word):  # a telephone number
            word = ", ".join(" ".join(group) for group in word.split("-"))
        elif word[:1] in MONEY and after in SCALES.values() and not closing:
            word, owed = word[1:], _counted("2", MONEY[word[0]][0])
        else:
            word = (
                _price(word) or _clock(word) or _measure(word, before) or _date(word, before, after)
            )
        said.append(opening + word + closing)
    return said


def _abbreviation(word: str, before: str, after: str) -> str:
    if word == "St." and not after[:1].isupper() and before[:1].isupper():
        return "Street"
    return "number" if word == "No." and after[:1].isdigit() else SHORT.get(word.lower(), "")


def _counted(number: str, unit: str) -> str:
    noun, space, rest = unit.partition(" ")
    return (noun if number == "1" else PLURALS.get(noun, f"{noun}s")) + space + rest


def _price(word: str) -> str:
    if not (found := re.fullmatch(rf"([$£€¥])({_NUMBER})(k|m|bn?)?", word, re.IGNORECASE)):
        return ""
    (unit, part), (whole, _, rest) = MONEY[found[1]], found[2].partition(".")
    if found[3] or len(rest) not in (0, 2):
        scale = f" {SCALES[found[3].lower()]}" if found[3] else ""
        return f"{found[2]}{scale} {_counted('2', unit)}"
    if whole == "0" and (rest := rest.lstrip("0")):
        return f"{rest} {_counted(rest, part)}"
    return f"{whole} {_counted(whole, unit)} {_pair(rest, '') if rest else ''}".rstrip()


def _pair(digits: str, round_number: str) -> str:
    """The second half of a time, a year or a price."""
    return round_number if digits == "00" else f"oh {digits[1]}" if digits[0] == "0" else digits


def _clock(word: str) -> str:
    if not (found := re.fullmatch(r"([012]?\d):([0-5]\d)([ap]m)?", word, re.IGNORECASE)):
        return ""
    hour, half = int(found[1]), (found[3] or "").upper()
    on_the_hour = "" if half else "o'clock" if 0 < hour <= 12 else "hundred"
    return " ".join(filter(None, (str(hour), _pair(found[2], on_the_hour), half)))


def _measure(word: str, before: str) -> str:
    found = re.fullmatch(rf"([-−]?{_NUMBER})?(\D.*)", word)
    if not found or found[2] not in UNITS:
        return ""
    number = found[1] or (before if re.fullmatch(rf"\d*[-−–]?{_NUMBER}", before) else "")
    return f"{found[1] or ''} {_counted(number, UNITS[found[2]])}".lstrip() if number else ""


def _year(digits: str) -> str:
    return digits if digits[:3] == "200" else f"{digits[:2]} {_pair(digits[2:], 'hundred')}"


def _ordinal(day: int) -> str:
    return f"{day}{ ({1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10 * (day // 10 != 1), 'th')) }"


def _date(word: str, before: str, after: str) -> str:
    """Dates, years, decades and ranges. Any other word comes back as it was."""
    if found := re.fullmatch(rf"({_YEAR})-(0[1-9]|1[012])-([0-3]\d)", word):
        return f"{MONTHS[int(found[2]) - 1]} {_ordinal(int(found[3]))}, {_year(found[1])}"
    if re.fullmatch(r"[0-3]?\d", word) and before in MONTHS:
        return _ordinal(int(word))
    if re.fullmatch(_YEAR, word) and after not in UNITS:
        return _year(word)
    if found := re.fullmatch(r"(1[1-9]|20)([1-9])0'?s", word):
        tens = ["tens", "twenties", "thirties", "forties", "fifties", "sixties", "seventies"]
        return f"{found[1]} {[*tens, 'eighties', 'nineties'][int(found[2]) - 1]}"
    if found := re.fullmatch(rf"({_YEAR})[-–]({_YEAR})|(\d\d?)[-–](\d{{1,3}})", word):
        return " to ".join(_date(each, "", "") for each in found.groups() if each)
    return word
