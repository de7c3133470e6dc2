import tomllib

import pytest

from shosa.errors import FileError
from shosa.formats.toml_file import Table, read_toml
from shosa.formats.toml_lines import line_of


class Shelf(Table, frozen=True):
    width: float
    boxes: dict[str, dict[str, int]] | None = None


class Room(Table, frozen=True):
    shelf: tuple[Shelf, ...] = ()


# Each whole number is the line that it stands on.
AWKWARD = """\
a = 1  # b = 0, [c]
text = '''
b = 0
[c]'''
b = 5
list = [ # ]
  7, [7,
      8], "], \\" #",
  { x = 9, "y.z" = { w = [9] }, v = 9 },
  {}, [], 10,
]
[[c]]
p.q.r = 13
p . 's t' . r = 14
[[c.d]]
e = 16
[[ c ]]
when = 1979-05-27 07:32:00
[[c.d]]
[[c.d]]
e = 21
[c.f]
a = 23"""


def numbers(value, keys=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers(item, (*keys, key))
    elif isinstance(value, int):
        yield keys, value


def test_every_value_is_found_on_its_line():
    expected = dict(numbers(tomllib.loads(AWKWARD)))
    assert len(expected) == 14
    assert {keys: line_of(AWKWARD, keys) for keys in expected} == expected


def test_a_missing_key_is_placed_at_its_table():
    assert line_of(AWKWARD, ("c", 1, "missing")) == 17


def read(tmp_path, text):
    (tmp_path / "room.toml").write_text(text)
    return read_toml(tmp_path / "room.toml", Room).value


def test_a_sound_file_gives_typed_values(tmp_path):
    assert read(tmp_path, "format = 1\n[[shelf]]\nwidth = 2") == Room(shelf=(Shelf(width=2.0),))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must begin with the line `format = 1`"),
        ("format = true", "line 1, format: expected a whole number"),
        ("\nformat = 7", "line 2, format: format 7 is from a later Shosa"),
        ("format = 1\n[[shelf]]\nwidht = 1", r"line 3, shelf\[1\].widht: .*did you mean 'width'"),
        ("format = 1\n[[shelf]]\nwidth = inf", "line 3, .*finite"),
        ("format = 1\n[[shelf]]\nwidth = " + "9" * 400, "line 3, .*out of range"),
        ("format = 1\n[[shelf]]\nwidth = 1\n[[shelf]]", "line 4, .*lacks the key `width`"),
        (
            "format = 1\n[[shelf]]\nwidth = 1\nboxes.a.x = 1\nboxes.b.x = 1\nboxes.b.y = 0.5"
            "\nboxes.c.z = 0.5",
            r"line 6, shelf\[1\].boxes.b.y: expected `whole number`",
        ),
        ("format = 1\nshelf = " + "[" * 30 + "]" * 30, "nested more than"),
        ("format = 1\nshelf = " + "[" * 5000 + "]" * 5000, "nested"),
        ("format = 1\nformat = 1\n", "not valid TOML.*line 2"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_names_the_file_the_place_and_the_cause(tmp_path, text, message):
    with pytest.raises(FileError, match=f"room.toml.*{message}"):
        read(tmp_path, text)
