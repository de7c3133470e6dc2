"""What a speaker's and a listener's bodies do by themselves."""

import itertools
import random

import msgspec
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import shosa
from shosa.measures import continuity_ratio
from shosa.motion.skeleton import BONE
from shosa.speech import spelling
from shosa.speech.meanings import talk_file
from shosa.speech.phrasing import POISE, Phraser, Temper
from shosa.speech.rhythm import clauses_of, rhythm_of
from shosa.verbs.library import built_in
from verbs.performing import WRISTS, alone, film, orientation

STORY = (
    "My grandmother kept bees behind the barn, and every summer the whole family came to help. "
    "Nobody wore gloves, because she said that the bees could tell. We carried the frames "
    "into the kitchen, scraped them with warm knives, and ate far too much honey. "
    "I still miss the smell."
)
ELSEWHERE = (
    "Моя бабушка держала пчёл за сараем, и каждое лето вся семья приезжала ей помогать.",
    "祖母は納屋の裏で蜂を飼っていて、毎年夏になると家族が手伝いに来ました。",
    "bà tôi nuôi ong sau nhà kho và mỗi mùa hè cả nhà lại về giúp bà lấy mật cho đến khi trời tối",
    "ยายของฉันเลี้ยงผึ้งไว้หลังยุ้งฉางและทุกฤดูร้อนทั้งครอบครัวจะมาช่วย",
)


def clauses(text):
    return clauses_of(rhythm_of(text, spelling.guess(text)), 0.0)


def planned(parts, seed=0):
    phraser, temper = Phraser(random.Random(seed)), Temper.of(shosa.EMOTIONS["neutral"])
    return [move for each in parts for move in phraser.plan(each, temper, built_in(), 0.0)]


def talking(text, emotion="neutral", hz=20):
    """The heights of the wrists over where they hang, and their places, through a speech."""
    stage, agent = alone(idle=0, **shosa.EMOTIONS[emotion])
    hanging = agent.positions[WRISTS, 1]
    agent.say(text)
    wrists = film(stage, agent, spelling.guess(text).seconds, hz)[:, WRISTS]
    return wrists[..., 1] - hanging, wrists


def eye(agent):
    return Rotation.from_quat(agent.rotations[BONE["leftEye"]])


def verbs_in_use(stage):
    return {each.verb.name for each in stage.probe.agent(next(iter(stage.agents))).performances}


def test_the_hands_stay_up_through_a_phrase_and_come_down_between_sentences():
    up = talking(STORY)[0] > 0.1
    assert 0.55 < up.any(axis=1).mean() < 0.9 and 0.2 < up.all(axis=1).mean() < 0.6
    phrases = [len(list(run)) / 20 for is_up, run in itertools.groupby(up.any(axis=1)) if is_up]
    assert 3 <= len(phrases) <= 4 and max(phrases) > 3.5


def test_a_stroke_lands_on_its_stressed_syllable():
    text = "It is a chop, and it is a chop"
    stage, agent = alone(idle=0)
    agent.say(text)
    speeds = np.linalg.norm(np.diff(film(stage, agent, 1.2, 100)[:, WRISTS], axis=0), axis=-1)
    fastest, vowel = speeds.max(axis=1), round(100 * clauses(text)[0].stresses[0].time)
    assert fastest[vowel - 25 : vowel].max() > 3 * fastest[vowel + 5 : vowel + 20].max()


@pytest.mark.parametrize("text", ELSEWHERE)
def test_text_in_any_language_gets_a_phrase_of_strokes(text):
    assert sum(len(move.strokes) for move in planned(clauses(text)) if move.verb != POISE) >= 3


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("And it was everything.", "all"),
        ("And it was tiny.", "small"),
        ("And it was for you.", "you"),
        ("And there are 12.", "count"),
        ("それはね、私です。", "me"),
    ],
)
def test_a_word_chooses_its_verb(text, verb):
    assert verb in [move.verb for move in planned(clauses(text))]


def test_verbs_vary_and_every_one_in_the_table_exists():
    for seed in range(5):
        verbs = [move.verb for move in planned(clauses(STORY), seed) if move.verb != POISE]
        assert len(set(verbs)) >= 6 and all(a != b for a, b in itertools.pairwise(verbs))
    listed = {
        *talk_file().meanings,
        *itertools.chain(*msgspec.structs.astuple(talk_file().fillers)),
    }
    assert listed | {POISE} == set(built_in().named(conversational=True))


def test_a_clause_is_planned_without_the_text_that_follows_or_any_phones():
    first = STORY[: STORY.index(".") + 1]
    early = planned(clauses(first))
    assert early and early == planned(clauses(STORY))[: len(early)]
    only_words = msgspec.structs.replace(spelling.guess(first), phones=())
    assert len(planned(clauses_of(rhythm_of(first, only_words), 0.0))) >= 3


def test_happy_hands_move_twice_as_much_as_sad_ones():
    happy, sad = (
        np.linalg.norm(np.diff(talking(STORY, each)[1], axis=0), axis=-1).max(axis=1).mean()
        for each in ("happy", "sad")
    )
    assert happy > 2 * sad


@pytest.mark.parametrize("idle", [0, 1])
def test_a_speaker_looks_away_from_its_target_and_back_unless_idle_motion_is_off(idle):
    stage, agent = alone(idle=idle)
    agent.look_at((0, 1.5, 30))
    stage.step(1.0)
    agent.say(STORY)
    aside = []
    for _ in range(160):
        stage.step(0.1)
        aside.append(abs((orientation(agent, "head") * eye(agent)).apply((0, 0, 1))[0]))
    away = np.array(aside) > 0.17
    assert (0.15 < away.mean() < 0.55) if idle else not away.any()


def test_talk_gives_way_to_a_gesture_and_goes_on_after_it():
    stage, agent = alone(idle=0)
    agent.say(STORY)
    stage.step(1.5)
    assert verbs_in_use(stage)
    shrug = agent.play("shrug", queue=True)
    events = stage.step(0.01)
    while not any(each.action == shrug and each.kind != "started" for each in events):
        assert verbs_in_use(stage) == {"shrug"}
        events = stage.step(0.05)
    assert [each.kind for each in events if each.action == shrug] == ["finished"]
    assert any((stage.step(0.1), verbs_in_use(stage))[1] for _ in range(50))


def test_a_talking_hand_comes_down_when_the_other_is_asked_to_point():
    stage, agent = alone(idle=0)
    hanging = agent.positions[WRISTS, 1]
    agent.say(STORY)
    stage.step(0.9)
    side = int(np.argmax(agent.positions[WRISTS, 1] - hanging))
    assert agent.positions[WRISTS[side], 1] > hanging[side] + 0.1
    agent.play("point", hold=True, target=(2 * side - 1, 1.2, 2))
    stage.step(1.0)
    assert agent.positions[WRISTS[side], 1] < hanging[side] + 0.05


def test_an_agent_who_carries_a_thing_talks_with_the_other_hand():
    stage = shosa.Stage(scene="room")
    agent = stage.add_agent("hana", at=(0, 0.3))
    agent.grasp("fan")
    stage.step(15)
    agent.say(STORY)
    parts = set()
    for _ in range(60):
        stage.step(0.2)
        parts.update(*(each.verb.parts for each in stage.probe.agent("hana").performances))
    assert agent.holding == "fan" and parts == {"left-arm"}


@pytest.mark.parametrize("run", [0, 1])
def test_a_walker_talks_with_its_hands_and_a_runner_does_not(run):
    stage, agent = alone(run=run)
    agent.go_to(0, 80)
    stage.step(2)
    agent.say(STORY)
    assert any((stage.step(0.5), verbs_in_use(stage))[1] for _ in range(8)) == (not run)


def test_when_speech_is_cut_off_the_whole_body_comes_to_rest():
    stage, agent = alone(idle=0)
    rest = agent.positions
    agent.say(STORY)
    stage.step(2.6)
    assert np.abs(agent.positions - rest)[BONE["hips"]].max() > 0.01
    agent.stop()
    stage.step(1.8)
    assert np.abs(agent.positions - rest).max() < 1e-9


def test_talk_and_its_interruptions_are_c2():
    def rotations(hz):
        stage, agent = alone(**shosa.EMOTIONS["happy"])
        agent.say(STORY)
        stage.step(0.3)
        frames = []
        for frame in range(3 * hz):
            if frame in (7 * hz // 4, 11 * hz // 4):
                agent.say(STORY) if frame < 2 * hz else agent.stop()
            stage.step(1 / hz)
            frames.append(agent.rotations)
        return np.array(frames)

    assert continuity_ratio(rotations, floor=8.0) < 0.5


def test_listeners_nod_each_in_their_own_way_and_shift_their_weight():
    def listened(listening, idle):
        stage = shosa.Stage(scene="floor")
        speaker = stage.add_agent("speaker", at=(0, 3))
        others = [stage.add_agent(name, at=(x, 0)) for name, x in (("a", -0.5), ("b", 0.5))]
        for each in others:
            each.set_idle(idle), each.set_listening(listening), each.look_at(speaker)
        stage.step(3)
        speaker.say(STORY)
        frames = [
            (
                stage.step(0.1),
                [(orientation(e, "head").apply((0, 0, 1))[1], e.positions[0, 0]) for e in others],
            )[1]
            for _ in range(200)
        ]
        return np.transpose(frames)

    pitches, _ = listened(True, 0)
    depths = [
        [
            max(run)
            for is_down, run in itertools.groupby(own[0] - own, lambda v: v > 0.04)
            if is_down
        ]
        for own in pitches
    ]
    assert all(len(own) >= 3 and max(own) > 1.4 * min(own) for own in depths)
    assert np.abs(pitches[0] - pitches[1]).max() > 0.08
    assert np.abs(listened(True, 1)[1] - listened(False, 1)[1]).max() > 0.015
