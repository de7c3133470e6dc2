"""Recordings that earlier releases made still show all that they showed then."""

import json
from pathlib import Path

import numpy as np
import pytest

import shosa

HERE = Path(__file__).parent
WRIST = shosa.BONES.index("rightHand")
LIVE = json.loads((HERE / "carrying_format_1.json").read_text())  # what the release's stage gave


@pytest.fixture(scope="module")
def carrying():
    return shosa.open_recording(HERE / "carrying_format_1.shosa")


@pytest.mark.parametrize("live", LIVE, ids=lambda live: live["time"])
def test_format_1_has_its_poses_faces_subtitles_and_carried_things(carrying, live):
    carrying.seek(live["time"])
    stage = carrying.stage
    wrists = [agent.positions[WRIST] for agent in carrying.agents.values()]
    assert np.abs(np.subtract(wrists, live["wrists"])).max() < 0.002
    assert np.abs(np.subtract([p.face[:7] for _, p in stage.bodies()], live["faces"])).max() < 0.01
    assert [list(each) for each in stage.subtitles] == live["subtitles"]
    assert stage.things["bowl"].place == pytest.approx(live["bowl"], abs=0.02)


def test_a_trim_of_format_1_still_has_a_merged_block_cut_in(carrying, tmp_path):
    carrying.save(tmp_path / "part.shosa", start=1.4, end=3.0)
    part = shosa.open_recording(tmp_path / "part.shosa")
    part.seek(0.1)
    assert [each.text for each in part.stage.subtitles] == ["Careful with it!"]
    assert "very old" not in (tmp_path / "part.shosa").read_text()


def test_format_2_with_withheld_words_opens_whole():
    recording = shosa.open_recording(HERE / "withheld_format_2.shosa")
    assert recording.duration == pytest.approx(0.5)
    assert [each.text for each in recording.stage.subtitles] == ["Careful with it!"]
    assert recording.stage.agents["ren"].adverbs["mood"] == 0.8
    recording.seek(0.1)
    wrist = recording.agents["ren"].positions[WRIST]
    assert wrist == pytest.approx(LIVE[1]["wrists"][1], abs=0.002)


@pytest.mark.parametrize("time", [1.5, 4.5, 9.5, 12.5])
def test_a_take_over_of_format_1_starts_from_the_pose_that_is_shown(carrying, tmp_path, time):
    carrying.seek(time)
    shown = [agent.positions for agent in carrying.agents.values()]
    bowl = carrying.stage.things["bowl"].place
    with carrying.branch(record=tmp_path / "branch.shosa") as stage:
        assert np.abs(np.subtract([a.positions for a in stage.agents.values()], shown)).max() < 1e-3
        assert stage.things["bowl"].place == pytest.approx(bowl, abs=1e-3)
        gaps = [np.zeros_like(shown)]
        for _ in range(30):  # no command follows so soon, so it only eases into today's motion
            stage.step(1 / 60), carrying.step(1 / 60)
            both = zip(stage.agents.values(), carrying.agents.values(), strict=True)
            gaps.append([live.positions - stored.positions for live, stored in both])
        # At 1.5 s a hand that the release raised from rest now comes to its point from talk.
        # At 4.5 s the second knee goes down in a more even step than it did.
        assert np.abs(np.diff(gaps, axis=0)).max() < {1.5: 0.04, 4.5: 0.025}.get(time, 0.02)
        assert np.abs(gaps).max() < 0.3  # a hand swings up to 0.25 m from where it did then
    assert shosa.open_recording(tmp_path / "branch.shosa").exact


def test_where_the_commands_lead_elsewhere_things_and_a_take_over_keep_to_the_stored_poses(
    tmp_path,
):
    text = (HERE / "carrying_format_1.shosa").read_text()
    (tmp_path / "astray.shosa").write_text(text.replace('"x":0.0,"z":1.2', '"x":-3.0,"z":1.2'))
    recording, live = shosa.open_recording(tmp_path / "astray.shosa"), LIVE[9]
    recording.seek(live["time"] - 0.01)
    assert not recording.exact
    assert recording.stage.things["bowl"].place == pytest.approx(live["bowl"], abs=0.02)
    shown, stage = recording.agents["hana"].positions, recording.branch()
    hana = stage.agents["hana"]
    stage.step(1 / 60)
    assert np.abs(hana.positions - shown).max() < 0.01
    hana.halt(), stage.step(3.0)
    assert np.abs(hana.positions[0] - shown[0]).max() < 0.5 and hana.holding == "bowl"
