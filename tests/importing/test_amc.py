import numpy as np
import pytest

from importing.performer import FRAMES, acclaim, assert_performs
from importing.rigs import PLAIN
from shosa import ShosaError
from shosa.formats.clips import files_of, load_clip

ASF, AMC = acclaim(PLAIN)


@pytest.fixture(autouse=True)
def skeleton(tmp_path):
    (tmp_path / "07.asf").write_text(ASF)


def test_with_no_header_it_runs_at_120_frames_a_second(load):
    clip = load(AMC, "walk.amc")
    assert_performs(clip)
    assert clip.frame_time == 1 / 120


def test_a_stated_rate_is_used(load):
    assert load(":FULLY-SPECIFIED\n:SAMPLES-PER-SECOND 60\n" + AMC, "a.amc").frame_time == 1 / 60


def test_case_and_line_ends_make_no_difference(load, tmp_path):
    (tmp_path / "07.asf").unlink()
    (tmp_path / "07.ASF").write_bytes(ASF.upper().replace("\n", "\r").encode("utf-16"))
    assert_performs(load(AMC.lower().replace("\n", "\r\n\r\n").replace(" ", "\t"), "07_01.AMC"))


@pytest.mark.parametrize(
    ("name", "header", "mapping"),
    [("07_01", "", None), ("a", "#!OML:ASF F:\\x\\07.ASF\n", None), ("a", "", "skeleton='07.asf'")],
)
def test_its_skeleton_is_found_among_others(load, tmp_path, name, header, mapping):
    (tmp_path / "08.asf").write_text("wrong")
    assert_performs(load(header + AMC, f"{name}.amc", mapping))
    wanted = [f"{name}.amc", "07.asf", *["mapping.toml"] * bool(mapping)]
    assert [file.name for file in files_of(tmp_path / f"{name}.amc")] == wanted


def test_with_no_skeleton_it_says_how_to_name_one(load, tmp_path):
    (tmp_path / "07.asf").unlink()
    with pytest.raises(ShosaError, match=r"no \.asf file beside it.*--asf"):
        load(AMC, "a.amc")


def test_a_last_frame_cut_short_is_left_out_with_a_warning(load):
    clip = load(AMC[:-100], "a.amc")
    assert len(clip.hips) == FRAMES - 1 and "cut short" in clip.warnings[0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("Spine 1 2", "2 numbers"), ("Spine 1 nan 3", "not 'nan'"), ("Tail 1", "no bone 'Tail'")],
)
def test_a_faulty_line_is_given(load, line, cause):
    lines = AMC.splitlines()
    lines[40] = line
    with pytest.raises(ShosaError, match=rf"a.amc, line 41: .*{cause}"):
        load("\n".join(lines), "a.amc")


def test_a_damaged_pair_gives_a_sound_clip_or_a_plain_error(tmp_path):
    random, refusals = np.random.default_rng(0), 0
    for _ in range(60):
        texts = [ASF.split(" "), AMC[: len(AMC) // 6].split(" ")]
        words = texts[random.integers(2)]
        words[random.integers(len(words))] = random.choice(["", "0", "-1e9", "end", "\n:x\n", "l"])
        for name, words in zip(("07.asf", "a.amc"), texts, strict=True):
            (tmp_path / name).write_text(" ".join(words))
        try:
            assert np.isfinite(load_clip(tmp_path / "a.amc").in_world()[0]).all()
        except ShosaError as error:
            assert str(tmp_path) in str(error)
            refusals += 1
    assert 0 < refusals < 60
