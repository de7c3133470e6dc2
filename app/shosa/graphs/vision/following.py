"""Follows a person through footage: forward, and in a file also back from where they are found."""

import cmath
import contextlib
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass

from shosa.graphs.vision.changes import LAGS, Changes
from shosa.graphs.vision.flow import View, view_of
from shosa.graphs.vision.footage import Shot
from shosa.graphs.vision.looks import ANKLES, GONE, SKULL, Person
from shosa.graphs.vision.pixels import Still
from shosa.graphs.vision.tracker import Tracker

FORESIGHT = 40  # looks by which a file is read ahead
FALLEN = 1.0  # rad from upright, of the line from the feet to the head


@dataclass
class _Found:
    view: View
    person: Person | None
    is_sure: bool


def tracked(shots: Generator[Shot], foresight: int) -> Generator[tuple[Shot, Person | None]]:
    """Each shot with its person, and what has changed round them."""
    stills: deque[Still] = deque(maxlen=max(LAGS) + 1)
    changes, missed, last = Changes(), 0, None
    with contextlib.closing(shots):
        for found in _found(shots, foresight):
            (picture, still, _), person = found.view, found.person
            if stills and still.time == stills[-1].time:  # a slow video repeats its pictures
                yield Shot(picture, still.time), last
                continue
            stills.append(still)
            if person:
                if person.is_new or missed >= GONE:
                    changes = Changes()
                person = person._replace(change=changes.round(person.steadied, stills))
            missed, last = 0 if person else missed + 1, person
            yield Shot(picture, still.time), person


def _found(shots: Iterable[Shot], foresight: int) -> Iterator[_Found]:
    tracker, view, held = Tracker(), None, deque[_Found]()
    for shot in shots:
        view = view_of(*shot, view)
        person = tracker.find(view)
        held.append(_Found(view, person, tracker.is_sure and person is not None))
        if held[-1].is_sure:
            _trace_back(tracker, held)
        if len(held) > foresight:
            yield held.popleft()
    yield from held


def _trace_back(tracker: Tracker, held: deque[_Found]) -> None:
    """Someone is easier to follow than to find. It stops where the tracker was sure before."""
    back, (later, *earlier) = tracker.turned_back(), reversed(held)
    for found in earlier:
        if found.is_sure:
            return
        person = back.find(found.view)
        if not back.is_sure or (person and not _is_likely(person)):
            break
        found.person, found.is_sure = person, True
        later = found if person else later
    if earlier and later.person:
        later.person = later.person._replace(is_new=True)


def _is_likely(person: Person) -> bool:
    """Back beyond where someone came in, the tracker would take something else for them."""
    upward = person.joints[SKULL] - person.joints[ANKLES].mean()
    return person.is_whole and abs(cmath.phase(1j * upward)) < FALLEN
