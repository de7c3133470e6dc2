import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from shosa.speech import spelling
from shosa.speech.markup import clean, settled
from shosa.speech.readings import as_said

REPLY = """## Tea, **really** simple

[happy] See [the map](https://example.org/a.b/c) first. *nods slowly* Dr. Sato says 3.5 minutes 😊.

1. Boil `the_water`
2. Wait, *then pour. Slowly*

```python
print("no. not this")
```
| Cup | Price |
|---|---|
| Small | $3 |

That is all"""


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("It is 2*3*4, or 2 * 12 < 25 & so on_and_on.", None),
        ("1984. What a year!", None),
        ("お茶をどうぞ。ゆっくり。", None),
        (".", None),
        ("    Indented, _and_ ~~struck~~ <b>out</b>.", "Indented, and struck out."),
        ("Go to https://www.example.org/a?b=c. Now![1]", "Go to example.org. Now!"),
        ("- plums\n- pears\nFigs", "plums, pears. Figs"),
        ("Well...maybe 👨‍👩‍👧 🇯🇵 not", "Well... maybe not"),
        ("**「本当」**です\nはい", "「本当」です。はい"),
        ("Run `x = f(y)[0]` now [as you like].", "Run now as you like."),
        ("🎉", ""),
        (
            "<think>Tea? Yes.</think>Hello<br>there (smiles) (thinks it over)",
            "Hello, there (thinks it over)",
        ),
        ("Pick [A] or [B].", "Pick A or B."),
    ],
)
def test_markup_is_left_out_and_prose_is_left_alone(typed, meant):
    assert clean(typed).text == (typed if meant is None else meant)


def test_cues_keep_their_places():
    text, cues = clean(REPLY)
    assert text == (
        "Tea, really simple. See the map first. Dr. Sato says 3.5 minutes. 1. Boil the water. "
        "2. Wait, then pour. Slowly. Cup. Price. Small. $3. That is all"
    )
    assert [(name, text[at:].strip(". ")[:3]) for at, name in cues] == [
        ("happy", "See"),
        ("nod", "Dr."),
        ("happy", "1. "),
    ]


@pytest.mark.parametrize("size", [1, 3, 17])
def test_a_stream_is_cut_only_where_its_pieces_clean_as_the_whole_does(size):
    pieces, waiting = [], ""
    for at in range(0, len(REPLY), size):
        waiting += REPLY[at : at + size]
        cut = settled(waiting)
        pieces, waiting = [*pieces, waiting[:cut]], waiting[cut:]
    cleaned = [*(clean(piece, goes_on=True) for piece in pieces), clean(waiting)]
    assert " ".join(each.text for each in cleaned).split() == clean(REPLY).text.split()
    assert [cue.name for each in cleaned for cue in each.cues] == ["happy", "nod", "happy"]
    assert sum(map(bool, pieces)) > 5
    assert not [piece for piece in pieces if piece.endswith("Dr. ")]


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("ab 1.,\n*_`[]()#|-😊。あ\ue000", max_size=60))
@example("[😊1]")
@example("[(nods)]")
def test_any_text_is_cleaned_and_cut_within_its_bounds(text):
    cleaned = clean(text)
    assert all(0 <= cue.place <= len(cleaned.text) for cue in cleaned.cues)
    assert not set(cleaned.text) & set("\ue000\ue001\n😊`")
    assert 0 <= settled(text) <= len(text)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (
            "$4.50, £1, €0.05 or $2.5 million.",
            "4 dollars 50, 1 pound, 5 cents or 2.5 million dollars.",
        ),
        ("in 1984, 1905, 2003 (the 1990s)", "in 19 84, 19 oh 5, 2003 (the 19 nineties)"),
        ("at 3:05pm or 9:00.", "at 3 oh 5 PM or 9 o'clock."),
        ("Dr. Sato, No. 5 Baker St.", "Doctor Sato, number 5 Baker Street."),
        (
            "10-15 km at -5°C, 1 kg, 1500 m",
            "10 to 15 kilometres at -5 degrees Celsius, 1 kilogram, 1500 metres",
        ),
        ("555-1234, 2 * 3", "5 5 5, 1 2 3 4, 2 times 3"),
        ("2024-03-05 or May 22", "March 5th, 20 24 or May 22nd"),
    ],
)
def test_figures_and_abbreviations_are_said_as_people_say_them(written, said):
    assert " ".join(as_said(written.split())) == said


@pytest.mark.parametrize("stop", ["। ", "؟ ", "։ ", "። ", "، ", "... "])
def test_the_stops_of_every_script_make_pauses(stop):
    assert spelling.guess(f"ab{stop}ab").seconds > spelling.guess("ab ab").seconds + 0.15
