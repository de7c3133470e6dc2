"""The process in which Piper speaks. This is the only module that needs the voice extra."""

import difflib
import functools
import itertools
import os
import queue
import re
import signal
import sys
import threading
import unicodedata
from typing import TYPE_CHECKING, Any, cast

import msgspec
import numpy as np

from shosa.speech import spelling, words
from shosa.speech.readings import as_said
from shosa.speech.utterance import Phone, Shape, Utterance, Word, packed
from shosa.speech.worker import Job, Result

if TYPE_CHECKING:
    from piper import PiperVoice

BREATH = 0.22  # s between sentences
LATE = 0.03  # s by which Piper's phoneme times follow its sound
VOLUME = 0.8
LOUD = 0.2  # the root mean square of a full vowel
STRESS_MARKS, LENGTH_MARKS = "ˈˌ", "ːˑʲʰ"
SHAPES = {
    letter: shape
    for shape, letters in {
        "a": "aɑɐæʌ",
        "e": "eɛəɜɚɘ",
        "i": "iɪᵻɨj",
        "o": "oɔɒøœɵ",
        "u": "uʊwɯyʏʉ",
        "m": "mbp",
        "f": "fvɸβʋ",
        "th": "θð",
        "d": "tdɾʈɖ",
        "ch": "ʃʒɕʑʂʐç",
        "s": "sz",
        "n": "nlɲɫɭɳʎɬ",
        "r": "ɹrɻʁʀɽ",
    }.items()
    for letter in letters
}
_WIDE_LETTER = re.compile("[\u3005\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af]")

Timed = tuple[str, float, float]  # a phoneme, its start and its end


class _Stoppable:
    """An onnxruntime session whose run another thread can end."""

    is_stopped = False
    options: Any = None  # of the latest run

    def __init__(self, session: Any) -> None:
        self._session = session

    def __getattr__(self, name: str) -> Any:
        return getattr(self._session, name)

    def run(self, *arguments: object) -> Any:
        import onnxruntime

        _Stoppable.options = options = onnxruntime.RunOptions()
        options.terminate = _Stoppable.is_stopped
        return self._session.run(*arguments, options)


@functools.lru_cache(maxsize=4)
def _voice(model: str) -> "PiperVoice":
    """Load a voice. This is the only place that loads onnxruntime, so its telemetry ends here."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or importing it stores a device id
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # Windows's event tracing has this switch of its own
    from piper import PiperVoice

    voice = PiperVoice.load(model, include_alignments=True)
    voice.session = _Stoppable(voice.session)
    return voice


def speak(job: Job) -> Result:
    voice, spans = _voice(job.model), words.spans(job.text)
    language = voice.config.espeak_voice.lower()
    spoken = [job.text[first:last] for first, last in spans]
    if not language.startswith(("ja", "zh", "cmn", "yue", "ko")):
        spoken = ["" if _WIDE_LETTER.search(word) else word for word in spoken]
    lexicon, spoken = (job.lexicon, as_said(spoken)) if language.startswith("en") else ({}, spoken)
    spoken = [_respelt(word, lexicon) for word in spoken]
    if not re.search(r"\w", "".join(spoken)):
        is_silence = not re.search(r"\w", job.text)  # such as a lone full stop
        cannot = f"{job.name}: this voice cannot read {job.text!r:.40}"
        return spelling.guess(job.text) if is_silence else cannot
    samples, phonemes = _synthesise(voice, " ".join(filter(None, spoken)))
    rate = voice.config.sample_rate
    alone = [[each for part in voice.phonemize(word) for each in part] for word in spoken]
    times = _word_times(alone, phonemes)
    timed = tuple(Word(*span, *time) for span, time in zip(spans, times, strict=True))
    phones = tuple(_phones(phonemes, samples, rate))
    return Utterance(len(samples) / rate, timed, phones, rate, packed(samples))


def _respelt(word: str, lexicon: dict[str, str]) -> str:
    """Piper reads what is in double brackets as phonemes, so the user's own brackets go."""
    word = re.sub(r"[\[\]]", "", word)
    letters = re.sub(r"^\W+|\W+$", "", word)
    if phonemes := lexicon.get(letters.lower()):
        return f"[[{phonemes}{''.join(re.findall(r'[,.;:!?]', word)[-1:])}]]"
    return word


def _synthesise(voice: "PiperVoice", text: str) -> tuple[np.ndarray, list[Timed]]:
    rate, pieces, phonemes, done = voice.config.sample_rate, [], [], 0
    for chunk in voice.synthesize(text, include_alignments=True):
        sound = chunk.audio_float_array
        pairs = [(each.phoneme, each.num_samples) for each in chunk.phoneme_alignments or ()]
        names, lengths = zip(*(pairs or [(each, 1) for each in chunk.phonemes]), strict=True)
        edges = (done + np.floor(np.r_[0, np.cumsum(lengths)] / sum(lengths) * len(sound))) / rate
        edges = (edges - LATE).clip(min=done / rate)
        phonemes += list(zip(names, edges[:-1].tolist(), edges[1:].tolist(), strict=True))
        pieces += [VOLUME * sound, np.zeros(round(BREATH * rate), np.float32)]
        done += len(sound) + len(pieces[-1])
    return np.concatenate(pieces[:-1]), _sounding(phonemes)


def _sounding(phonemes: list[Timed]) -> list[Timed]:
    """A stress mark's time belongs to the vowel after it, and a length mark's to the one before."""
    merged: list[Timed] = []
    early, joined = None, False
    for name, start, end in phonemes:
        if name in STRESS_MARKS:
            early = start
        elif _is_sound(name):
            merged.append((name, start if early is None else early, end))
            early, joined = None, True
        elif joined and early is None and (name in f"{LENGTH_MARKS} " or _combines(name)):
            merged[-1] = (*merged[-1][:2], end)
        else:
            early, joined = None, False
    return merged


def _combines(name: str) -> bool:
    return bool(unicodedata.combining(name[0]))


def _is_sound(name: str) -> bool:
    return name[0].isalpha() and name not in STRESS_MARKS + LENGTH_MARKS


def _word_times(alone: list[list[str]], phonemes: list[Timed]) -> list[tuple[float, float]]:
    """Words run together and change in a sentence, so each is found by how it sounds alone."""
    sounds = [[name for name in word if _is_sound(name)] for word in alone]
    wanted, heard = [name for word in sounds for name in word], [each[0] for each in phonemes]
    edits = difflib.SequenceMatcher(None, wanted, heard, autojunk=False).get_opcodes()
    ours, theirs = [0, *(edit[2] for edit in edits)], [0, *(edit[4] for edit in edits)]
    edges = np.rint(np.interp(np.cumsum([0, *map(len, sounds)]), ours, theirs)).astype(int)
    times, now = [], 0.0
    for first, last in itertools.pairwise(edges):
        start, now = (phonemes[first][1], phonemes[last - 1][2]) if last > first else (now, now)
        times.append((start, now))
    return times


def _phones(phonemes: list[Timed], samples: np.ndarray, rate: int) -> list[Phone]:
    phones = []
    for name, start, end in phonemes:
        if len(sound := samples[round(start * rate) : round(end * rate)]):
            loudness = min(float(np.sqrt(np.mean(sound**2))) / LOUD, 1.0)
            phones.append(Phone(shape_of(name), start, end, round(loudness, 2)))
    for index, (first, second) in enumerate(itertools.pairwise(phones)):
        if (first.shape, second.shape) == ("d", "ch"):  # an affricate is one shape throughout
            phones[index] = msgspec.structs.replace(first, shape="ch")
    return phones


def shape_of(phoneme: str) -> Shape:
    """Of a phoneme in the IPA. Those of the back of the mouth are all `k`."""
    return cast(Shape, SHAPES.get(phoneme[-1 if phoneme[-1] in "ʃʒ" else 0], "k"))


def _read(jobs: "queue.SimpleQueue[bytes]") -> None:
    """An empty line stops the job under way. The next job comes only once that is answered."""
    for line in sys.stdin.buffer:
        _Stoppable.is_stopped = not line.strip()
        if not _Stoppable.is_stopped:
            jobs.put(line)
        elif _Stoppable.options:
            _Stoppable.options.terminate = True
    jobs.put(b"")


def main() -> None:
    """Answer each line of standard input with one line, until that is closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # what the libraries print must not pass for an answer
        jobs = queue.SimpleQueue[bytes]()
        threading.Thread(target=_read, args=[jobs], daemon=True).start()
        while line := jobs.get():
            job = msgspec.json.decode(line, type=Job)
            try:
                result = speak(job)
            except Exception as error:  # a damaged model fails in many ways
                result = f"{job.name}: Piper cannot speak with it: {error!s:.200}"
            answers.write(msgspec.json.encode(result) + b"\n")
            answers.flush()


if __name__ == "__main__":
    main()
