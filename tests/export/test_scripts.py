import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import shosa
from shosa.actions.say import Subtitle
from shosa.export.lettering import draw_subtitles
from shosa.export.outputs import export
from shosa.export.request import Request
from shosa.view import fonts
from stand_in_voice import make_voice

SMALL = {"size": (160, 90), "quality": "low"}


def test_a_video_has_the_voice_from_its_start_to_its_interruption(tmp_path, needs):
    needs("ffmpeg")
    with shosa.Stage(record=tmp_path / "a.shosa") as stage:
        stage.use_voices(make_voice(tmp_path), wait=True)
        hana = stage.add_agent("hana")
        stage.step(0.6)
        hana.say("This sentence will be cut off long before its end")
        stage.step(0.9)
        hana.stop()
        stage.step(0.8)
    export(Request(tmp_path / "a.shosa", tmp_path / "a.mp4", fps=5, **SMALL))
    command = ["ffmpeg", "-i", tmp_path / "a.mp4", "-ar", "8000", "-f", "f32le", "-"]
    samples = np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, "<f4")
    heard = np.flatnonzero(np.abs(samples) > 0.1) / 8000
    assert (heard[0], heard[-1]) == pytest.approx((0.6, 1.5), abs=0.03)


def test_a_still_of_the_tour_has_subtitles_unless_they_are_turned_off(tmp_path):
    stills = []
    for shown in (True, False):
        out = tmp_path / f"{shown}.png"
        export(Request(Path("tour"), out, at=2, subtitles=shown, **SMALL))
        stills.append(np.asarray(Image.open(out), int))
    rows = np.flatnonzero((stills[0] != stills[1]).any(axis=(1, 2)))
    assert len(rows) > 10 and rows.min() > 30


def test_a_faulty_script_is_named_with_its_line_and_leaves_no_file(tmp_path):
    (tmp_path / "a.bml").write_text("<bml>\n<gesture/></bml>")
    with pytest.raises(shosa.ShosaError, match=r"a\.bml, line 2: <gesture> needs lexeme"):
        export(Request(tmp_path / "a.bml", tmp_path / "a.gif"))
    assert [path.name for path in tmp_path.iterdir()] == ["a.bml"]


def test_japanese_and_accented_letters_each_have_their_own_glyph():
    if fonts.font_for("畳") == fonts.bundled():
        pytest.skip("this system has no Japanese font")

    def drawn(text):
        picture = Image.new("RGB", (640, 360))
        draw_subtitles(picture, [Subtitle("hana", text, 9)], 640)
        return picture.tobytes()

    assert len({drawn(text) for text in ("畳", "床", "あ", "é", "ō", "\U0010fffd")}) == 6
    assert drawn("e\u0301") == drawn("é")
