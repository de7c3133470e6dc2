"""A short run of `benchmarks/fuzz.py`, and what longer ones have found."""

import json
import random
import tracemalloc

import pytest

import shosa
from fuzzing.readers import MESSAGES, READERS, accepts, damaged
from importing.gltf_files import animated
from importing.performer import assert_performs
from importing.rigs import PLAIN
from shosa.formats.clips import load_clip
from shosa.formats.text import read_bytes
from shosa.paths import ASSETS
from shosa.remote import link

CASES = 25
FEWER = {"draco": 4, "fbx-motion": 4, "fbx-character": 4}  # each case starts a process


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_refused_or_gives_sound_poses(name, tmp_path):
    use, make = READERS[name]
    samples, accepted = make(tmp_path), 0
    for case in range(cases := FEWER.get(name, CASES)):
        with damaged(samples, random.Random(f"{name} {case}")) as path:
            accepted += accepts(use, path)
    assert accepted < cases and accepts(use, samples[0])


def test_every_message_of_the_socket_has_a_sample():
    taken = {*link.COMMANDS, *link.OWN} - {*link.READ_FILES, *link.INTERNAL}
    assert {message["do"] for message in MESSAGES} == taken


def changed(tmp_path, name, old, new):
    text = (ASSETS / name).read_text("utf-8")
    assert old in text
    (tmp_path / "changed.toml").write_text(text.replace(old, new, 1), "utf-8")
    return tmp_path / "changed.toml"


def test_a_vast_word_is_not_quoted_whole(tmp_path):
    path = changed(tmp_path, "scenes/floor.toml", "grid", "x" * 20_000)
    with pytest.raises(shosa.ShosaError, match="line 7") as refusal:
        shosa.Stage(path)
    assert len(str(refusal.value)) < 1000


def test_a_key_that_barely_differs_from_the_last_is_taken_quietly(tmp_path):
    path = changed(tmp_path, "verbs/point.toml", "aim = 0.15", "aim = 1e-320")
    assert accepts(READERS["verb"][0], path)


def test_reading_a_small_file_does_not_reserve_its_limit(tmp_path):
    (tmp_path / "small").write_bytes(b"abc")
    tracemalloc.start()
    data = read_bytes(tmp_path / "small", 2_000_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert data == b"abc" and peak < 1_000_000


@pytest.mark.parametrize(
    ("typed", "name"), [("\xa0true", "no-break space"), ("“a”", "left double quotation mark")]
)
def test_a_lookalike_from_a_word_processor_is_named(tmp_path, typed, name):
    with pytest.raises(shosa.ShosaError, match=f"line 7.*{name}"):
        shosa.Stage(changed(tmp_path, "scenes/floor.toml", "true", typed))


def test_gltf_may_write_whole_numbers_with_a_point(tmp_path):
    path = animated(PLAIN).save(tmp_path / "a.gltf")
    path.write_text(json.dumps(json.loads(path.read_text(), parse_int=float)))
    assert_performs(load_clip(path))
