import importlib
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image

import filmed
import shosa
from shosa import commands
from shosa.actions.graph.repertoire import graph_of
from shosa.graphs import tracks
from shosa.graphs.vision import finder, looks, models, pixels, tracker
from shosa.graphs.vision.changes import Changes
from shosa.graphs.vision.following import FORESIGHT, tracked
from shosa.graphs.vision.footage import Shot, Video
from shosa.graphs.vision.steadying import Steadier
from shosa.graphs.vision.watching import matched, path_of, timed
from shosa.motion.skeleton import HAND, HEAD, HIPS


def joints_of(stage, agent, seconds):
    return np.array([(stage.step(0.1), agent.positions)[1] for _ in range(round(10 * seconds))])


def test_it_does_what_the_video_shows_and_the_recording_needs_no_video(tmp_path):
    frames = filmed.performance(
        (lambda ren: None, 1), (lambda ren: ren.play("cheer"), 3), (lambda r: r.assume("squat"), 3)
    )
    video = filmed.film(tmp_path / "映像 1.avi", frames)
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


def test_the_agent_waits_while_the_person_is_away_or_half_out_of_the_picture(tmp_path):
    squatting = filmed.squat()[-1]
    frames = [None] * 8 + [filmed.sunk(filmed.squat()[0])] * 15 + [squatting] * 15
    graph = graph_of((), exercises=True)
    path = path_of(graph, filmed.film(tmp_path / "late.avi", frames))
    hips = graph.database.joints[list(path), 0, 1]
    assert abs(len(path) - 2 * len(frames)) < 6
    assert hips[:33].min() > 0.8 and hips[-15:].max() < 0.55


def person_of(joints):
    metres = looks.projected(looks.as_marked(joints[tracks.JOINT_BONES[2:]]), 0.0, 0.0)
    places = filmed.PIXELS_A_METRE * metres[:, :2] @ (1, 1j) + (120 + 165j)
    return looks.Person(places, places, metres, np.zeros((1, 1), np.uint8), True, False)


def stills_of(frames):
    greys = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in filmed.pictures(frames))
    return [pixels.Still(grey, time=n / 10) for n, grey in enumerate(greys)]


def acted(frames, marks=None):
    """The graph's joints along the path that fits frames, or None, at 10 a second.

    The marks are the frames that the pose model takes them for.
    """
    graph, stills, changes, seen = graph_of((), exercises=True), stills_of(frames), Changes(), []
    for n, joints in enumerate(frames if marks is None else marks):
        if person := joints is not None and person_of(joints):
            person = person._replace(change=changes.round(person.steadied, stills[: n + 1]))
        seen.append((Shot(stills[n].grey, n / 10), person or None))
    path = list(timed(graph, matched(graph, seen)))
    return graph.database.joints[path], graph.database.motions[path, tracks.HIPS]


@pytest.fixture(scope="module")
def standing():
    return shosa.Stage().add_agent("ren").positions


def travelling(x, z, seconds, run):
    stage = shosa.Stage()
    (ren := stage.add_agent("ren")).go_to(x, z, run=run)
    stage.step(3)
    joints = joints_of(stage, ren, seconds)
    joints -= joints[:, HIPS].mean(axis=0) * (1, 0, 1)
    eye = np.array([0, 1.6, 6])
    return (joints - eye) * 4.5 / (eye[2] - joints[..., 2:]) + (0, 1.6, 0)


def test_a_runner_who_crosses_the_picture_in_a_second_is_run_from_the_first_stride():
    _, velocities = acted([None] * 10 + list(travelling(30, 0, 0.8, True)) + [None] * 6)
    speeds = np.linalg.norm(velocities, axis=1)
    assert speeds[:15].max() < 0.2 and speeds[30:54].min() > 2.3


@pytest.mark.parametrize(("run", "low", "high"), [(True, 2.2, 6), (False, 0.5, 2)])
def test_a_run_straight_at_the_camera_is_told_from_a_walk(run, low, high):
    _, velocities = acted(travelling(0, 30, 2, run))
    assert low < np.median(np.linalg.norm(velocities[:, ::2], axis=1)) < high


def test_a_jump_on_the_spot_leaves_the_floor_and_stays_in_place(standing):
    rises = np.outer(abs(np.sin(0.6 * np.arange(20))), (0, 0.2, 0))
    joints, velocities = acted(standing + rises[:, None])
    assert joints[:, tracks.BALLS, 1].min(axis=1).max() > 0.06
    assert abs(velocities[:, 1]).mean() > 0.5 and abs(velocities[:, ::2]).mean() < 0.1


def test_a_bend_is_told_by_the_pixels_when_the_pose_model_keeps_the_person_upright():
    frames = filmed.squat()[::2][:22]
    joints, _ = acted(frames, [frames[0]] * len(frames))
    assert joints[:15, tracks.SKULL, 1].min() > 1.48 and joints[-15:, tracks.SKULL, 1].max() < 1.45


@pytest.mark.parametrize("waves", [True, False])
def test_a_wave_is_told_by_the_pixels_when_the_pose_model_has_the_arms_wrong(waves):
    stage = shosa.Stage()
    (ren := stage.add_agent("ren")).play("wave", hold=True)
    standing = [ren.positions] * 20
    stage.step(1)
    waving = joints_of(stage, ren, 2)
    joints, _ = acted(waving, standing) if waves else acted(standing, waving[[0] * 20])
    joints = joints[:, tracks.SKULL :, 1]
    lifts = (joints[:, looks.WRISTS] - joints[:, looks.SHOULDERS]).max(axis=1)
    assert ((lifts > -0.1) == waves).mean() > 0.9


def followed(pictures, foresight=FORESIGHT):
    shots = (Shot(picture[..., ::-1].copy(), n / 10) for n, picture in enumerate(pictures))
    return [person for _, person in tracked(shots, foresight)]


@pytest.mark.parametrize("foresight", [FORESIGHT, 0], ids=["file", "camera"])
@pytest.mark.parametrize("act", ["walk", "squat"])
def test_someone_whom_the_pose_model_cannot_see_is_followed_by_how_they_move(
    act, foresight, monkeypatch
):
    monkeypatch.setattr(tracker.Tracker, "_places", lambda *_: [])
    frames = travelling(30, 0, 1.4, False) if act == "walk" else filmed.squat()[12:54:3]
    people = followed(filmed.pictures(frames), foresight)
    for person, joints in list(zip(people, frames, strict=True))[5:]:
        missed = (person.joints - person_of(joints).joints)[looks.CORE]
        assert person.is_whole and not person.is_new
        assert abs(missed.mean()) < 0.25 * filmed.PIXELS_A_METRE


def test_a_flickering_strip_and_a_passing_box_are_nobody():
    pictures = list(filmed.pictures([None] * 12))
    for n, picture in enumerate(pictures):
        picture[:, -6:] = 40 + 150 * (n % 3 == 0)
        picture[110:160, 20 + 9 * n : 90 + 9 * n] = 60
    assert not any(followed(pictures))


@pytest.mark.parametrize(("step", "is_taken"), [(0, False), (3, True)], ids=["leaves", "walker"])
def test_a_tiny_sighting_counts_only_if_it_goes_somewhere(step, is_taken, standing, monkeypatch):
    monkeypatch.setattr(tracker.Tracker, "_places", lambda *_: [])
    own, picture, people = tracker.Tracker(), np.zeros((180, 240, 3), np.uint8), []
    for n, jitter in enumerate(np.random.default_rng(0).normal(0, 0.7, 20)):
        sighting = finder.Sighting(1.0, person_of(standing).joints / 5 + step * n + jitter + 60j)
        view = tracker.View(picture, pixels.Still(picture[..., 0], time=n / 10), [sighting])
        people.append(own.find(view))
    assert {bool(person) for person in people[5:]} == {is_taken}


@pytest.mark.parametrize("shown", [np.s_[:95], np.s_[85:]], ids=["no legs", "legs alone"])
def test_half_a_walker_is_not_taken_for_a_small_whole_one(shown):
    people = followed(each[shown] for each in filmed.pictures(travelling(30, 0, 1.2, False)))
    assert any(people) and not any(person.is_whole for person in people if person)


def test_shake_and_zoom_do_not_add_up_while_something_crosses_the_picture():
    random, steadier = np.random.default_rng(0), Steadier()
    room = np.full((240, 320), 140, np.uint8)
    for x, y, shade in random.integers(0, (300, 220, 255), (25, 3)):
        room[y : y + 18, x : x + 24] = shade
    places = np.array([60 + 60j, 260 + 180j])
    for n in range(40):
        zoom, shift = 1 + 0.08 * np.sin(n / 9), bool(n) * complex(*random.normal(0, 1.5, 2))
        moved = np.array([(zoom, 0, shift.real), (0, zoom, shift.imag)])
        picture = cv2.warpAffine(room, moved, (320, 240), borderMode=cv2.BORDER_REFLECT)
        picture[70:190, 7 * n : 7 * n + 30] = 20
        picture = picture * (1 + 0.2 * np.sin(n / 5)) + random.normal(0, 4, room.shape)
        still = steadier.steadied(picture.clip(0, 255).astype(np.uint8), n / 10)
        assert abs(still.placed(places) - (zoom * places + shift)).max() < 0.7


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
@pytest.mark.parametrize(
    ("name", "options"),
    [("old.avi", "-c:v rawvideo -pix_fmt bgr24 -flipped_raw_rgb 1"), ("phone.mp4", "-c:v mpeg4")],
)
def test_a_video_comes_upright_however_it_is_stored(name, options, tmp_path):
    def ffmpeg(arguments):
        subprocess.run(["ffmpeg", "-v", "error", *arguments.split()], cwd=tmp_path, check=True)

    ffmpeg(f"-f lavfi -i testsrc=size=180x144:duration=1 {options} {name}")
    if name == "phone.mp4":
        ffmpeg(f"-i {name} -c copy -metadata:s:v rotate=90 {(name := 'turned.mp4')}")
    ffmpeg(f"-i {name} -frames:v 1 first.png")
    shots = list(Video(tmp_path / name).shots())
    assert abs(shots[0].picture - np.asarray(Image.open(tmp_path / "first.png"), int)).mean() < 5
    assert [shot.time for shot in shots] == pytest.approx(np.arange(10) / 10, abs=0.021)


def test_without_a_connection_the_message_says_where_the_model_goes(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOSA_CACHE", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    (tmp_path / "models").mkdir()
    for name in models.SHA256:
        (tmp_path / "models" / name).write_bytes(b"damaged")
    with pytest.raises(shosa.ShosaError, match=r"check the connection, or copy .* into .*models"):
        models.both()


@pytest.mark.parametrize("first", range(120, 136, 4))
def test_the_hips_stay_up_when_a_path_begins_in_full_stride(first):
    stage, database = shosa.Stage(), graph_of(()).database
    hana, straight = stage.add_agent("hana"), np.flatnonzero(database.clip == 1)
    standing = hana.positions[HIPS, 1]
    stage.submit(commands.BeginPerformance("hana"))
    stage.submit(commands.Enact("hana", tuple(straight[first : first + 30].tolist())))
    assert joints_of(stage, hana, 1)[:, HIPS, 1].min() > standing - 0.15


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
        (lambda path: filmed.film(path, [None] * 8), "nobody was seen"),
        (lambda path: filmed.film(path, [filmed.sunk(filmed.squat()[0])] * 8), "partly out"),
    ],
)
def test_a_video_that_is_of_no_use_is_named_with_the_cause(make, message, tmp_path, capfd):
    make(path := tmp_path / "take.avi")
    stage = shosa.Stage()
    with pytest.raises(shosa.ShosaError, match=rf"take\.avi: .*{message}"):
        stage.add_agent("hana").mimic(path)
    assert not stage.probe.agent("hana").graph
    assert all(line.startswith("INFO: ") for line in capfd.readouterr().err.splitlines())


def test_a_path_of_another_graph_is_refused():
    stage = shosa.Stage()
    stage.add_agent("hana")
    stage.submit(commands.BeginPerformance("hana"))
    for frame in (-1, 0, 10**9):
        with pytest.raises(shosa.ShosaError, match="another graph"):
            stage.submit(commands.Enact("hana", (frame,)))


def test_a_missing_extra_gives_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)
    monkeypatch.delitem(sys.modules, "shosa.graphs.vision.libraries")
    with pytest.raises(shosa.ShosaError, match=r'-m pip install .*"opencv-python-headless'):
        importlib.import_module("shosa.graphs.vision.libraries")
