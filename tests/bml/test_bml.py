import copy

import numpy as np
import pytest

import shosa
from shosa.motion.kinematics import FACE
from shosa.paths import ASSETS
from shosa.verbs.verb import STROKE

SPEECH = '<speech id="s"><text>Well, a panel is <sync id="w"/>this wide.</text></speech>'
TOUR = (ASSETS / "scripts" / "tour.bml").read_text("utf-8")
WRISTS = [shosa.BONES.index(f"{side}Hand") for side in ("left", "right")]


def room(**options):
    stage = shosa.Stage("room", **options)
    stage.add_agent("hana", at=(-0.7, -0.2))
    stage.add_agent("ren", at=(0.55, -0.2))
    return stage


def bml(body, attributes='id="b"'):
    return f'<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" {attributes}>\n{body}\n</bml>'


def syncs(events):
    return {event.name: event.time for event in events if event.kind == "sync"}


def times(body):
    stage = room()
    stage.perform(bml(body))
    return syncs(stage.step(40.0))


@pytest.mark.parametrize("verb", ["show-width", "wave", "bow", "point", "nod", "beat"])
@pytest.mark.parametrize("start", ["", 'start="0.5"'])
def test_the_stroke_lands_on_its_word_whatever_the_adverbs_do(verb, start):
    stage = room()
    stage.agents["hana"].play("cheer")
    stage.step(0.8)
    stage.perform(bml(f'{SPEECH}<gesture id="g" lexeme="{verb}" stroke="s:w" {start}/>'))
    events = stage.step(0.7)
    stage.agents["hana"].set_adverbs(speed=-1.5, energy=-1)
    playing = []
    while not any(each.phase >= each.verb.marks[STROKE] - 1e-6 for each in playing):
        events += stage.step(1 / 600)
        playing = [
            each for each in stage.probe.agent("hana").performances if each.verb.name == verb
        ]
        assert stage.time < 5
    struck = stage.time
    events += stage.step(1.0)
    word = next(e.time for e in events if e.name == "this")
    assert -1e-5 < struck - word < 1 / 60 + 1 / 600  # a probe reads the phase at the last tick
    assert syncs(events)["b:g:stroke"] == pytest.approx(word)


def test_the_hands_are_apart_on_the_word_and_stay_until_the_relax():
    stage = room()
    stage.perform(bml('<gesture lexeme="SHOW_WIDTH" stroke="2" relax="6" shosa:size="1"/>'))
    widths = []
    for dt in (1.0, 1.0, 3.9, 3.0):
        stage.step(dt)
        widths.append(np.ptp(stage.agents["hana"].positions[WRISTS, 0]))
    assert widths[1] == pytest.approx(widths[2], abs=0.04)
    assert widths[1] > max(widths[0], widths[3]) + 0.15
    assert stage.agents["hana"].adverbs["size"] == 0


def test_a_script_is_c2_even_where_it_is_cut_off():
    """Where acceleration jumps, the third difference grows as the step shrinks."""
    body = f"""{SPEECH}<gesture lexeme="wave" stroke="0.5" relax="2.9"/>
    <head lexeme="NOD" start="1"/>
    <gesture lexeme="shrug" ready="3.1" strokeStart="3.4"/><faceLexeme lexeme="OPEN_MOUTH"/>"""

    def jerk(dt):
        stage, poses = room(), []
        stage.perform(bml(body))
        for step in range(round(4.5 / dt)):
            if step == round(3.7 / dt):
                stage.agents["hana"].stop()
            stage.step(dt)
            poses.append([agent.rotations for agent in stage.agents.values()])
        return np.abs(np.diff(poses, 3, axis=0)).max(axis=0).max(axis=-1) / dt**3

    coarse, fine = jerk(1 / 500), jerk(1 / 2000)
    assert (fine < 1.8 * coarse + 50).all()


def test_references_offsets_and_constraints_hold():
    at = times(
        f"""{SPEECH}<head id="h" lexeme="NOD"/><gesture id="g" lexeme="beat" stroke="s:w - 0.1"/>
        <wait id="t" duration="2" start="s:end+0.25"/><gaze id="z" target="ren" end="start+3"/>
        <faceLexeme id="f" lexeme="RAISE_BROWS"/>
        <constraint><synchronize><sync ref="h:stroke"/><sync ref="t:end"/></synchronize>
        <after ref="h:end"><sync ref="f:start-1"/></after>
        <before ref="s:start"><sync ref="z:ready"/></before></constraint>"""
    )
    assert at["b:g:stroke"] == pytest.approx(at["b:s:w"] - 0.1)
    assert at["b:h:stroke"] == pytest.approx(at["b:s:end"] + 2.25)
    assert at["b:f:start"] == pytest.approx(at["b:h:end"] + 1)
    assert at["b:z:start"] == 0 < at["b:z:ready"] <= at["b:s:start"]
    assert at["b:z:end"] == pytest.approx(3) and at["b:bml:end"] == max(at.values())


def test_speech_waits_for_a_gesture_to_get_ready():
    at = times(f'{SPEECH}<gesture id="g" lexeme="bow" stroke="s:start"/>')
    assert at["b:g:start"] == 0 and at["b:s:start"] == pytest.approx(1.04, abs=0.03)


def test_what_follows_a_walk_or_a_posture_waits_for_the_body():
    stage = room()
    stage.perform(
        bml("""<locomotion id="l" target="byoubu" shosa:speed="-1.5"/>
        <posture id="p" start="l:end" relax="ready+1"><stance type="SITTING"/></posture>
        <head id="h" lexeme="SHAKE" start="p:end"/>""")
    )
    events, hana = stage.step(40.0), stage.agents["hana"]
    at, ends = syncs(events), {e.name: e.time for e in events if e.kind in ("arrived", "finished")}
    for point, body in (("p:start", "walk"), ("p:ready", "sit"), ("h:start", "stand")):
        assert 0 <= at[f"b:{point}"] - ends[body] < 0.034
    assert at["b:p:relax"] == pytest.approx(at["b:p:ready"] + 1)
    assert np.hypot(*(hana.positions[0, ::2] - (2.1, -2.95))) < 1.3 and hana.adverbs["speed"] == 0


def test_shifts_outlast_their_block():
    stage = room()
    stage.perform(
        bml("""<postureShift><stance type="CROUCHING"/></postureShift><gazeShift target="ren"/>
        <faceShift amount="1"><lexeme lexeme="RAISE_BROWS" amount="0.8"/></faceShift>""")
    )
    assert stage.step(9.0)[-1].kind == "finished"
    pose = stage.bodies()[0][1]
    assert stage.agents["hana"].posture == "squat" and pose.face[FACE.index("brows")] > 0.7
    assert pose.orientations[shosa.BONES.index("head"), 1] > 0.3


@pytest.mark.parametrize(
    ("second", "start", "first_ends"),
    [
        ('composition="MERGE"', 1, "finished"),
        ('composition="APPEND"', 3, "finished"),
        ('composition="REPLACE"', 1, "interrupted"),
        ('composition="REPLACE" characterId="ren"', 1, "finished"),
    ],
)
def test_composition(second, start, first_ends):
    stage = room()
    first = stage.perform(bml('<wait id="t" duration="3"/>'))
    stage.step(1.0)
    stage.perform(bml('<wait id="u" duration="1"/>', f'id="c" {second}'))
    events = stage.step(9.0)
    assert syncs(events)["c:u:start"] == pytest.approx(start)
    assert [e.kind for e in events if e.action == first and e.kind != "sync"] == [first_ends]


def test_a_block_can_refer_to_an_earlier_one():
    stage = room()
    stage.perform(bml(SPEECH))
    stage.step(0.2)
    stage.perform(bml('<head id="h" lexeme="NOD" stroke="b:s:w"/>', 'id="c" characterId="ren"'))
    at = syncs(stage.step(9.0))
    assert at["c:h:stroke"] == pytest.approx(at["b:s:w"])


@pytest.mark.parametrize(
    ("behaviour", "kind"),
    [
        ('<legs id="x"/>', "BEHAVIOR_TYPE_NOT_SUPPORTED"),
        ('<e:faceFacs xmlns:e="urn:e" id="x" au="1"/>', "CUSTOM_BEHAVIOUR_NOT_SUPPORTED"),
        ('<gesture id="x" lexeme="juggle"/>', "CANNOT_CREATE_BEHAVIOR"),
        ('<gaze id="x" target="moon"/>', "NO_SUCH_TARGET"),
    ],
)
def test_what_is_unsupported_is_a_warning_unless_it_is_required(behaviour, kind):
    stage = room()
    stage.perform(bml(f'{behaviour}<head id="h" lexeme="NOD" start="x:end"/>'))
    events = stage.step(9.0)
    (warning,) = [event for event in events if event.kind == "warning"]
    assert (
        warning.name == "b:x" and warning.message.startswith("line 2") and kind in warning.message
    )
    assert "b:h:stroke" in syncs(events)
    with pytest.raises(shosa.ShosaError, match="line 2: x is required"):
        stage.perform(bml(f"<required>{behaviour}</required>"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            bml("""<required><head id="p" lexeme="NOD" start="r:end"/>
            <head id="q" lexeme="NOD" start="p:end"/>
            <head id="r" lexeme="NOD" start="q:end"/><head id="z" lexeme="NOD"/></required>"""),
            r"line 4: .*cycle involves r, q, p \(",
        ),
        (bml('<wait start="nobody:end"/>'), "line 2: unknown behaviour 'nobody'"),
        (bml(f'{SPEECH}\n<wait start="s:stroke"/>'), "line 3: .*unknown sync point 'stroke'"),
        (bml('<wait start="soon enough"/>'), "line 2: .*is not a time"),
        (bml('<wait start="c:s:end"/>'), "line 2: unknown earlier block"),
        (bml('<wait id="a"/><wait id="a"/>'), "line 2: the id 'a' is taken"),
        (bml('<wait shosa:mood="nan"/>'), "line 2: shosa:mood must be a number"),
        (bml('<wait shosa:mod="1"/>'), "line 2: unknown adverb 'mod'"),
        (bml("<speech><text>salt & pepper</text></speech>"), "line 2: write & as &amp;"),
        (bml("<speech>"), "line 3: <speech> from line 2 must be closed"),
        (bml("", 'characterId="mika"'), "line 1: unknown characterId 'mika'"),
        ('<!DOCTYPE b [<!ENTITY a "aa">]>\n<bml/>', "line 1: a script may not have a DOCTYPE"),
        (bml("<required>" * 99), "line 2: elements are nested more than"),
        (bml("<wait/>" * 101), "line 2: the limit is 100"),
        ("<bml>" + " " * 200_000 + "</bml>", "at most 200,000 characters"),
        ("", "no <bml> block"),
    ],
    ids=lambda value: value[-24:].strip(),
)
def test_a_fault_is_named_by_line_and_changes_nothing(text, message):
    stage = room()
    stage.perform(bml(SPEECH))
    twin = copy.deepcopy(stage._simulation)
    with pytest.raises(shosa.ShosaError, match=message):
        stage.perform(text)
    twin.advance_to(9.0)
    assert stage.step(9.0) == twin.clock.take_events()


def test_removing_an_agent_ends_its_script_once():
    stage = room()
    action = stage.perform(TOUR)
    stage.step(22.0)
    stage.remove_agent("ren")
    events = stage.step(30.0)
    assert [e.kind for e in events if e.action == action] == ["interrupted"]
    assert not stage.subtitles


def test_the_tour_answers_and_resumes_the_same_whatever_the_steps(tmp_path):
    def play(dt, **options):
        with room(**options) as stage:
            stage.perform(TOUR)
            events = []
            for seconds, topic in ((12, "byoubu"), (2, "other"), (22, "shoji"), (100, None)):
                events += [e for _ in range(round(seconds / dt)) for e in stage.step(dt)]
                if topic:
                    stage.ask(topic)
        return events, stage

    events, stage = play(2.0)
    others, recorded = play(1 / 8, record=tmp_path / "tour.shosa")
    assert sorted(map(repr, events)) == sorted(map(repr, others))
    assert np.array_equal(stage.agents["ren"].rotations, recorded.agents["ren"].rotations)
    assert shosa.open_recording(tmp_path / "tour.shosa").exact
    blocks = [e.name.split(":")[0] for e in events if e.name.endswith(":bml:start")]
    assert blocks[2:7] == ["tatami", "on-byoubu", "on-other", "resume", "tatami"]
    assert blocks[-1] == "farewell" and not [e for e in events if e.kind == "warning"]
    assert [e.kind for e in events if e.name == "script"] == ["started", "finished"]
    assert {agent.posture for agent in stage.agents.values()} == {"sit"}


def played(*blocks, apart=0.3):
    stage, events = room(), []
    for count, body in enumerate(blocks):
        stage.perform(bml(body, f'id="b{count}"'))
        events += stage.step(apart)
    events += stage.step(20.0)
    return syncs(events), [each for each in events if each.kind == "warning"], events


@pytest.mark.parametrize(
    "tight",
    [
        '<gesture id="g" lexeme="bow" stroke="s:start"/>',
        '<faceLexeme id="g" lexeme="RAISE_BROWS" start="0" attackPeak="0.01"/>',
        '<head id="g" lexeme="NOD" start="s:end" end="s:start"/>',
    ],
)
def test_a_timing_that_is_too_tight_gives_way_unless_it_is_required(tight):
    speech = SPEECH.replace('id="s"', 'id="s" start="0"')
    at, (warning,), _ = played(tight + speech)
    assert at["b0:s:start"] == 0 < at["b0:s:end"] and "b0:g:end" in at
    assert warning.name == "b0:g" and "IMPOSSIBLE_TO_SCHEDULE" in warning.message
    with pytest.raises(shosa.ShosaError, match=r"line 2: .*cannot keep to"):
        played(f"<required>{tight}{speech}</required>")


def test_a_merged_blocks_speech_waits_its_turn_and_takes_its_gesture_along():
    second = f'{SPEECH}<gesture id="g" lexeme="beat" stroke="s:w"/><head id="h" lexeme="NOD"/>'
    at, warnings, events = played(SPEECH, second, SPEECH.replace('id="s"', 'id="s" start="0.5"'))
    assert at["b1:s:start"] == pytest.approx(at["b0:s:end"]) and at["b1:h:start"] == 0.3
    assert at["b1:g:stroke"] == pytest.approx(at["b1:s:w"])
    assert at["b2:s:start"] == pytest.approx(at["b1:s:end"] + 0.5)
    assert not warnings and "interrupted" not in [each.kind for each in events]


def test_two_speeches_of_one_block_come_one_after_the_other():
    at, warnings, _ = played(SPEECH + SPEECH.replace('id="s"', 'id="t"'))
    assert at["b0:t:start"] == pytest.approx(at["b0:s:end"]) and not warnings


def test_a_merged_behaviour_that_would_cut_off_an_earlier_one_is_left_out():
    first, clash = '<gesture id="g" lexeme="wave"/>', '<gesture id="g" lexeme="clap"/>'
    at, (warning,), _ = played(first, clash + '<head id="h" lexeme="NOD"/>')
    assert {"b0:g:end", "b1:h:end"} <= at.keys() and "b1:g:start" not in at
    assert warning.name == "b1:g" and "b0:g" in warning.message
    at, (warning,), _ = played(first, f'<required>{clash}</required><head id="h" lexeme="NOD"/>')
    assert "b0:g:end" in at and "b1:h:start" not in at and "block is left out" in warning.message
    assert "b1:g:end" in played(first, clash, apart=4.0)[0]


def test_a_dash_is_part_of_an_id_or_else_a_minus():
    at, *_ = played(
        """<speech id="s-1"><text>One and two <sync id="tm"/>and <sync id="tm-1"/>three</text>
        </speech><wait id="a" start="s-1:tm-1"/><wait id="b" start="s-1:tm-0.5"/>""",
        '<wait id="c" start="b0:s-1:tm-1-0.25"/>',
    )
    assert at["b0:a:start"] == pytest.approx(at["b0:s-1:tm-1"])
    assert at["b0:b:start"] == pytest.approx(at["b0:s-1:tm"] - 0.5)
    assert at["b1:c:start"] == pytest.approx(at["b0:s-1:tm-1"] - 0.25)


SSML = '<description type="application/ssml+xml"><speak xmlns="urn:ssml">{}</speak></description>'


@pytest.mark.parametrize(
    "inside",
    [
        '<text>One,</text><text><sync id="m"/>two.</text>',
        '<text>One,<break time="1s"/><mark name="m"/><emphasis>two</emphasis>.</text>',
        'One, <text><sync id="m"/>two.</text>',
        "<text>One, two.</text>" + SSML.format('<s>One,</s><s><mark name="m"/>two.</s>'),
        SSML.format('One, <mark name="m"/>two.'),
    ],
)
def test_markup_neither_loses_nor_joins_words_and_keeps_its_marks(inside):
    at, _, events = played(f'<speech id="s">{inside}</speech>')
    words = {each.name: each.time for each in events if each.kind == "word"}
    assert list(words) == ["One,", "two."] and at["b0:s:m"] == words["two."]


def test_a_mark_puts_no_space_into_japanese():
    *_, events = played('<speech><text>これは<sync id="m"/>屏風です</text></speech>')
    assert "これは屏風です" in [each.message for each in events]


def test_a_gaze_with_no_offset_direction_has_no_offset():
    stages = room(), room()
    for stage, more in zip(stages, ("", 'offsetDirection="NONE" offsetAngle="30"'), strict=True):
        stage.perform(bml(f'<gaze target="ren" {more}/>')), stage.step(1.0)
    assert np.array_equal(*(stage.agents["hana"].rotations for stage in stages))
