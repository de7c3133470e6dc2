import numpy as np
import pytest

import shosa
from shosa.motion.skeleton import BONE
from shosa.speech.emblems import emblems_in
from verbs.performing import alone, film, orientation


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Hello! Yes, thank you.", ["~wave", "~nod", "~bow"]),
        ("There is no hurry, I said yes.", []),
        ("The bowl is on your left, by the hammer.", ["~present@bowl", "~point@right"]),
        ("こんにちは。いいえ、右です。", ["~wave", "~shake-head", "~present@right"]),
    ],
)
def test_words_call_for_gestures_by_their_place_in_a_clause(text, names):
    assert [cue.name for cue in emblems_in(text, {"bowl"})] == names


def played(stage, agent, seconds):
    """When each verb was first past its stroke."""
    strokes = {}
    for _ in range(round(seconds * 30)):
        events = stage.step(1 / 30)
        strokes |= {each.name: each.time for each in events if each.kind == "word"}
        for each in stage.probe.agent(agent.name).performances:
            if each.phase >= each.verb.marks[2]:
                strokes.setdefault(each.verb.name, stage.time)
    return strokes


def test_a_stroke_lands_on_its_word_and_the_arms_are_sparing():
    stage, agent = alone(idle=0)
    agent.say("That was all for today, so goodbye, and thank you.")
    times = played(stage, agent, 6)
    assert times["wave"] == pytest.approx(times["goodbye,"], abs=0.25)
    assert "bow" not in times


def test_no_emblem_without_beats_or_over_a_gesture_that_was_asked_for():
    stage, agent = alone(idle=0)
    agent.say("Hello!", beats=False)
    assert "wave" not in played(stage, agent, 2)
    agent.play("think", hold=True)
    agent.say("Hello! [cheer]")
    assert played(stage, agent, 3).keys() == {"think", "Hello!"}


def test_a_prop_that_is_named_is_shown():
    stage = shosa.Stage("room")
    bowl = np.array(stage.things["bowl"].place)
    agent = stage.add_agent("hana", at=(bowl[0] + 1, bowl[2] + 1.5), facing=np.pi)
    agent.say("We made this little bowl here.")
    assert "present" in played(stage, agent, 3)


def turn_of(agent):
    return np.degrees(orientation(agent, "head").as_euler("YXZ")[0])


def test_thinking_looks_away_until_the_answer_starts():
    stage, agent = alone(idle=0)
    agent.set_attitude("thinking")
    stage.step(1.5)
    assert abs(turn_of(agent)) > 8
    agent.say("Tea.", beats=False)
    stage.step(4)
    assert abs(turn_of(agent)) < 0.1


def test_listening_attends_to_the_viewer_and_nods():
    stage, agent = alone(idle=0)
    stage.move_viewer((3, 1.5, 3))
    agent.set_attitude("listening")
    stage.step(1.1)
    assert turn_of(agent) > 20
    assert np.ptp(film(stage, agent, 6)[:, BONE["leftEye"], 1]) > 0.004
    agent.set_attitude("idle")
    stage.step(3)
    assert abs(turn_of(agent)) < 0.1
