"""A part of a recording holds nothing from outside it, and still replays to the bit."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import shosa
from shosa.bml.reader import read_script
from shosa.paths import ASSETS
from stand_in_voice import make_voice

TOUR = (ASSETS / "scripts" / "tour.bml").read_text("utf-8")
EARLIER = """<!-- quince --><bml id="damson" medlar="sloe"><speech id="greengage">
<text>It was <sync id="bullace-1"/>juniper, surely!</text></speech><rowan>hawthorn</rowan>
<gesture lexeme="point" target="ren" stroke="greengage:bullace-1-0.2"/>
<required><faceShift shosa:mood="-0.8" start="greengage:end - 0.1">
<lexeme lexeme="LOWER_BROWS"/></faceShift></required>
<constraint><after ref="greengage:bullace-1"><sync ref="head_5:start"/></after></constraint>
<head lexeme="NOD"/></bml>"""
SECRETS = "marigold quince damson medlar sloe greengage bullace juniper rowan hawthorn foxglove"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    (tmp_path / "own").mkdir()
    monkeypatch.chdir(tmp_path / "own")


def pair(**options):
    stage = shosa.Stage("room", **options)
    journal = stage.journal or stage.keep_journal()
    return stage, journal, stage.add_agent("hana", at=(-1, 0)), stage.add_agent("ren", at=(1, 0))


def seen(source):
    stage = getattr(source, "stage", source)
    return [[each.tobytes() for each in pose] for _, pose in stage.bodies()], stage.subtitles


def commands_of(path):
    lines = map(json.loads, Path(path).read_text("utf-8").splitlines())
    return [line["command"] for line in lines if line["line"] == "command"]


def leaked(path):
    return [word for word in SECRETS.split() if word in str(commands_of(path))]


def check_part(whole, start, end):
    whole.save("part.shosa", start=start, end=end, overwrite=True)
    part = shosa.open_recording("part.shosa")
    assert part.exact and not part.notice
    for time in (start, (start + end) / 2):
        whole._go(whole.start + time), part._go(whole.start + time)
        assert seen(part) == seen(whole)
    return part


def earlier_talk(stage, hana):
    hana.say("The code is marigold, so please remember it well.")
    stage.step(5)
    stage.perform(EARLIER)
    stage.step(6)


def test_a_trim_keeps_its_own_words_and_the_mood_that_an_earlier_script_left():
    stage, _, hana, ren = pair(record="whole.shosa")
    with stage:
        earlier_talk(stage, hana)
        ren.say("This much may be heard by anyone at all.")
        stage.step(2.2)
        hana.say("Now it is foxglove.")
        stage.step(3)
    whole = shosa.open_recording("whole.shosa")
    assert leaked("whole.shosa") == SECRETS.split()
    part = check_part(whole, 11.5, 13.19)
    assert not leaked("part.shosa") and "anyone" in part.stage.subtitles[0].text
    assert part.stage.agents["hana"].adverbs["mood"] == -0.8
    check_part(part, 0.5, 1.0)  # and so does a trim of a trim


@pytest.mark.parametrize("after", [0.0, 0.03, 0.3])
def test_a_trim_can_begin_while_the_mouth_closes_on_words_that_are_left_out(after):
    stage, _, hana, _ = pair(record="whole.shosa")
    with stage:
        hana.say("Marigold, marigold, and always more marigold!")
        stage.step(1.1), hana.stop(), stage.step(2)
    check_part(shosa.open_recording("whole.shosa"), 1.1 + after, 2.5)
    assert "arigold" not in Path("part.shosa").read_text()


def test_any_part_of_the_tour_has_just_the_lines_that_are_said_in_it():
    stage, *_ = pair(record="whole.shosa")
    with stage:
        stage.perform(TOUR)
        for seconds, topic in ((12, "byoubu"), (2, "other"), (20, "Shoji")):
            stage.step(seconds), stage.ask(topic)
        stage.step(25)
    whole = shosa.open_recording("whole.shosa")
    lines = {each.text for block in read_script(TOUR).every_block for each in block.behaviours}
    speech = [each for each in whole.events if each.name == "speech"]
    ends = {each.action: each.time for each in speech if each.kind != "started"}
    for start in np.random.default_rng(3).uniform(0, 54, 5):
        check_part(whole, start, start + 4)
        (script,) = (each["bml"] for each in commands_of("part.shosa") if "bml" in each)
        kept = {each.text for block in read_script(script).every_block for each in block.behaviours}
        begun = (each for each in speech if each.kind == "started" and each.time < start + 4)
        said = {each.message for each in begun if ends.get(each.action, 99) > start}
        assert kept & lines - {""} == said


def test_a_late_start_leaves_out_the_past_at_once_and_the_rest_of_a_script_at_its_end():
    stage, journal, hana, _ = pair()
    earlier_talk(stage, hana)
    stage.perform(
        """<bml><speech start="1"><text>Shown.</text></speech></bml>
        <bml composition="APPEND"><speech start="3"><text>foxglove</text></speech>
        <gesture lexeme="shrug"/></bml>"""
    )
    journal.start(Path("late.shosa"), overwrite=False)
    stage.step(1.3)
    assert leaked("late.shosa") == ["foxglove"] and shosa.open_recording("late.shosa").exact
    journal.stop()
    late = shosa.open_recording("late.shosa")
    late.seek(late.duration)
    assert not leaked("late.shosa") and "shrug" not in str(commands_of("late.shosa"))
    assert late.exact and not late.notice and seen(late) == seen(stage) and stage.subtitles


def test_words_that_are_said_again_come_back_even_if_the_recorder_is_killed(tmp_path):
    stage, journal, hana, _ = pair()
    stage.use_voices(make_voice(tmp_path), wait=True)
    with stage:
        for text in ("Welcome.", "It is marigold."):
            hana.say(text), stage.step(4)
        journal.start(Path("late.shosa"), overwrite=False)
        assert not [
            each for each in commands_of("late.shosa") if each.get("timing", {}).get("sound")
        ]
        stage.step(0.2), hana.say("Welcome."), stage.step(2)
        shutil.copy("late.shosa", "killed.shosa")
    for path in ("killed.shosa", "late.shosa"):
        recording = shosa.open_recording(path)
        recording.seek(0.3)
        assert recording.exact and recording.stage.subtitles[0].text == "Welcome."
        sounds = [each["text"] for each in commands_of(path) if each.get("timing", {}).get("sound")]
        assert sounds == ["Welcome."] and not leaked(path)


def test_what_just_happened_leaves_out_older_words():
    stage, journal, hana, _ = pair()
    earlier_talk(stage, hana)
    stage.step(302)
    journal.save_recent(Path("recent.shosa"), overwrite=False)
    assert not leaked("recent.shosa") and shosa.open_recording("recent.shosa").exact


def test_only_the_other_folders_that_the_part_needs_are_named(tmp_path):
    for folder, verb in (("marigold", "wave"), ("needed", "shrug"), ("sloe", "nod")):
        (tmp_path / folder).mkdir()
        shutil.copy(ASSETS / "verbs" / f"{verb}.toml", tmp_path / folder / f"my-{verb}.toml")
    (make_voice(tmp_path / "sloe") / "hum.onnx").write_text("not a model")
    stage, _, hana, _ = pair(record="whole.shosa")
    with stage:
        stage.use_voices(tmp_path / "sloe", wait=True)
        stage.load_verb(tmp_path / "marigold" / "my-wave.toml")
        shrug = stage.load_verb(tmp_path / "needed" / "my-shrug.toml")
        stage.step(1)
        stage.perform(
            """<shosa:script scene="../quince/hall.toml">
            <bml><speech><text>Hello.</text></speech></bml></shosa:script>"""
        )
        stage.step(0.5), hana.play(shrug), stage.step(1)
    check_part(shosa.open_recording("whole.shosa"), 0.5, 2.5)
    assert not leaked("part.shosa") and "needed" in str(commands_of("part.shosa"))
