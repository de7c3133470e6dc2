import importlib
import sys

import numpy as np
import pytest

import filmed
import shosa
from shosa import commands
from shosa.actions.graph.repertoire import graph_of
from shosa.graphs.vision.foreground import Foreground, plate_of
from shosa.motion.skeleton import HAND, HEAD, HIPS


def joints_of(stage, agent, seconds):
    return np.array([(stage.step(0.1), agent.positions)[1] for _ in range(round(10 * seconds))])


def test_it_does_what_the_video_shows_and_the_recording_needs_no_video(tmp_path):
    frames = filmed.performance(
        (lambda ren: None, 1), (lambda ren: ren.play("cheer"), 3), (lambda r: r.assume("squat"), 3)
    )
    video = filmed.film(tmp_path / "映像 1.avi", [None, *frames])
    with shosa.Stage(record=tmp_path / "a.shosa") as stage:
        hana = stage.add_agent("hana")
        action = hana.mimic(video)
        joints = joints_of(stage, hana, 7)
        assert ("finished", action) in [(e.kind, e.action) for e in stage.step(1)]
    assert joints[:35, HIPS, 1].min() > 0.8 and joints[62:, HIPS, 1].max() < 0.55
    assert (joints[15:35, list(HAND), 1].min(axis=1) > joints[15:35, HEAD, 1]).any()
    video.unlink()
    recording = shosa.open_recording(tmp_path / "a.shosa")
    recording.seek(stage.time)
    assert (
        not recording.notice and (recording.stage.agents["hana"].positions == hana.positions).all()
    )


def test_someone_who_stands_still_for_all_but_one_picture_is_not_background():
    empty, *others = filmed.pictures([None, *filmed.performance((lambda ren: None, 1))])
    silhouette = Foreground(plate_of([empty, *others])).of(others[5]) > 0
    figure = others[5][..., 1] < 30
    assert (silhouette & figure).sum() / (silhouette | figure).sum() > 0.7
    assert Foreground(plate_of([empty])).of((empty * 0.85).astype(np.uint8)) is None


def test_grey_trousers_on_a_grey_floor_are_kept_and_their_shadow_is_not():
    empty = np.full((180, 240, 3), 200, np.uint8)
    picture = empty.copy()
    picture[150:160, 130:200] = 150
    picture[20:80, 100:130], picture[80:160, 100:130] = (40, 80, 160), 110
    silhouette = Foreground(plate_of([empty])).of(picture) > 0
    assert silhouette[22:158, 102:128].all() and not silhouette[:, 135:].any()


def test_a_path_that_would_leave_the_room_keeps_walking_inside_it():
    graph, stage = graph_of(()), shosa.Stage("room")
    hana = stage.add_agent("hana")
    straight = np.flatnonzero((graph.database.clip == 1) & graph.usable).tolist()
    stage.submit(commands.BeginPerformance("hana"))
    stage.submit(commands.Enact("hana", (*straight, *straight[60:], *straight[60:])))
    joints = joints_of(stage, hana, 19)
    assert abs(joints[..., ::2]).max() < stage.scene.ground.bounds.high_x
    assert np.linalg.norm(np.diff(joints[:, HIPS], axis=0), axis=1).sum() > 12


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.mkdir(), "no such file"),
        (lambda path: path.write_bytes(b""), "not a video"),
        (lambda path: path.write_bytes(bytes(range(256)) * 99), "not a video"),
        (lambda path: filmed.film(path, [None]), "one picture"),
        (lambda path: filmed.film(path, [None] * 20), "nobody was seen"),
    ],
)
def test_a_video_that_is_of_no_use_is_named_with_the_cause(make, message, tmp_path, capfd):
    make(path := tmp_path / "take.avi")
    stage = shosa.Stage()
    with pytest.raises(shosa.ShosaError, match=rf"take\.avi: .*{message}"):
        stage.add_agent("hana").mimic(path)
    assert not stage.probe.agent("hana").graph and not capfd.readouterr().err


def test_a_path_of_another_graph_is_refused():
    stage = shosa.Stage()
    stage.add_agent("hana")
    stage.submit(commands.BeginPerformance("hana"))
    for frame in (-1, 0, 10**9):
        with pytest.raises(shosa.ShosaError, match="another graph"):
            stage.submit(commands.Enact("hana", (frame,)))


def test_a_missing_extra_gives_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)
    monkeypatch.delitem(sys.modules, "shosa.graphs.vision.opencv")
    with pytest.raises(shosa.ShosaError, match='-m pip install "opencv-python-headless'):
        importlib.import_module("shosa.graphs.vision.opencv")
