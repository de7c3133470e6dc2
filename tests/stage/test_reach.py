import copy

import numpy as np
import pytest

import shosa
from shosa.ik.limits import LIMITS
from shosa.motion.angles import from_rotation
from shosa.motion.skeleton import BONE, FOOT, HAND, HIPS, LOWER_ARM, SPINE, TOES, UPPER_ARM

FEET = [*FOOT, *TOES]
NEAR = (0.25, 1.15, 0.35)


def standing(character="hana", scene="floor", **tasks):
    stage = shosa.Stage(scene)
    agent = stage.add_agent("a", character=character)
    agent.set_reach_tasks(**tasks)
    stage.step(0.3)
    return stage, agent


def kinds(events, name="reach"):
    return [event.kind for event in events if event.name == name]


def film(stage, agent, seconds, dt):
    frames = []
    for _ in range(round(seconds / dt)):
        stage.step(dt)
        frames.append(agent.positions)
    return frames


@pytest.mark.parametrize("character", ["hana", "ren"])
@pytest.mark.parametrize("posture", ["stand", "sit"])
def test_the_wrist_gets_there_within_the_joint_limits_and_the_feet_stay(character, posture):
    stage, agent = standing(character)
    agent.assume(posture)
    stage.step(5)
    feet, hips = agent.positions[FEET], agent.positions[HIPS]
    low, high = (-0.2, 0.25, 0.32), (0.5, hips[1] + 0.6, 0.5)
    for index, (x, y, z) in enumerate(np.random.default_rng(1).uniform(low, high, (40, 3))):
        side = index % 2
        point = x * (1 - 2 * side), y, z + hips[2]
        agent.reach(("left", "right")[side], point)
        assert kinds(stage.step(2))[-1] == "reached", point
        stage.step(0.7)
        assert np.linalg.norm(agent.positions[HAND[side]] - point) < 0.005
        assert agent.positions[FEET] == pytest.approx(feet, abs=1e-6)
        angles = np.ravel([from_rotation(b, q) for b, q in enumerate(agent.rotations)])
        assert ((LIMITS[:, 0] <= angles) & (angles <= LIMITS[:, 1]))[3 * SPINE :].all()
        agent.stop()


def test_both_hands_reach_at_once():
    stage, agent = standing()
    points = (0.3, 0.7, 0.5), (-0.3, 1.1, 0.5)
    agent.reach("left", points[0])
    stage.step(0.4)
    agent.reach("right", points[1])
    stage.step(2)
    assert agent.positions[list(HAND)] == pytest.approx(np.array(points), abs=0.003)


def test_a_point_out_of_reach_gives_a_stretched_arm_and_an_event():
    stage, agent = standing()
    action = agent.reach("right", (-0.2, 1.2, 4))
    event = stage.step(2)[-1]
    assert (event.kind, event.action) == ("unreachable", action) and "right wrist" in event.message
    socket, wrist = agent.positions[[UPPER_ARM[1], HAND[1]]]
    assert wrist[2] > 0.85 and np.linalg.norm(wrist - socket) > 0.49


def test_a_reach_stays_until_it_is_stopped_and_leaves_no_trace():
    (stage, agent), (other, twin) = standing(), standing()
    agent.reach("left", NEAR)
    agent.play("nod")
    assert kinds(stage.step(10)) == ["started", "reached"]
    agent.stop()
    assert kinds(stage.step(3)) == ["finished"]
    other.step(13)
    assert agent.positions == pytest.approx(twin.positions, abs=1e-9)


def test_a_gesture_and_a_reach_take_the_arm_from_each_other():
    stage, agent = standing()
    agent.play("shrug", hold=True)
    stage.step(0.1)
    agent.reach("left", NEAR)
    assert kinds(stage.step(2), "shrug") == ["interrupted"]
    agent.play("shrug")
    assert kinds(stage.step(0.1)) == ["interrupted"]


def test_interrupted_reaches_are_c2():
    """The largest step in acceleration halves with the time step; at a jump it would stay."""

    def largest_step(dt):
        stage, agent = standing()
        frames = film(stage, agent, 0.05, dt)
        for act, seconds in (
            (lambda: agent.reach("left", (0.2, 0.6, 0.5)), 0.7),
            (lambda: agent.reach("left", (0.1, 1.4, 0.4)), 0.3),
            (lambda: agent.reach("right", (-0.3, 1.0, 0.6)), 0.4),
            (lambda: agent.set_reach_tasks(balance=False), 0.2),
            (agent.stop, 1.1),
        ):
            act()
            frames += film(stage, agent, seconds, dt)
        return np.abs(np.diff(frames, 3, axis=0)).max() / dt**2

    assert largest_step(1 / 2000) < 0.6 * largest_step(1 / 1000)


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ((0.2, 1.3, 0.3), (0.2, 1.3, 1.3)),  # through full stretch
        ((0.3, 0.8, -0.1), (0.3, 0.8, 0.2)),  # in line with the hanging elbow
        ((0.6, 0.2, 0.4), (0.6, 0.2, -0.4)),
        ((0.6, 1.3, -0.4), (-0.6, 1.3, -0.4)),  # behind the back
    ],
)
def test_a_dragged_target_never_flips_the_elbow(start, end):
    stage, agent = standing()
    agent.reach("left", start)
    stage.step(2)
    elbows = []
    for point in np.linspace(start, end, 240):
        agent.reach("left", point)
        stage.step(1 / 60)
        elbows.append(agent.positions[LOWER_ARM[0]])
    assert np.linalg.norm(np.diff(elbows, 2, axis=0), axis=1).max() < 0.004


def test_a_reach_is_the_same_to_the_bit_at_any_step_and_in_a_copy():
    poses = []
    for steps in (1, 64):
        stage, agent = standing()
        stage.step(0.5 - stage.time)
        agent.reach("left", (0.2, 0.5, 0.5))
        film(stage, agent, 1, 1 / steps)
        twin = copy.deepcopy(stage._simulation)
        twin.advance_to(2.5)
        film(stage, agent, 1, 1 / steps)
        poses += [agent.positions, twin.cast.positions[0]]
    assert all(np.array_equal(pose, poses[0]) for pose in poses)


def with_and_without(task, point, scene="floor"):
    readings = []
    for on in (True, False):
        stage, agent = standing(scene=scene, **{task: on})
        agent.reach("left", point)
        stage.step(2.5)
        assert agent.positions[HAND[0]] == pytest.approx(point, abs=0.001)
        readings.append(stage.probe.agent(next(iter(stage.agents))).reach_readings)
    return readings


def test_sensors_take_the_elbow_out_of_the_body():
    on, off = with_and_without("sensors", (-0.14, 0.98, 0.13))
    assert on.sensors[0][2] < 0.002 < 0.01 < off.sensors[0][2]


def test_sensors_lift_the_elbow_out_of_furniture(tmp_path):
    scene = tmp_path / "counter.toml"
    scene.write_text('format = 1\n[[prop]]\nkind = "box"\nat = [0.5, 0.3]\nsize = [0.5, 1.1, 0.5]')
    on, off = with_and_without("sensors", (0.35, 1.22, 0.35), scene)
    assert on.sensors[0][2] < 0.002 < 0.01 < off.sensors[0][2]


def test_gravity_lowers_the_elbow():
    on, off = with_and_without("gravity", (0.2, 1.25, 0.3))
    assert on.elbows[0][0][1] < off.elbows[0][0][1] - 0.01


@pytest.mark.parametrize("point", [(0.2, 1.1, 0.8), (0.2, 0.3, 0.55)], ids=["far", "low"])
def test_balance_keeps_the_centre_of_mass_over_the_feet(point):
    on, off = with_and_without("balance", point)
    assert on.margin > max(off.margin + 0.025, 0.04)


@pytest.mark.parametrize(
    "call",
    [
        lambda a: a.reach("third", NEAR),
        lambda a: a.reach("left", (1, 2)),
        lambda a: a.reach("left", (0, float("nan"), 0)),
        lambda a: a.set_reach_tasks(poise=True),
        lambda a: a.set_reach_tasks(gravity=False, balance="no"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call):
    stage, agent = standing()
    with pytest.raises(shosa.ShosaError):
        call(agent)
    assert stage.step(1) == [] and all(agent.reach_tasks.values())


def sharpest(first, second, hertz):
    """The greatest speed and step of acceleration of each arm or trunk joint, after `second`."""
    stage = shosa.Stage()
    agent, turns = stage.add_agent("hana"), []
    first(agent), stage.step(1.55)
    for frame in range(round(1.4 * hertz)):
        if frame == hertz // 20:
            second(agent)
        stage.step(1 / hertz)
        turns.append(agent.rotations[[BONE[name] for name in UPPER_JOINTS]])
    speeds = 2 * np.linalg.norm(np.diff(turns, axis=0), axis=-1).max() * hertz
    return speeds, 2 * np.linalg.norm(np.diff(turns, 3, axis=0), axis=-1).max(axis=0) * hertz**2


UPPER_JOINTS = "spine", "rightShoulder", "rightUpperArm", "rightLowerArm"


@pytest.mark.parametrize("point", [(-0.2, 0.35, 0.5), (-0.1, 1.2, 0.4)])
@pytest.mark.parametrize(
    "move", [lambda a: a.go_to(0, 3), lambda a: a.go_to(3, 0), lambda a: a.assume("sit")]
)
def test_walking_or_kneeling_while_reaching_neither_snaps_nor_whips_the_arm(point, move):
    (speed, coarse), (_, fine) = (
        sharpest(lambda a: a.reach("right", point), move, hertz) for hertz in (240, 960)
    )
    assert np.degrees(speed) < 1200 and (fine < 0.6 * np.maximum(coarse, 8)).all()


def test_an_arm_that_was_let_down_on_the_way_reaches_again_on_arrival():
    stage = shosa.Stage()
    agent, point = stage.add_agent("hana"), (-0.2, 1.2, -2.4)
    agent.reach("right", point), agent.go_to(0, -2, facing=np.pi)
    stage.step(8.0)
    assert np.linalg.norm(agent.positions[BONE["rightHand"]] - point) < 0.005


@pytest.mark.parametrize(
    ("wait", "height", "told"),
    [(0.1, 1.2, ["reached"]), (2, 1.2, ["unreachable", "reached"]), (0.1, 3.0, ["unreachable"])],
)
def test_a_reach_is_judged_where_the_walk_ends(wait, height, told):
    stage, agent = standing()
    agent.reach("left", (0.2, height, 3.35))
    events = stage.step(wait)
    agent.go_to(0, 3)
    events += stage.step(8.0)
    assert kinds(events) == ["started", *told]
    assert [event.time for event in events if event.name == "reach"][-1] > wait + 3
