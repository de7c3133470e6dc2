"""Speech from the caller's own sound, and from text that comes a token at a time."""

import base64
import functools

import numpy as np
import pytest
import soundfile

import shosa
from shosa.export import soundtrack
from shosa.speech.lines import cuts_for_a_voice
from stand_in_voice import make_voice
from vowels import RATE, vowels

TOKENS = [
    "Wel",
    "come",
    " to",
    " the",
    " mus",
    "eum",
    ".",
    " It",
    " op",
    "ens",
    " at",
    " nine",
    ".",
]


@pytest.fixture
def stage():
    with shosa.Stage() as stage:
        stage.add_agent("hana").set_idle(0)
        yield stage


@pytest.fixture
def hana(stage):
    return stage.agents["hana"]


def told(events, action=None):
    return [e for e in events if e.name == "speech" and action in (None, e.action)]


def said(events):
    return " ".join(each.name for each in events if each.kind == "word")


def mouths(stage, seconds):
    hana = stage.agents["hana"]
    return np.array(
        [(stage.step(0.01), hana.face["mouth"])[1] for _ in range(round(100 * seconds))]
    )


def feed(stage, speech, samples, size):
    """In real time. Returns the events."""
    events = []
    for first in range(0, len(samples), size):
        speech.add_audio(samples[first : first + size])
        events += stage.step(size / RATE)
    return events


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
def test_a_stereo_file_is_said_for_as_long_as_it_lasts(stage, hana, tmp_path, suffix):
    soundfile.write(path := tmp_path / f"a.{suffix}", np.c_[vowels(2), vowels(2)], RATE)
    hana.say(audio=path)
    assert mouths(stage, 0.5).max() > 0.3
    assert told(stage.step(3))[-1].time == pytest.approx(len(vowels(2)) / RATE, abs=0.01)


@pytest.mark.parametrize("rate", [8000, 22_050, 96_000])
def test_the_mouth_opens_on_each_vowel_at_any_rate(stage, hana, rate):
    hana.say(audio=((32767 * vowels(3, rate)).astype(np.int16), rate))
    opening = mouths(stage, 1.8).reshape(3, 60)
    assert opening[:, 15:25].min() > 0.15 and opening[:, 48:52].max() < 0.1


@pytest.mark.parametrize("size", [7, 320, 4000])
def test_sound_that_comes_in_real_time_starts_within_200_ms_and_has_no_gap(stage, hana, size):
    sound, speech = vowels(1), hana.start_speech(rate=RATE)
    events = feed(stage, speech, sound, size)
    speech.end()
    started, finished = told(events + stage.step(1))
    assert started.time <= 0.2
    assert finished.time - started.time == pytest.approx(len(sound) / RATE) == finished.seconds


def test_a_speech_that_starves_shuts_the_mouth_and_goes_on(stage, hana):
    speech = hana.start_speech(rate=RATE)
    speech.add_audio(vowels(1)[: RATE // 4])  # which ends within the vowel
    opening = mouths(stage, 2.0)
    assert opening[:40].max() > 0.3 and not opening[60:].any()
    speech.add_audio(vowels(2))
    assert mouths(stage, 0.65).max() > 0.3
    hana.stop()
    (ending,) = told(stage.step(0.1))
    assert (ending.kind, ending.seconds) == ("interrupted", pytest.approx(0.25 + 0.5))
    speech.add_audio(vowels(2)), speech.end()
    assert not mouths(stage, 1.0).any()


def test_an_interruption_reports_the_words_whose_times_were_given(stage, hana):
    speech = hana.start_speech(rate=RATE)
    for k, word in enumerate(["One", "two", "three"]):
        speech.add_audio(vowels(1), words=[(word, 0.6 * k + 0.05, 0.6 * k + 0.35)])
    events = stage.step(1.3)
    assert np.diff([each.time for each in events]) == pytest.approx([0.05, 0.6])
    assert stage.subtitles == [("hana", "One two three", 7)]
    hana.stop()
    assert told(stage.step(0.1))[0].message == "One two"


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_text_is_timed_by_its_sound(stage, hana, is_streamed):
    text, sound = "Ah, ah, ah, ah.", vowels(4)
    if is_streamed:
        speech = hana.start_speech(rate=RATE)
        speech.add_text(text + " ")
        for piece in np.array_split(sound, 60):
            speech.add_audio(piece)
        speech.end()
    else:
        hana.say(text, audio=(sound, RATE))
    started, *words, finished = stage.step(4)
    assert finished.message == said(words) == text
    assert [w.time - started.time for w in words] == pytest.approx(
        0.05 + 0.6 * np.arange(4), abs=0.07
    )


def test_an_interruption_reports_the_words_that_were_found_in_a_stream(stage, hana):
    speech = hana.start_speech(rate=RATE)
    speech.add_text("Ah ah ah ah."), speech.add_audio(vowels(4)[: 2 * RATE]), stage.step(1.3)
    hana.stop()
    assert told(stage.step(0.1))[0].message == "Ah ah"


def test_an_interruption_reports_the_last_word_of_a_sound_that_comes_in_real_time(stage, hana):
    speech = hana.start_speech(rate=RATE)
    speech.add_text("Ah ah ah ah. ")
    for piece in np.split(vowels(4)[: round(1.36 * RATE)], 68):
        speech.add_audio(piece), stage.step(0.02)
    hana.stop()
    assert told(stage.step(0.1))[-1].message == "Ah ah"


@pytest.mark.parametrize("size", [320, 10**6])
def test_the_hands_go_along_with_a_sound_that_has_no_text(stage, hana, size):
    sound, speech = vowels(12, pause=0.1), hana.start_speech(rate=RATE)
    wrists, heights = [shosa.BONES.index(f"{side}Hand") for side in ("left", "right")], []
    for first in range(0, len(sound), 320):
        if first % size == 0:
            speech.add_audio(sound[first : first + size])
        stage.step(320 / RATE), heights.append(hana.positions[wrists, 1])
    assert np.ptp(heights, axis=0).max() > 0.1


BAD = [
    (np.zeros((9, 2)), RATE), (np.zeros(9, np.int32), RATE), (np.full(9, np.nan), RATE),
    (np.full(9, 900.0), RATE), (b"odd", RATE), ("text", RATE), (np.zeros(0), RATE),
    (np.zeros(9), 7999), (np.zeros(9), 96_001), (np.zeros(9), 16_000.5), (np.zeros(9), "x"),
    (np.zeros(601 * 8000, np.int16), 8000), "missing.wav", __file__, b"RIFF....WAVE", np.zeros(9),
]  # fmt: skip


def test_bad_audio_is_refused_and_the_speech_goes_on(stage, hana):
    speech = hana.start_speech(rate=RATE)
    speech.add_audio(vowels(1))
    refused = [functools.partial(hana.say, audio=each) for each in BAD]
    refused += [functools.partial(speech.add_audio, each[0]) for each in BAD[:6]]
    refused += [functools.partial(hana.start_speech, rate=each[1]) for each in BAD[7:11]]
    for words in ("one", [("one", 1, 0)], [("", 0, 1)], [("one", 0)]):
        refused.append(functools.partial(speech.add_audio, vowels(1), words=words))
    refused.append(functools.partial(speech.add_audio, np.zeros(600 * RATE, np.int16)))
    for call in refused:
        with pytest.raises(shosa.ShosaError):
            call()
    speech.end()
    with pytest.raises(shosa.ShosaError, match="ended"):
        speech.add_audio(vowels(1))
    assert [(e.kind, round(e.seconds, 3)) for e in stage.step(2)] == [
        ("started", 0),
        ("finished", 0.6),
    ]


def test_tokens_are_one_speech_that_is_as_long_as_its_whole_text(stage, hana):
    speech, events = hana.start_speech(), []
    for token in TOKENS:
        speech.add_text(token)
        events += stage.step(0.05)
    assert said(events) == "Welcome"
    speech.end()
    events += stage.step(6)
    started, finished = told(events)
    assert finished.message == said(events) == "".join(TOKENS)
    hana.say("".join(TOKENS))
    assert finished.time - started.time == pytest.approx(told(stage.step(6))[1].seconds)


@pytest.mark.parametrize("rate", [None, RATE])
def test_cues_that_come_in_tokens_are_carried_out_at_their_words(stage, hana, rate):
    speech, events = hana.start_speech(rate=rate), []
    for token in ["**Ah", "**, ah. [s", "ad] Ah", ", ah. ", "😊"]:
        speech.add_text(token)
    for piece in np.array_split(vowels(4), 20) if rate else ():
        speech.add_audio(piece)
    speech.end()
    while hana.adverbs["mood"] >= 0 and stage.time < 5:
        events += stage.step(0.02)
    assert said(events) in ("Ah, ah.", "Ah, ah. Ah,") and stage.time > 0.8
    assert told(stage.step(4))[-1].message == "Ah, ah. Ah, ah." and hana.adverbs["mood"] > 0


def test_a_stream_with_nothing_in_it_just_finishes(stage, hana):
    hana.start_speech().end(), hana.start_speech(rate=RATE, queue=True).end()
    assert [each.kind for each in stage.step(0.1)] == ["started", "finished"] * 2


def test_queued_speech_waits_only_for_speech_and_goes_when_that_is_cut_off(stage, hana):
    hana.play("wave", hold=True), hana.play("bow", queue=True)
    first, second = hana.say("One two."), hana.say("Three four.", queue=True)
    third = hana.say("Five.", queue=True)
    hana.play("shrug")
    events = []
    while "Three" not in said(events):
        events += stage.step(0.05)
    assert told(events, first)[-1].time == told(events, second)[0].time
    hana.say("Six.")
    events += stage.step(3)
    assert [each.kind for each in told(events, third)] == ["interrupted"]
    assert said(events) == "One two. Three Six."


def test_a_voice_is_given_a_clause_first_and_then_sentences():
    text = (
        "Well, if you ask me about this old house, it is cold. It has a roof, a door and a cat. Go."
    )
    cuts = cuts_for_a_voice(text)
    assert [text[:cut].split()[-1] for cut in cuts] == ["Well,", "cold.", "cat.", "Go."]
    assert max(np.diff([0, *cuts_for_a_voice("word " * 400)])) <= 200


def test_each_speech_can_have_its_own_voice(stage, hana, tmp_path):
    settings = make_voice(make_voice(tmp_path), "other") / "other.onnx.json"
    settings.write_text(settings.read_text().replace("22050", "16000"))
    stage.use_voices(tmp_path, wait=True)
    with pytest.raises(shosa.ShosaError, match="other"):
        hana.say("Hello.", voice="others")
    for voice, rate in ((None, 22_050), ("other", 16_000), (None, 22_050)):
        hana.say("Hello. Come in.", voice=voice), stage.step(0.01)
        assert [each.timing.rate for each in stage.probe.speeches["hana"].pieces] == [rate] * 2


def test_a_voice_gives_up_a_line_that_is_cut_off_for_the_next(stage, hana, tmp_path):
    stage.use_voices(make_voice(tmp_path))
    worker, asked = stage.voice_queue.speech_worker, []
    order = worker.order
    worker.order = lambda *job: (asked.append(job[2]), order(*job))[1]
    hana.say("One. Two."), stage.step(0.01)  # its process has yet to start
    hana.say("Three.")
    events = stage.step(0.01)
    assert asked == ["One. ", "Three."]
    while not said(events) and stage.time < 2000:
        events += stage.step(0.01)
    assert [each.kind for each in events] == ["interrupted", "started", "word"]
    assert stage.probe.speeches["hana"].pieces[0].timing.sound


def test_a_trim_after_voiced_lines_were_cut_off_is_exact_and_has_none_of_them(tmp_path):
    with shosa.Stage(record=tmp_path / "whole.shosa") as stage:
        stage.use_voices(make_voice(tmp_path), wait=True)
        hana = stage.add_agent("hana")
        hana.say("Marigold. [sad] Marigold and more marigold, and more."), stage.step(2.0)
        hana.say("Marigold again.", queue=True), hana.stop(), stage.step(1.0)
        hana.say("Come in. Sit down."), stage.step(2.0)
    whole = shosa.open_recording(tmp_path / "whole.shosa")
    whole.save(path := tmp_path / "part.shosa", start=2.02, end=4.5)
    part = shosa.open_recording(path)
    whole.seek(2.02)
    assert part.exact and part.stage.agents["hana"].face == whole.stage.agents["hana"].face
    assert part.stage.agents["hana"].face["viseme_sil"] < 0.9
    assert "arigold" not in path.read_text() and len(soundtrack.voices_of(part)[0].pieces) == 2


SCRIPT = """<bml id="b"><speech id="s"><text>Ah, <sync id="m"/>marigold.</text>
<description type="audio/x-wav" priority="2"><audio ref="{}"/></description></speech></bml>"""


@pytest.mark.parametrize("is_inside", [False, True])
def test_a_script_plays_its_audio_description_and_a_recording_needs_no_file(tmp_path, is_inside):
    soundfile.write(sound := tmp_path / "quince.wav", vowels(2, pause=0.75), RATE)
    ref = f"data:audio/wav;base64,{base64.b64encode(sound.read_bytes()).decode()}"
    with shosa.Stage(record=tmp_path / "whole.shosa") as stage:
        stage.add_agent("hana"), stage.perform(SCRIPT.format(ref if is_inside else sound))
        times = {each.name: each.time for each in stage.step(4)}
    sound.unlink()
    assert (times["b:s:m"], times["speech"]) == pytest.approx((1.15, 2.2), abs=0.08)
    whole = shosa.open_recording(tmp_path / "whole.shosa")
    assert whole.exact and len(soundtrack.voices_of(whole)) == 1
    whole.save(part := tmp_path / "part.shosa", start=2.3, end=3.5)
    assert shosa.open_recording(part).exact
    assert not [w for w in ("quince", "marigold", "base64", '"sound"') if w in part.read_text()]


def test_a_script_whose_audio_is_missing_warns_and_says_its_text(stage):
    stage.perform(SCRIPT.format("missing.wav"))
    events = stage.step(3)
    assert [each.kind for each in events if "missing.wav" in each.message] == ["warning"]
    assert said(events) == "Ah, marigold."


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """A stream that starves and is cut off at 2.5 s, a whole sound, and tokens from 4 s."""
    path = tmp_path_factory.mktemp("streams") / "whole.shosa"
    with shosa.Stage(record=path) as stage:
        hana, _ = stage.add_agent("hana"), stage.add_agent("ren", at=(1, 0))
        speech = hana.start_speech(rate=RATE)
        speech.add_audio(vowels(1), words=[("marigold", 0.0, 0.3)]), stage.step(1.5)
        feed(stage, speech, vowels(2)[:RATE], 800)
        hana.stop(), stage.step(0.5)
        hana.say("Quince [sad]", audio=(vowels(1), RATE)), stage.step(1.0)
        speech = hana.start_speech()
        for token in ["[happy] ", *TOKENS[:4], " [shrug]", *TOKENS[4:]]:
            speech.add_text(token), stage.step(0.1)
        speech.end(), stage.step(3.5)
    return path


def test_an_export_has_each_sample_at_its_time(recorded):
    recording = shosa.open_recording(recorded)
    mix = np.concatenate([*soundtrack.seconds_of(soundtrack.voices_of(recording), 4.0)])
    wanted = np.zeros(4 * RATE)
    for start, sound in (
        (0.15, vowels(1)),
        (1.65, vowels(2)[: round(0.85 * RATE)]),
        (3, vowels(1)),
    ):
        wanted[round(start * RATE) :][: len(sound)] = sound
    assert recording.exact and np.corrcoef(mix[:: 48_000 // RATE], wanted)[0, 1] > 0.99


@pytest.mark.parametrize(
    ("start", "end", "kept"),
    [
        (2.52, 2.9, ""),
        (0.5, 2.0, "marigold"),
        (3.62, 6.0, "museum"),
        (3.1, 3.5, "Quince"),
        (8.3, 8.8, ""),
    ],
)
def test_a_trim_has_only_its_own_words_and_sound(recorded, tmp_path, start, end, kept):
    whole = shosa.open_recording(recorded)
    whole.save(path := tmp_path / "part.shosa", start=start, end=end)
    part, text = shosa.open_recording(path), path.read_text()
    whole.seek(start)
    assert part.exact and part.stage.agents["hana"].face == whole.stage.agents["hana"].face
    assert np.array_equal(part.agents["hana"].rotations, whole.agents["hana"].rotations)
    assert "".join(word for word in ("marigold", "Quince", "museum") if word in text) == kept
    assert ('"sound"' in text) == (kept in ("marigold", "Quince"))
