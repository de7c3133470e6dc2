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
    assert np.abs(np.subtract([p.face for _, p in stage.bodies()], live["faces"])).max() < 0.01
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
