"""The process in which the voices speak. This is the only module that needs the voice extra."""

import functools
import itertools
import math
import os
import queue
import re
import signal
import sys
import threading
import unicodedata
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import msgspec
import numpy as np

from shosa import extras
from shosa.speech import alphabets, japanese, spelling, telemetry, words
from shosa.speech.readings import as_said
from shosa.speech.utterance import Phone, Shape, Utterance, Word, packed
from shosa.speech.worker import Job, Result

if TYPE_CHECKING:
    from piper import PiperVoice

BREATH = 0.22  # s between sentences
LATE = 0.03  # s by which Piper's phoneme times follow its sound
JOIN = 0.04  # s of sound that are kept beside a word where the reader changes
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
NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3001: 0x2C, 0x3002: 0x2E}
"""From full-width letters, and the Japanese comma and full stop, to those that Piper knows."""

Timed = tuple[str, float, float]  # a phoneme or its shape, its start and its end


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


class _Run(NamedTuple):
    """Words that one reader has said, at the voice's sample rate."""

    samples: np.ndarray
    times: list[tuple[float, float]]  # of each word
    phones: list[Phone]


@functools.lru_cache(maxsize=4)
def _voice(model: str) -> "PiperVoice":
    telemetry.turn_off()
    from piper import PiperVoice

    voice = PiperVoice.load(model, include_alignments=True)
    voice.session = _Stoppable(voice.session)
    return voice


def speak(job: Job) -> Result:
    """Japanese goes to Open JTalk, and the rest to Piper. What neither reads is mimed."""
    voice, spans = _voice(job.model), words.spans(job.text)
    rate, said = voice.config.sample_rate, [job.text[first:last] for first, last in spans]
    readers = alphabets.readers(said, voice.config.espeak_voice.lower())
    runs, unread, is_heard = [], [], False
    for reader, part in alphabets.runs(readers):
        run, text = None, job.text[spans[part][0][0] : spans[part][-1][1]]
        if reader == alphabets.VOICE:
            run = _by_piper(voice, said[part], job.lexicon)
        elif reader == alphabets.JAPANESE and job.has_japanese:
            run = _by_open_jtalk(said[part], rate)
        is_heard |= run is not None
        unread += [text] if run is None and re.search(r"\w", text) else []
        runs.append(run or _mimed(said[part], rate))
    problem = f"{job.name}: this voice cannot read {' '.join(unread)!r:.60}"
    if alphabets.JAPANESE in readers and not job.has_japanese:
        problem += f"; {extras.missing('japanese', 'speaking Japanese')}"
    if not is_heard:
        return problem if unread else spelling.guess(job.text)  # such as a lone full stop
    samples, times, phones = _joined(runs, said, rate)
    timed = tuple(Word(*span, *time) for span, time in zip(spans, times, strict=True))
    speech = Utterance(len(samples) / rate, timed, tuple(phones), rate, packed(samples))
    return (speech, problem) if unread else speech


def _by_piper(voice: "PiperVoice", said: list[str], lexicon: dict[str, str]) -> _Run | None:
    is_english = voice.config.espeak_voice.lower().startswith("en")
    said = [word.translate(NARROW) for word in said]
    lexicon, said = (lexicon, as_said(said)) if is_english else ({}, said)
    said = [_respelt(word, lexicon) for word in said]
    if not re.search(r"\w", "".join(said)):
        return None
    samples, phonemes = _synthesise(voice, " ".join(filter(None, said)))
    alone = [[n for part in voice.phonemize(word) for n in part if _is_sound(n)] for word in said]
    shaped: list[Timed] = [(shape_of(name), start, end) for name, start, end in phonemes]
    cuts = words.shares(alone, [name for name, _, _ in phonemes])
    return _run_of(samples, voice.config.sample_rate, [shaped[cut] for cut in cuts])


def _by_open_jtalk(said: list[str], rate: int) -> _Run | None:
    from scipy.signal import resample_poly  # slow to import

    if not (spoken := japanese.speak(said)):
        return None
    sound, own_rate, shapes = spoken
    run = _run_of(VOLUME * resample_poly(sound, rate, own_rate), rate, shapes)
    return _trimmed(run, rate, spelling.LEAD, spelling.LEAD)


def _mimed(said: list[str], rate: int) -> _Run:
    """Silence, for as long as the words would take."""
    guess = spelling.guess(" ".join(said))
    times = [(word.start, word.end) for word in guess.words]
    return _Run(np.zeros(round(guess.seconds * rate)), times, list(guess.phones))


def _run_of(samples: np.ndarray, rate: int, shapes: list[list[Timed]]) -> _Run:
    """`shapes` has those of each word."""
    times, now = [], 0.0
    for word in shapes:
        start, now = (word[0][1], word[-1][2]) if word else (now, now)
        times.append((start, now))
    return _Run(samples, times, _phones([each for word in shapes for each in word], samples, rate))


def _trimmed(run: _Run, rate: int, before: float, after: float) -> _Run:
    """With at most so many seconds before its first word and after its last."""
    first = int(max(run.times[0][0] - before, 0) * rate)
    last = math.ceil(min((run.times[-1][1] + after) * rate, len(run.samples)))
    return _moved(run._replace(samples=run.samples[first:last]), -first / rate)


def _moved(run: _Run, by: float) -> _Run:
    times = [(start + by, end + by) for start, end in run.times]
    phones = [
        Phone(each.shape, each.start + by, each.end + by, each.loudness) for each in run.phones
    ]
    return _Run(run.samples, times, phones)


def _joined(runs: list[_Run], said: list[str], rate: int) -> _Run:
    """One after another, with only the pauses that the punctuation asks for."""
    samples, times, phones = np.zeros(0), list[tuple[float, float]](), list[Phone]()
    for run in runs:
        before, after = (math.inf if run is end else JOIN for end in (runs[0], runs[-1]))
        pause = words.pause_after(said[len(times) - 1]) if times else 0.0
        samples = np.r_[samples, np.zeros(round(pause * rate) + 1)]  # a spare for rounding
        run = _moved(_trimmed(run, rate, before, after), len(samples) / rate)
        samples, times, phones = np.r_[samples, run.samples], times + run.times, phones + run.phones
    return _Run(np.r_[samples, 0.0], times, phones)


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


def _phones(shapes: list[Timed], samples: np.ndarray, rate: int) -> list[Phone]:
    phones = []
    for shape, start, end in shapes:
        if len(sound := samples[round(start * rate) : round(end * rate)]):
            loudness = min(float(np.sqrt(np.mean(sound**2))) / LOUD, 1.0)
            phones.append(Phone(cast(Shape, shape), start, end, round(loudness, 2)))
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
