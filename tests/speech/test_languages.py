"""Japanese, mixed texts, and words that no voice reads."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest

import shosa
from shosa.speech import alphabets, japanese, words
from stand_in_voice import make_voice

STAND_INS = str(Path(__file__).parent / "stand_ins")


@pytest.fixture
def extra(monkeypatch):
    monkeypatch.syspath_prepend(STAND_INS)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    monkeypatch.setattr(japanese, "has_extra", lambda: True)
    yield
    sys.modules.pop("pyopenjtalk", None)
    japanese._open_jtalk.cache_clear()


def said(stage, text):
    """The timing of one line, and the warnings."""
    stage.agents["hana"].say(text)
    events = stage.step(0.01)
    (piece,) = stage.probe.speeches["hana"].pieces
    return piece.timing, [each.message for each in events if each.kind == "warning"]


def shapes(timing):
    return [
        " ".join(each.shape for each in timing.phones if word.start <= each.start < word.end)
        for word in timing.words
    ]


def heard(timing):
    cuts = (slice(int(w.start * timing.rate), int(w.end * timing.rate)) for w in timing.words)
    return [bool(np.abs(timing.samples()[cut]).mean() > 0.1) for cut in cuts]


@pytest.mark.parametrize(
    ("text", "language", "readers"),
    [
        ("Shosaは3時です", "en", "vjjj"),
        ("東京", "en", "j"),
        ("你们好", "en", "n"),
        ("你们好", "cmn", "v"),
        ("東京、はい", "cmn", "jj"),
        ("Say привет 2 times, π", "en", "vnvvv"),
        ("привет 2", "ru", "vv"),
        ("안녕 42", "en", "nn"),
    ],
)
def test_each_word_has_its_reader(text, language, readers):
    found = alphabets.readers([text[a:b] for a, b in words.spans(text)], language)
    assert "".join(each[0] for each in found) == readers


def test_a_mixed_text_is_one_utterance_of_both_voices(extra, tmp_path):
    with shosa.Stage() as stage:
        stage.use_voices(make_voice(tmp_path), wait=True)
        stage.add_agent("hana")
        timing, warnings = said(stage, "今日は、Shosa散歩です")
        assert not warnings and heard(timing) == [True] * 3
        assert shapes(timing)[::2] == ["k o o u a", "s a m m o d e s u"]
        first, second, third = timing.words
        assert first.end - first.start == pytest.approx(3 * 0.06 + 2 * 0.15)
        assert second.start - first.end > words.COMMA > third.start - second.end
        timing, (warning,) = said(stage, "Hello 猫")  # which the stand-in has no reading for
        assert heard(timing) == [True, False] and "'猫'" in warning


def test_words_that_cannot_be_read_keep_their_time_and_give_a_warning(tmp_path):
    with shosa.Stage() as stage:
        stage.use_voices(make_voice(tmp_path), wait=True)
        stage.add_agent("hana")
        timing, (warning,) = said(stage, "今日はShosaです")
        assert heard(timing) == [False, True, False] and all(shapes(timing))
        assert timing.words[0].end - timing.words[0].start > 0.4
        assert "'今日は です'" in warning and "japanese extra" in warning
        timing, (warning,) = said(stage, "Say привет twice")
        assert heard(timing) == [True, False, True] and "extra" not in warning


def test_silent_kanji_have_their_readings_and_replay_without_the_extra(
    extra, tmp_path, monkeypatch
):
    with shosa.Stage(record=tmp_path / "a.shosa") as stage:
        hana = stage.add_agent("hana")
        timing, _ = said(stage, "3時にOK散歩です")
        stage.step(0.9)
        moment, face, pose = stage.time, stage.bodies()[0][1].face.copy(), hana.rotations
        stage.step(3.0)
    assert shapes(timing)[2:] == ["o k", "s a m m o d e s u"]
    assert " ".join(shapes(timing)[:2]) == "s a n ch i n i"
    monkeypatch.setattr(japanese, "has_extra", lambda: False)
    recording = shosa.open_recording(tmp_path / "a.shosa")
    recording.seek(moment)
    assert recording.exact and np.array_equal(recording.agents["hana"].rotations, pose)
    assert np.array_equal(recording.stage.bodies()[0][1].face, face)
