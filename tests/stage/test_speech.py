import numpy as np
import pytest

import shosa
from shosa.commands import Deliver
from shosa.motion.kinematics import FACE
from shosa.speech.utterance import Utterance, Word
from stand_in_voice import make_voice

MOUTH, SPREAD = FACE.index("mouth"), FACE.index("spread")
HEAD, WRISTS = shosa.BONES.index("head"), [shosa.BONES.index(f"{s}Hand") for s in ("left", "right")]
LONG = "Welcome to this beautiful room, where nothing much happens. Please make yourself at home."


@pytest.fixture
def stage():
    with shosa.Stage() as stage:
        stage.add_agent("hana").set_idle(0)
        stage.add_agent("ren", at=(1.5, 0)).set_idle(0)
        stage.step(3.0)
        yield stage


def sampled(stage, seconds, read, dt=1 / 60):
    return np.array([(stage.step(dt), read())[1] for _ in range(round(seconds / dt))])


def face(stage):
    return stage.bodies()[0][1].face


def test_each_word_is_an_event_at_a_human_pace(stage):
    action = stage.agents["hana"].say(LONG)
    events = stage.step(20.0)
    assert [event.kind for event in events] == ["started", *["word"] * 14, "finished"]
    assert [event.name for event in events[1:-1]] == LONG.split()
    assert {event.action for event in events} == {action}
    assert 110 < 14 / (events[-1].time - events[0].time) * 60 < 190


def test_japanese_is_cut_into_words_and_subtitled(stage):
    stage.agents["hana"].say("こんにちは、畳の部屋です。")
    words = [event.name for event in stage.step(0.9) if event.kind == "word"]
    assert stage.subtitles == [("hana", "こんにちは、畳の部屋です。", 6)]
    words += [event.name for event in stage.step(9.0) if event.kind == "word"]
    assert words == ["こんにちは、", "畳の", "部屋です。"] and not stage.subtitles


@pytest.mark.parametrize(
    ("text", "control", "sign"), [("ah", MOUTH, 1), ("see", SPREAD, 1), ("too", SPREAD, -1)]
)
def test_the_mouth_takes_the_shape_of_the_vowel(stage, text, control, sign):
    stage.agents["hana"].say(text, beats=False)
    shapes = sampled(stage, 1.0, lambda: face(stage)[control])
    assert (sign * shapes).max() > 0.7 and shapes[-1] == 0


def test_stopping_shuts_the_mouth_in_a_tenth_of_a_second_and_tells_what_was_said(stage):
    hana = stage.agents["hana"]
    hana.say(LONG, beats=False)
    while not any(event.name == "beautiful" for event in stage.step(0.01)):
        pass
    stage.step(0.12)
    assert face(stage)[MOUTH] > 0.2
    hana.stop()
    events = stage.step(0.1)
    assert [(e.kind, e.name, e.message) for e in events] == [
        ("interrupted", "speech", "Welcome to this")
    ]
    assert face(stage)[MOUTH] == pytest.approx(0, abs=1e-9) and not stage.subtitles


@pytest.mark.parametrize("beats", [True, False])
def test_hands_and_head_go_along_unless_turned_off(stage, beats):
    hana = stage.agents["hana"]
    hana.say(LONG, beats=beats)
    places = sampled(stage, 6.0, lambda: hana.positions[[*WRISTS, HEAD]])
    assert (np.ptp(places[:, :2, 1], axis=0).max() > 0.1) == beats
    assert (np.ptp(places[:, 2], axis=0).max() > 0.002) == beats


@pytest.mark.parametrize("listening", [True, False])
def test_a_listener_turns_to_the_speaker_nods_and_turns_back(stage, listening):
    stage.agents["ren"].set_listening(listening)
    stage.agents["hana"].say(LONG)
    heads = sampled(stage, 10.0, lambda: stage.bodies()[1][1].orientations[HEAD])
    assert (heads[90, 1] < -0.4) == listening  # toward -X
    assert (np.ptp(heads[90:330, 0]) > 0.03) == listening
    assert abs(heads[-1, 1]) < 0.01


@pytest.mark.parametrize("text", ["", " \n", None, "a" * 2001, "a\0b", "\ud800"])
def test_what_cannot_be_said_is_refused(stage, text):
    with pytest.raises(shosa.ShosaError):
        stage.agents["hana"].say(text)
    assert not stage.step(1.0)


def test_a_timing_from_outside_must_fit_its_text():
    with pytest.raises(shosa.ShosaError, match="does not fit"):
        Deliver("hana", "hi", Utterance(1.0, (Word(0, 9, 0.0, 0.5),), ()))


def test_a_voice_gives_the_timing_and_a_recording_keeps_it(tmp_path):
    with shosa.Stage(record=tmp_path / "a.shosa") as stage:
        stage.use_voices(make_voice(tmp_path))
        hana = stage.add_agent("hana")
        hana.say("Out of the [[room, 32 times.")
        events = stage.step(0.01)
        assert not events  # the step did not wait
        while not stage.subtitles and stage.time < 2000:
            events += stage.step(0.01)
        sound = stage.probe.speeches["hana"].pieces[0].timing
        events += stage.step(0.5)
        moment, pose = stage.time, hana.rotations
        events += stage.step(9.0)
    assert [e.name for e in events[1:-1]] == ["Out", "of", "the", "[[room,", "32", "times."]
    assert len({e.time for e in events[1:-1]}) == 6
    assert events[-1].time - events[0].time == pytest.approx(len(sound.samples()) / sound.rate)
    recording = shosa.open_recording(tmp_path / "a.shosa")
    recording.seek(moment)
    assert recording.exact and np.array_equal(recording.agents["hana"].rotations, pose)


def test_a_damaged_voice_is_a_warning_and_the_words_go_on(stage, tmp_path):
    (make_voice(tmp_path) / "hum.onnx").write_text("not a model")
    stage.use_voices(tmp_path, wait=True)
    stage.agents["hana"].say("Hello")
    events = stage.step(2.0)
    assert [event.kind for event in events] == ["warning", "started", "word", "finished"]
    assert "hum.onnx" in events[0].message
