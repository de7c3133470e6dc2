"""Watches a performance, look by look. Nothing that it sees is written anywhere."""

import contextlib
from collections.abc import Generator, Iterable
from pathlib import Path

from shosa.errors import FileError
from shosa.graphs.graph import Graph
from shosa.graphs.tracks import RATE
from shosa.graphs.vision.following import FORESIGHT, tracked
from shosa.graphs.vision.footage import Camera, Shot, Video
from shosa.graphs.vision.gallery import gallery_of
from shosa.graphs.vision.looks import Person
from shosa.graphs.vision.matcher import Matcher, Sight


def watch_video(graph: Graph, path: Path) -> Generator[Sight]:
    is_matched, looks, cut_off = False, 0, 0
    for sight in _watched(graph, Video(path).shots(), FORESIGHT):
        is_matched |= bool(sight.decided.frames)
        looks, cut_off = looks + 1, cut_off + bool(sight.person and not sight.person.is_whole)
        yield sight
    if not is_matched:
        cause = (
            "the person is partly out of the picture"
            if 4 * cut_off > looks
            else "nobody was seen in it"
        )
        raise FileError(f"{path}: {cause}; it must show one person from head to foot")


def watch_camera(graph: Graph, camera: Camera) -> Generator[Sight]:
    return _watched(graph, camera.shots(), 0)


def path_of(graph: Graph, path: Path) -> tuple[int, ...]:
    return timed(graph, watch_video(graph, path))


def timed(graph: Graph, sights: Iterable[Sight]) -> tuple[int, ...]:
    """The path, in the video's time: while nobody is in view, the body comes to rest and waits."""
    frames: list[int] = []
    for start, decided in (sight.decided for sight in sights):
        if decided and (late := start - len(frames)) > 0:
            frames += graph.idle(frames[-1] if frames else RATE, late)[:late]
        frames += decided
    return tuple(frames)


def matched(graph: Graph, people: Iterable[tuple[Shot, Person | None]]) -> Generator[Sight]:
    matcher, sight = Matcher(gallery_of(graph)), None
    for (picture, time), person in people:
        decided = matcher.see(person, time)
        yield (sight := Sight(picture, person, matcher.best, decided))
    if sight:
        yield sight._replace(decided=matcher.finish())


def _watched(graph: Graph, shots: Generator[Shot], foresight: int) -> Generator[Sight]:
    with contextlib.closing(tracked(shots, foresight)) as people:
        yield from matched(graph, people)
