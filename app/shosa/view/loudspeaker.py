"""Plays sound from memory through OpenAL. With no sound card it is silent."""

import contextlib
import functools
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from panda3d import core as p3d

_SETTINGS = """
audio-library-name p3openal_audio
audio-cache-limit 0
notify-level-audio fatal
"""


@contextlib.contextmanager
def _hushed() -> Iterator[None]:
    """With no sound card, ALSA and OpenAL write two screens of complaints, and have no switch."""
    with contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError), Path(os.devnull).open("wb") as nowhere:
            usual = os.dup(2)
            undo.callback(os.close, usual)
            undo.callback(os.dup2, usual, 2)
            os.dup2(nowhere.fileno(), 2)
        yield


class Loudspeaker:
    def __init__(self) -> None:
        self._sounds: dict[object, p3d.AudioSound] = {}
        self._sources: dict[object, p3d.UserDataAudio] = {}  # of the sounds that take more

    @functools.cached_property
    def _manager(self) -> p3d.AudioManager:
        """The sound card is opened only when there is something to play."""
        p3d.load_prc_file_data("shosa sound", _SETTINGS)
        with _hushed():
            return p3d.AudioManager.create_AudioManager()

    @property
    def works(self) -> bool:
        return self._manager.is_valid()

    @property
    def playing(self) -> list[object]:
        """The keys of the sounds that have not ended."""
        return list(self._sounds)

    def play(self, key: object, samples: np.ndarray, rate: int) -> None:
        """Start mono samples, from -1 to 1, at once; or add them to the sound with that key."""
        if not (self.works and len(samples)):
            return
        is_new = key not in self._sources
        source = self._sources[key] = self._sources.get(key) or p3d.UserDataAudio(rate, 1, True)
        source.append((32767 * samples).astype("<i2").tobytes())
        if is_new:
            self._sounds[key] = self._manager.get_sound(source)
            self._sounds[key].play()

    def finish(self, key: object) -> None:
        """Let a sound end when it has played what it has."""
        if source := self._sources.pop(key, None):
            source.done()

    def stop(self, key: object) -> None:
        self.finish(key)
        if sound := self._sounds.pop(key, None):
            sound.stop()

    def update(self) -> None:
        """Call every frame. OpenAL is fed 3 s ahead."""
        if self._sounds:
            self._manager.update()
        self._sounds = {
            key: sound for key, sound in self._sounds.items() if sound.status() == sound.PLAYING
        }
