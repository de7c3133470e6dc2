import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import shosa
from formats.characters.mannequin import Mannequin, matrix
from shosa.paths import ASSETS

FROZEN = Path(__file__).with_name("recording_format_1.shosa")


def command_at_random(stage, rng):
    agent = stage.agents[str(rng.choice(list(stage.agents)))]
    match rng.integers(8):
        case 0 | 1:
            hold, queue = (rng.random(2) < 0.2).tolist()
            agent.play(rng.choice(stage.gestures), hold=hold, queue=queue)
        case 2 | 3:
            agent.go_to(*rng.uniform(-4, 4, 2), facing=rng.choice([None, 1.0]))
        case 4:
            agent.set_adverbs(mood=rng.uniform(-1, 1), speed=rng.uniform(-1, 1))
        case 5:
            agent.play("point", target=rng.uniform(-3, 3, 3))
        case 6:
            agent.stop()
        case 7:
            agent.halt()


def pose(source):
    return {n: np.c_[agent.positions, agent.rotations] for n, agent in source.agents.items()}


def same(one, other):
    return one.keys() == other.keys() and all(np.array_equal(one[n], other[n]) for n in one)


def furthest(one, other):
    return max(np.abs(one[name][:, :3] - other[name][:, :3]).max() for name in one)


def improvise(stage, seconds, seed=0, steps=(0.004, 1 / 60, 0.07, 0.3)):
    """Returns the time, the poses and the events of each step."""
    rng, frames, end = np.random.default_rng(seed), [], stage.time + seconds
    while stage.time < end:
        if rng.random() < 0.3:
            command_at_random(stage, rng)
        events = stage.step(float(rng.choice(steps)))
        frames.append((stage.time, pose(stage), events))
    return frames


def pair(path=None, scene="room", **options):
    stage = shosa.Stage(scene, 7, path, **options)
    stage.add_agent("hana", at=(-1, 0))
    stage.add_agent("ren", at=(1, 0))
    return stage


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    path = tmp_path_factory.mktemp("take") / "take.shosa"
    with pair(path) as stage:
        frames = improvise(stage, 25)
    return path, frames


def test_stepping_through_gives_every_recorded_step_to_the_bit(take):
    path, frames = take
    recording = shosa.open_recording(path)
    assert recording.exact and recording.notice == ""
    for time, live, _ in frames:
        recording.step()
        assert recording.time == time and same(pose(recording), live)
    assert recording.time == recording.duration


def test_seeking_either_way_gives_the_same_bits(take):
    path, frames = take
    recording = shosa.open_recording(path)
    for index in np.random.default_rng(1).integers(len(frames), size=40):
        recording.seek(frames[index][0])
        assert same(pose(recording), frames[index][1])


def test_replay_reports_the_events_that_the_stage_did(take):
    path, frames = take
    recording = shosa.open_recording(path)
    live = [event for _, _, events in frames for event in events if event.time > 0]
    replayed = recording.step(10.0) + recording.step(1000.0)
    assert len(live) > 50 and sorted(map(repr, replayed)) == sorted(map(repr, live))


def test_recording_does_not_change_the_motion(take):
    assert same(improvise(pair(), 25)[-1][1], take[1][-1][1])


def test_a_recording_can_begin_in_the_middle_of_a_walk_and_a_gesture(tmp_path):
    stage = shosa.Stage("room")
    journal = stage.keep_journal()
    hana = stage.add_agent("hana")
    improvise(stage, 4)
    hana.go_to(2, 2)
    hana.play("wave")
    stage.step(0.7)
    began, first = stage.time, pose(stage)
    journal.start(tmp_path / "late.shosa", overwrite=False)
    stage.step(1.5)
    stage.close()
    recording = shosa.open_recording(tmp_path / "late.shosa")
    assert recording.duration == stage.time - began and same(pose(recording), first)
    recording.seek(recording.duration)
    assert recording.exact and same(pose(recording), pose(stage))


def test_the_last_five_minutes_can_be_saved_after_the_fact(tmp_path):
    stage = shosa.Stage()
    journal = stage.keep_journal()
    stage.add_agent("hana")
    improvise(stage, 320, steps=(7.3,))
    journal.save_recent(tmp_path / "recent.shosa", overwrite=False)
    recording = shosa.open_recording(tmp_path / "recent.shosa")
    recording.seek(recording.duration)
    assert 300 <= recording.duration <= 301 and same(pose(recording), pose(stage))


def test_agents_come_and_go(tmp_path):
    with shosa.Stage(record=tmp_path / "cast.shosa") as stage:
        stage.step(0.4)
        stage.add_agent("花").play("bow")
        stage.step(1.3)
        stage.add_agent("ren", at=(2, 0)).go_to(2, 3)
        stage.step(0.2)
        stage.remove_agent("花")
        stage.step(1.0)
    recording = shosa.open_recording(tmp_path / "cast.shosa")
    for time, names in ((2.9, ["ren"]), (0.1, []), (1.8, ["花", "ren"]), (0.5, ["花"])):
        recording.seek(time)
        assert list(recording.agents) == names
    assert recording.exact


@pytest.mark.parametrize("newcomer", [False, True])
def test_a_chunk_can_end_at_the_instant_of_a_cut(tmp_path, newcomer):
    with shosa.Stage(record=tmp_path / "take.shosa") as stage:
        hana = stage.add_agent("hana")
        hana.set_transition("cut")
        hana.play("wave", hold=True)
        stage.step(0.91)
        hana.play("bow")
        hana.set_walker("arcade")
        hana.go_to(1, 1)
        if newcomer:
            stage.add_agent("ren", at=(3, 0))
            stage.step(0.5)
    assert shosa.open_recording(tmp_path / "take.shosa").exact


def test_a_name_can_be_used_again(tmp_path):
    with pair(tmp_path / "again.shosa") as stage:
        stage.step(1.0)
        stage.remove_agent("ren")
        stage.add_agent("ren", at=(2, 2))
        stage.step(1.0)
    recording = shosa.open_recording(tmp_path / "again.shosa")
    recording.seek(2.0)
    assert same(pose(recording), pose(stage))


def test_a_recording_with_no_steps_shows_its_one_instant(tmp_path):
    pair(tmp_path / "still.shosa").close()
    recording = shosa.open_recording(tmp_path / "still.shosa")
    assert recording.duration == 0 and same(pose(recording), pose(pair()))


def test_a_trimmed_copy_plays_only_that_part(take, tmp_path):
    path, frames = take
    (start, first, _), (end, last, _) = frames[60], frames[140]
    shosa.open_recording(path).save(tmp_path / "part.shosa", start=start, end=end)
    part = shosa.open_recording(tmp_path / "part.shosa")
    assert part.duration == end - start and same(pose(part), first)
    part.seek(part.duration)
    assert same(pose(part), last)
    assert (tmp_path / "part.shosa").stat().st_size < path.stat().st_size / 2


def test_a_branch_keeps_the_past_and_takes_a_new_future(take, tmp_path):
    path, frames = take
    recording = shosa.open_recording(path)
    recording.seek(frames[100][0])
    with recording.branch(record=tmp_path / "branch.shosa") as stage:
        assert same(pose(stage), frames[100][1])
        future = improvise(stage, 3, seed=5)
    branch = shosa.open_recording(tmp_path / "branch.shosa")
    assert branch.exact
    for time, live, _ in (frames[20], frames[99], future[-1]):
        branch.seek(time)
        assert same(pose(branch), live)
    recording.seek(frames[130][0])
    assert same(pose(recording), frames[130][1])


@pytest.fixture
def with_own_files(tmp_path):
    """A recording that needs a verb and a scene, moved with them to another folder."""
    made = tmp_path / "made"
    (made / "parts").mkdir(parents=True)
    shutil.copy(ASSETS / "verbs" / "wave.toml", made / "parts" / "hello.toml")
    shutil.copy(ASSETS / "scenes" / "room.toml", made / "parts" / "hall.toml")
    with pair(made / "own.shosa", made / "parts" / "hall.toml") as stage:
        stage.agents["hana"].play(stage.load_verb(made / "parts" / "hello.toml"))
        stage.agents["ren"].go_to(-3, -1)
        frames = [(stage.step(1 / 30), stage.time, pose(stage))[1:] for _ in range(60)]
    return made.rename(tmp_path / "moved"), frames


def test_outside_files_are_found_by_relative_path(with_own_files):
    folder, _ = with_own_files
    recording = shosa.open_recording(folder / "own.shosa")
    assert recording.exact and recording.notice == ""
    assert "made" not in (folder / "own.shosa").read_text().split('"poses"')[0]


@pytest.mark.parametrize("fate", ["has changed", "is missing"])
def test_an_edited_or_lost_verb_is_named_and_the_stored_poses_play(with_own_files, fate):
    folder, frames = with_own_files
    verb = folder / "parts" / "hello.toml"
    verb.write_text(verb.read_text().replace("seconds = 0.2", "seconds = 0.5"))
    if fate == "is missing":
        verb.unlink()
    recording = shosa.open_recording(folder / "own.shosa")
    assert not recording.exact
    assert all(part in recording.notice for part in ("hello.toml", fate, "stored poses"))
    for time, live in frames[::-1]:
        recording.seek(time)
        assert furthest(pose(recording), live) < 0.001


def test_a_lost_scene_is_named_and_the_recording_still_plays(with_own_files):
    folder, frames = with_own_files
    (folder / "parts" / "hall.toml").unlink()
    recording = shosa.open_recording(folder / "own.shosa")
    recording.seek(frames[-1][0])
    assert "hall.toml" in recording.notice and furthest(pose(recording), frames[-1][1]) < 0.001


def test_an_existing_file_is_replaced_only_when_asked(tmp_path):
    path = tmp_path / "precious.shosa"
    path.write_text("precious")
    with pytest.raises(shosa.ShosaError, match="exists already"):
        shosa.Stage(record=path)
    assert path.read_text() == "precious"
    pair(path, overwrite=True).close()
    assert list(shosa.open_recording(path).agents) == ["hana", "ren"]


RECORDER = """
import resource, signal, sys, shosa
stage = shosa.Stage(record=sys.argv[1])
hana = stage.add_agent("hana")
hana.go_to(5, 5), stage.step(1 / 60)
if len(sys.argv) > 2:  # a disk with room for so many bytes
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
for frame in range(400):
    for event in stage.step(1 / 60):
        if event.kind == "warning":
            print(event.time, event.message)
print("at", stage.time, flush=True)
sys.stdin.read()
stage.close()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals and limits")
class TestAProcessThatComesToGrief:
    def run(self, *arguments):
        command = [sys.executable, "-c", RECORDER, *map(str, arguments)]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True)

    def check_whole_until(self, path, time):
        recording = shosa.open_recording(path)
        assert time - 1.001 <= recording.duration <= time
        assert recording.exact and "cut short" in recording.notice

    def test_after_a_kill_all_but_the_last_second_opens(self, tmp_path):
        with self.run(tmp_path / "killed.shosa") as process:
            time = float(process.stdout.readline().split()[1])
            process.kill()
        assert process.returncode == -signal.SIGKILL
        self.check_whole_until(tmp_path / "killed.shosa", time)

    def test_on_a_full_disk_the_stage_goes_on_and_says_so(self, tmp_path):
        with self.run(tmp_path / "full.shosa", 12_000) as process:
            printed, errors = process.communicate()
        warning, last = printed.splitlines()
        assert "full.shosa: cannot be written" in warning and "cannot be written" in errors
        assert float(last.split()[1]) > 6
        self.check_whole_until(tmp_path / "full.shosa", float(warning.split()[0]))


def test_a_file_cut_at_any_byte_opens_up_to_its_last_whole_second(take, tmp_path):
    data = take[0].read_bytes()[:60_000]
    for size in np.random.default_rng(2).integers(20_000, len(data), 8):
        (tmp_path / "cut.shosa").write_bytes(data[:size])
        whole = [json.loads(line) for line in data[:size].split(b"\n")[:-1]]
        last = [line for line in whole if line["line"] == "second"][-1]
        assert shosa.open_recording(tmp_path / "cut.shosa").duration == last["times"][-1]


@pytest.mark.parametrize(
    ("kind", "old", "new", "cause"),
    [
        ("command", '"time"', '"time" oops', "malformed"),
        ("command", '"do":"', '"do":"dance-', "dance"),
        ("command", '"facing":0.0', '"facing":1e30', "facing must be"),
        ("second", '"poses":"', '"poses":"AAAA', "cannot be decompressed"),
        ("second", '"agents":["hana",', '"agents":[', "frames of 1 agents"),
        ("second", '"times":[0.0,', '"times":[9.0,', "do not increase"),
        ("shosa recording", '"format":2', '"format":3', "format 3 is from a later Shosa"),
        ("shosa recording", "shosa recording", "shopping list", "not a Shosa recording"),
    ],
)
def test_a_damaged_line_is_refused_by_its_number(take, tmp_path, kind, old, new, cause):
    lines = take[0].read_text().splitlines()
    at = next(index for index, line in enumerate(lines) if json.loads(line)["line"] == kind)
    lines[at] = lines[at].replace(old, new)
    (tmp_path / "bad.shosa").write_text("\n".join(lines))
    with pytest.raises(shosa.ShosaError, match=rf"bad.shosa, line {at + 1}: .*{cause}"):
        shosa.open_recording(tmp_path / "bad.shosa")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recording_saved_again_on_windows_is_the_same(take, tmp_path, encoding):
    path, frames = take
    (tmp_path / "saved.shosa").write_text(path.read_text() + "\n", encoding, newline="\r\n")
    recording = shosa.open_recording(tmp_path / "saved.shosa")
    recording.seek(recording.duration)
    assert recording.notice == "" and same(pose(recording), frames[-1][1])


@pytest.mark.parametrize("time", [-1, 1e9, float("nan"), "end"])
def test_seeking_outside_the_recording_is_refused(take, time):
    with pytest.raises(shosa.ShosaError, match="time must be a number from 0 to"):
        shosa.open_recording(take[0]).seek(time)


def test_format_1_opens_whole():
    """The figures are those that the live stage gave when the file was made."""
    recording, hand = shosa.open_recording(FROZEN), shosa.BONES.index("rightHand")
    assert recording.duration == pytest.approx(1.5) and recording.scene.name == "scene_format_1"
    assert "missing" not in recording.notice and "has changed" not in recording.notice
    recording.seek(0.8)
    hands = np.array([agent.positions[hand] for agent in recording.agents.values()])
    expected = np.array([(-0.8606, 0.8349, 0.5185), (0.6126, 1.5136, 0.2038)])
    assert hands == pytest.approx(expected, abs=1e-3) and recording.camera.yaw == pytest.approx(0.4)
    recording.seek(1.5)
    assert list(recording.agents) == ["hana"]
    assert recording.agents["hana"].positions[hand] == pytest.approx(
        (-1.055, 0.84, 0.6435), abs=1e-3
    )


def test_a_format_1_recording_with_speech_scripts_postures_and_hands_still_opens():
    recording = shosa.open_recording(FROZEN.with_name("presenting_format_1.shosa"))
    started = {event.name for event in recording.events if event.kind == "started"}
    assert started >= {"speech", "squat", "script", "reach", "grasp"}
    recording.seek(1.5)
    assert recording.agents["ren"].positions[0] == pytest.approx((1, 0.359, 0.008), abs=0.002)


def test_a_format_1_recording_with_a_path_roaming_a_routine_and_directing_still_opens():
    recording = shosa.open_recording(FROZEN.with_name("directing_format_1.shosa"))
    assert "missing" not in recording.notice and "has changed" not in recording.notice
    started = {(each.agent, each.name) for each in recording.events if each.kind == "started"}
    assert started >= {("climber", "walk"), ("chooser", "squat"), ("dancer", "half-turn")}
    assert ("mimic", "performance") in started
    recording.seek(2.0)
    hips = np.array([agent.positions[0] for agent in recording.agents.values()])
    live = [(-7.806, 1.332, -0.028), (5.984, 0.917, 0.002), (-0.009, 0.335, 5.009)]
    live += [(-0.206, 0.919, 0.228), (2.987, 0.918, 5.002)]
    assert hips == pytest.approx(np.array(live), abs=0.002)


@pytest.mark.parametrize("height", [0.5, 1.15])
def test_the_stand_in_for_a_lost_character_of_another_size_stays_on_the_floor(tmp_path, height):
    path = Mannequin(space=matrix(scale=height)).save(tmp_path / "guest.glb")
    with shosa.Stage(record=tmp_path / "take.shosa") as stage:
        guest = stage.add_agent("guest", character=path)
        stage.step(1.0), guest.assume("squat"), stage.step(3.0)
    path.unlink()
    recording = shosa.open_recording(tmp_path / "take.shosa")
    for time in (0.5, 4.0):
        recording.seek(time)
        assert 0 <= recording.agents["guest"].positions[:, 1].min() < 0.05 and not recording.exact
