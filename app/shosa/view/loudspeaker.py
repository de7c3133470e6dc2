"""Plays the voices that a stage's speech carries. With no sound card it is silent."""

import contextlib
import os
import tempfile
import time
import wave
from collections.abc import Iterable, Iterator
from pathlib import Path

from panda3d import core as p3d

from shosa.scripts.utterance import Utterance
from shosa.stage.talk import Speech

ADRIFT = 0.15  # s between a sound and its speech, at which it is set right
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
    """It keeps no time of its own: each frame it is told what is being said, and catches up."""

    def __init__(self) -> None:
        self._manager: p3d.AudioManager | None = None
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        # By action: the sound, its file, and the time on the computer's clock at which it began.
        self._sounds: dict[int, tuple[p3d.AudioSound, Path, float]] = {}

    def follow(self, speeches: Iterable[Speech], now: float) -> None:
        """Whatever is not among the `speeches` stops at once."""
        wanted = {s.action: (s.utterance, now - s.start) for s in speeches if s.utterance}
        for action, (sound, path, began) in list(self._sounds.items()):
            if action not in wanted or abs(time.monotonic() - began - wanted[action][1]) > ADRIFT:
                sound.stop()
                del self._sounds[action], sound
                path.unlink(missing_ok=True)
        for action, (utterance, seconds) in wanted.items():
            if utterance.sound and action not in self._sounds:
                self._play(action, utterance, seconds)
        if self._manager:
            self._manager.update()

    def close(self) -> None:
        self.follow((), 0.0)
        if self._folder:
            self._folder.cleanup()

    def _play(self, action: int, utterance: Utterance, seconds: float) -> None:
        if self._manager is None:
            p3d.load_prc_file_data("shosa sound", _SETTINGS)
            with _hushed():
                self._manager = p3d.AudioManager.create_AudioManager()
        if not self._manager.is_valid():
            return
        try:
            self._folder = self._folder or tempfile.TemporaryDirectory(prefix="shosa-sound-")
            path = Path(self._folder.name, f"{action}-{time.monotonic_ns()}.wav")
            with wave.open(str(path), "wb") as file:
                file.setparams((1, 2, utterance.rate, 0, "NONE", ""))
                file.writeframes((32767 * utterance.samples()).astype("<i2").tobytes())
        except OSError:  # a full disk costs only the sound
            return
        name = p3d.Filename.from_os_specific(str(path))
        sound = self._manager.get_sound(name, False, p3d.AudioManager.SM_sample)
        sound.set_time(seconds)
        sound.play()
        self._sounds[action] = sound, path, time.monotonic() - seconds
