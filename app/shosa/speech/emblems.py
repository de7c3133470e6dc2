"""Finds the words that call for a whole gesture: a greeting, yes or no, thanks, a thing's name."""

import functools
from collections.abc import Collection, Iterator

from shosa.speech import words
from shosa.speech.markup import Cue
from shosa.speech.meanings import bare, talk_file

EMBLEM, TOWARD = "~", "@"
"""A cue for an emblem is named "~verb", or "~verb@place" for a side or a kind of prop."""
SHOWING = "present"
LONGEST_STEM = 8  # characters, of a Japanese entry


@functools.cache
def _entries() -> dict[str, str]:
    file = talk_file()
    things = {f"{SHOWING}{TOWARD}{kind}": names for kind, names in file.things.items()}
    lists = (things | file.emblems).items()
    return {entry: name for name, entries in lists for entry in entries.split()}


def emblems_in(text: str, kinds: Collection[str]) -> Iterator[Cue]:
    """`kinds` are those of the props that are there to be shown."""
    spans = words.spans(text)
    said = [text[slice(*span)] for span in spans]
    entries = {kind: f"{SHOWING}{TOWARD}{kind}" for kind in kinds} | _entries()
    for index, (first, _) in enumerate(spans):
        word = bare(said[index])
        before = bare(said[index - 1]) if index else ""
        keys = [f"{before}_{word}", word]
        if word[:1] >= "\u3000":  # Japanese matches by its beginning
            keys = [word[:length] for length in range(LONGEST_STEM, 0, -1)]
        if not index or words.pause_after(said[index - 1]):
            keys += [f"^{key}" for key in keys]
        if name := next(filter(None, map(entries.get, keys)), None):
            yield Cue(first, EMBLEM + name)
