"""Lays subtitles out in rows, for the window and for exports alike."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from shosa.actions.say import Subtitle
from shosa.speech import words

MOST_SPEAKERS = 3  # shown at once: those who began last
NAME, SAID, UNSAID = (237, 189, 84), (255, 252, 244), (190, 184, 174)
BACK = (24, 22, 23, 205)


class Piece(NamedTuple):
    text: str
    colour: tuple[int, int, int]


def rows_of(
    subtitles: Sequence[Subtitle], width: float, measure: Callable[[str], float]
) -> list[list[Piece]]:
    """From the top down. Words that have yet to be said are dimmer."""
    rows = []
    for agent, text, said in subtitles[-MOST_SPEAKERS:]:
        pieces = [Piece(f"{agent[:1].upper()}{agent[1:]}:  ", NAME)]
        starts = [first for first, _ in words.spans(text)]
        for first, last in zip(starts, [*starts[1:], len(text)], strict=True):
            word = unicodedata.normalize("NFC", text[first:last])
            pieces.append(Piece(word, SAID if first < said else UNSAID))
        widths = [measure(piece.text) for piece in pieces]
        even = sum(widths) / -(-sum(widths) // width)
        row: list[Piece] = []
        used = 0.0
        for piece, own in zip(pieces, widths, strict=True):
            if row and (used + own > width or used >= even):
                rows.append(_trimmed(row))
                row, used = [], 0.0
            row.append(piece)
            used += own
        rows.append(_trimmed(row))
    return rows


def _trimmed(row: list[Piece]) -> list[Piece]:
    return [*row[:-1], row[-1]._replace(text=row[-1].text.rstrip())]
