"""Seeded damage to a file, mostly of a kind that gets past the first check."""

import json
import re
import struct

NUMBERS = (
    *("0", "-0", "1", "-1", "2", "3", "7", "0.5", "-0.5", "90", "180", "360", "1000", "-1000"),
    *("1e-9", "1e-320", "1e6", "1e12", "1e30", "1e308", "-1e308", "1e999", "nan", "inf", "-inf"),
    *("65536", "2147483648", "9223372036854775808", "9" * 400, "9" * 5000, "1_0", "٣", "²", ""),
)
SCRAPS = (
    *("\0", "\n", " ", '"', "'", "\\", "{", "}", "[", "]", "<", ">", "&", ":", ",", "=", "#", "%s"),
    *("\\ud800", "\\u0000", "&#0;", "\u202e", "所作", "[]", "{}", "null", "true", '""', "../"),
    *("[" * 3000, "{" * 3000, "<a>" * 3000, "x" * 20_000),
)
VALUES = (
    None,
    True,
    "",
    "x",
    "\0",
    [],
    {},
    [[]],
    [0],
    [1e308] * 3,
    [0.0] * 4,
    -1,
    0,
    1,
    2,
    0.5,
    2**63,
)
NUMBER = re.compile(r"-?\d+\.?\d*(?:e-?\d+)?")
WORD = re.compile(r"[A-Za-z][\w-]*")
GROUP = re.compile(r'\[[^\[\]]*\]|\{[^{}]*\}|"[^"\n]*"|<[^<>]*>')


def _replace(text, pattern, luck, choose):
    found = list(pattern.finditer(text))
    if not found:
        return text
    # A file is mostly figures or packed poses, after the header that says what they mean.
    match = found[int(len(found) * luck.random() ** luck.choice((1, 1, 4)))]
    return text[: match.start()] + choose(match[0], found) + text[match.end() :]


def _lines(text, luck):
    lines = text.splitlines(keepends=True) or [""]
    first = luck.randrange(len(lines))
    part = slice(first, first + luck.choice((1, 1, 2, 5, 30)))
    moved = lines[part]
    if luck.random() < 0.6:
        del lines[part]
    if luck.random() < 0.6:
        place = luck.choice((first, luck.randrange(len(lines) + 1)))
        lines[place:place] = moved * luck.choice(
            (1, 1, 1, 2, 300 if len("".join(moved)) < 3000 else 2)
        )
    return "".join(lines)


def of_text(text, luck):
    def other(_, found):
        return luck.choice(found)[0]

    def scaled(number, _):
        return repr(float(number) * luck.choice((-1, 0.001, 0.1, 10, 1000)))

    for _ in range(luck.choice((1, 1, 1, 2, 4))):
        at, kind = luck.randrange(len(text) + 1), luck.randrange(12)
        if kind < 3:
            text = _replace(text, NUMBER, luck, lambda *_: luck.choice(NUMBERS))
        elif kind == 3:
            text = _replace(text, NUMBER, luck, scaled)
        elif kind < 7:
            text = _replace(text, (WORD, GROUP, GROUP)[kind - 4], luck, other)
        elif kind == 7:
            text = _replace(text, luck.choice((WORD, GROUP)), luck, lambda *_: luck.choice(SCRAPS))
        elif kind < 10:
            text = _lines(text, luck)
        else:
            text = text[:at] + luck.choice(SCRAPS) + text[at:] * (luck.random() < 0.7)
    return text


def of_bytes(data, luck):
    data = bytearray(data)
    for _ in range(luck.randint(1, 8)):
        at = luck.randrange(len(data) if luck.random() < 0.8 else min(len(data), 28))
        odd = luck.choice((0.0, 1e30, 1e-40, float("nan"), float("inf"), -1.0))
        scrap = struct.pack("<f", odd) if luck.random() < 0.5 else luck.randbytes(4)
        data[at - at % 4 : at - at % 4 + 4] = scrap
    return bytes(data[: luck.randrange(len(data))] if luck.random() < 0.1 else data)


def _places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from _places(value[key])


def of_json(text, luck):
    """It stays JSON."""
    root = json.loads(text)
    places = list(_places(root))
    container, key = luck.choice(places)
    donor, donated = luck.choice(places)
    container[key] = luck.choice((luck.choice(VALUES), json.loads(json.dumps(donor[donated]))))
    if luck.random() < 0.2:
        del container[key]
    return json.dumps(root)


def of_glb(data, luck):
    if luck.random() < 0.25:
        return of_bytes(data, luck)
    (size,) = struct.unpack_from("<I", data, 12)
    text = luck.choice((of_json, of_json, of_text))(data[20 : 20 + size].decode(), luck).encode()
    text += b" " * (-len(text) % 4)
    rest = struct.pack("<I4s", len(text), b"JSON") + text + data[20 + size :]
    return struct.pack("<4sII", b"glTF", 2, 12 + len(rest)) + rest


def mutated(name, data, luck):
    if data.startswith(b"glTF"):
        return of_glb(data, luck)
    if b"\0" in data or luck.random() < 0.04:
        return of_bytes(data, luck)
    if name.endswith((".shosa", ".json")) and luck.random() < 0.5:
        lines = data.decode().splitlines()
        at = luck.randrange(len(lines))
        lines[at] = of_json(lines[at], luck)
        return "\n".join([*lines, ""]).encode()
    return of_text(data.decode(), luck).encode()
