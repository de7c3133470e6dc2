"""Follows a person through footage, and maps what changes round them."""

import contextlib
from collections import deque
from collections.abc import Generator, Iterable, Iterator

from shosa.graphs.vision import finder
from shosa.graphs.vision.changes import LAGS, Changes
from shosa.graphs.vision.footage import Shot
from shosa.graphs.vision.libraries import cv2
from shosa.graphs.vision.looks import GONE, Person
from shosa.graphs.vision.pixels import Still
from shosa.graphs.vision.steadying import Steadier
from shosa.graphs.vision.tracker import Tracker, View
from shosa.motion.jit import Array

FORESIGHT = max(finder.LAGS)  # looks by which a file is read ahead


def tracked(shots: Generator[Shot], foresight: int) -> Generator[tuple[Shot, Person | None]]:
    """Each shot with its person, and what has changed round them."""
    stills: deque[Still] = deque(maxlen=max(LAGS) + 1)
    tracker, changes, missed, person = Tracker(), Changes(), 0, None
    with contextlib.closing(shots):
        for view in _views(shots, foresight):
            if not stills or view.still.time > stills[-1].time:  # a slow video repeats its pictures
                stills.append(view.still)
                if person := tracker.find(view):
                    if person.is_new or missed >= GONE:
                        changes = Changes()
                    person = person._replace(change=changes.round(person.steadied, stills))
                missed = 0 if person else missed + 1
            elif person and person.is_new:  # one picture is a glimpse, however long it lasts
                person = None
            yield Shot(view.picture, view.still.time), person


def _views(shots: Iterable[Shot], foresight: int) -> Iterator[View]:
    steadier, waiting = Steadier(), deque[tuple[Array, Still]]()
    small: deque[Still] = deque(maxlen=foresight + 1 - min(finder.LAGS))

    def oldest() -> View:
        now, (picture, still) = len(small) - len(waiting), waiting.popleft()
        scale = still.grey.shape[1] / small[now].grey.shape[1]
        found = finder.sightings(small, now)
        return View(picture, still, [each._replace(joints=scale * each.joints) for each in found])

    for picture, time in shots:
        still = steadier.steadied(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), time)
        waiting.append((picture, still))
        small.append(still.within(finder.SIDE))
        if len(waiting) > foresight:
            yield oldest()
    while waiting:
        yield oldest()
