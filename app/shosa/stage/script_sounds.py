"""Reads the sounds of a script's audio descriptions, so that its command holds them."""

import base64
import re
from pathlib import Path

from shosa import commands
from shosa.errors import BadValueError, ShosaError
from shosa.speech import sounds
from shosa.speech.markup import Cleaned
from shosa.speech.utterance import Utterance

_DATA = re.compile(r"data:[^,]*;base64,(.*)", re.DOTALL)


def perform_command(bml: str, agent: str | None, folder: Path | None) -> commands.Perform:
    """Files are looked for from `folder`. With none, as on the socket, no file is opened."""
    command = commands.Perform(bml, agent)
    if "audio" not in bml:
        return command
    from shosa.bml.reader import read_script  # XML's modules are slow to import
    from shosa.speech.sound_stream import whole_line

    seconds = 0.0
    for number, speech in enumerate(read_script(bml).speeches):
        if speech.audio:
            try:
                samples, rate = sounds.sound_of(_source(speech.audio, folder))
                sounds.check_ahead(seconds := seconds + len(samples) / rate)
                timing = whole_line(Cleaned(speech.text, ()), samples, rate).timing
                assert isinstance(timing, Utterance)
                command.sounds[number] = timing
            except ShosaError as error:
                command.sounds[number] = str(error)
    return command


def _source(ref: str, folder: Path | None) -> bytes | Path:
    if data := _DATA.fullmatch(ref):
        try:
            return base64.b64decode(data[1])
        except ValueError:
            raise BadValueError("its base64 is damaged") from None
    if folder is None:
        raise BadValueError("the socket takes no file paths; give the sound as a data: address")
    return folder / ref
