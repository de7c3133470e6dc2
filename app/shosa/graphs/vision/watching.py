"""Watches a performance, look by look. Nothing that it sees is written anywhere."""

import contextlib
import itertools
from collections.abc import Generator, Iterator
from pathlib import Path

from shosa.errors import FileError
from shosa.graphs.graph import Graph
from shosa.graphs.vision.footage import Camera, Video
from shosa.graphs.vision.foreground import Foreground, plate_of
from shosa.graphs.vision.gallery import LOOKS_A_SECOND, gallery_of
from shosa.graphs.vision.matcher import Matcher, Sight
from shosa.motion.jit import Array

COUNTDOWN, LEARNING = 4, 1  # s to step out of a camera's picture, and then to learn the room


def watch_video(graph: Graph, path: Path) -> Generator[Sight]:
    video, found = Video(path), False
    for sight in _matched(graph, video.pictures(), plate_of(video.stills())):
        found |= bool(sight.frames)
        yield sight
    if not found:
        raise FileError(
            f"{path}: nobody was seen to move in it; the camera must stand still, and the video "
            "should begin or end with the empty room"
        )


def watch_camera(graph: Graph, camera: Camera) -> Generator[Sight]:
    with contextlib.closing(camera.pictures()) as pictures:
        waiting, room = (COUNTDOWN + LEARNING) * LOOKS_A_SECOND, []
        for look, picture in enumerate(itertools.islice(pictures, waiting)):
            room.append(picture)
            yield Sight(picture, countdown=(waiting - look) / LOOKS_A_SECOND)
        yield from _matched(graph, pictures, plate_of(room[-LEARNING * LOOKS_A_SECOND :]))


def path_of(graph: Graph, path: Path) -> tuple[int, ...]:
    return tuple(frame for sight in watch_video(graph, path) for frame in sight.frames)


def _matched(graph: Graph, pictures: Iterator[Array], plate: Array) -> Iterator[Sight]:
    matcher, foreground, sight = Matcher(gallery_of(graph)), Foreground(plate), None
    for picture in pictures:
        frames = matcher.see(mask := foreground.of(picture))
        yield (sight := Sight(picture, mask, -1 if mask is None else matcher.best, tuple(frames)))
    if sight:
        yield sight._replace(frames=tuple(matcher.finish()))
