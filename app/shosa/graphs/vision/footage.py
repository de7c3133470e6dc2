"""Reads a video file or a camera, as small pictures at the matcher's rate."""

import contextlib
import math
from collections.abc import Generator, Iterator
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from shosa.errors import FileError, ShosaError
from shosa.graphs.vision.gallery import LOOKS_A_SECOND
from shosa.graphs.vision.opencv import cv2
from shosa.motion.jit import Array

PIXELS = 400 * 300  # a larger picture is shrunk to about so many
SMALLEST = 48  # pixels along a side
LONGEST = 3600  # s of a video
STILLS = 21  # that the background is learnt from
USUAL_RATE = 30.0  # frames a second, of a file that does not say


class Video:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._opened() as capture:
            if (first := _read(capture)) is None:
                raise FileError(f"{path}: this is not a video that can be read; try MP4 or WebM")
            if min(first.shape[:2]) < SMALLEST:
                raise FileError(f"{path}: its pictures are under {SMALLEST} pixels on a side")
            if not capture.grab():
                raise FileError(f"{path}: this is one picture, and not a video")
            self._size, rate = first.shape[1::-1], capture.get(cv2.CAP_PROP_FPS)
            self._rate = rate if 1 <= rate <= 1000 else USUAL_RATE
            self._count = max(capture.get(cv2.CAP_PROP_FRAME_COUNT), 0)
        if self._count / self._rate > LONGEST:
            raise FileError(f"{path}: a performance is at most {LONGEST // 60} minutes long")

    def stills(self) -> list[Array]:
        """From all through it, with the first and the last; from its start if it cannot seek."""
        with self._opened() as capture:
            stills = []
            for frame in np.unique(np.linspace(0, max(self._count - 1, 0), STILLS).astype(int)):
                capture.set(cv2.CAP_PROP_POS_FRAMES, frame)
                stills.append(_read(capture, self._size))
        found = [each for each in stills if each is not None]
        if len(found) > 2:
            return found
        return [each for _, each in zip(range(5 * STILLS), self.pictures(), strict=False)][::5]

    def pictures(self) -> Iterator[Array]:
        """Each frame's own time is used where it has one, since a phone's rate varies."""
        with self._opened() as capture:
            looks, seconds = 0, -1 / self._rate
            while looks < LONGEST * LOOKS_A_SECOND and capture.grab():
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                seconds = stamp if seconds < stamp < seconds + 2 else seconds + 1 / self._rate
                while looks / LOOKS_A_SECOND <= seconds + 0.5 / self._rate:
                    if (picture := _shrunk(capture.retrieve()[1], self._size)) is None:
                        return
                    looks += 1
                    yield picture

    @contextlib.contextmanager
    def _opened(self) -> Iterator[Any]:
        """Only a file is given to OpenCV, which would take other names for addresses."""
        try:
            if not self.path.is_file():
                raise FileNotFoundError(0, "there is no such file")
            self.path.open("rb").close()
        except OSError as error:
            raise FileError(f"{self.path}: {error.strerror}") from None
        capture = cv2.VideoCapture(str(self.path.absolute()), cv2.CAP_FFMPEG)
        try:
            yield capture
        finally:
            capture.release()


class Camera:
    """An open camera. Make it on the main thread, which macOS requires; any thread may read it."""

    def __init__(self, number: int) -> None:
        self._number, self._capture = number, cv2.VideoCapture(number)

    def pictures(self) -> Generator[Array]:
        """Closing this closes the camera."""
        try:
            if (first := _read(self._capture)) is None:
                raise ShosaError(
                    f"camera {self._number} cannot be opened; check that it is connected, that no "
                    "other program is using it, and that this one is allowed to. Then try again"
                )
            due = monotonic()
            while (picture := _read(self._capture, first.shape[1::-1])) is not None:
                if (now := monotonic()) >= due:
                    due = max(due + 1 / LOOKS_A_SECOND, now)
                    yield picture
            raise ShosaError(f"camera {self._number} stopped giving pictures")
        finally:
            self._capture.release()

    def check_and_close(self) -> None:
        """Raise if it gives no picture."""
        with contextlib.closing(self.pictures()) as pictures:
            next(pictures)


def _read(capture: Any, size: tuple[int, ...] | None = None) -> Array | None:
    return _shrunk(capture.read()[1], size)


def _shrunk(picture: Array | None, size: tuple[int, ...] | None) -> Array | None:
    """In red, green and blue."""
    if picture is None:
        return None
    height, width = picture.shape[:2]
    share = min(math.sqrt(PIXELS / (width * height)), 1.0)
    size = size or (max(round(width * share), 1), max(round(height * share), 1))
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.cvtColor(small, cv2.COLOR_BGR2RGB))
