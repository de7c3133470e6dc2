import copy
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shosa
from shosa.measures import continuity_ratio
from shosa.motion import channels
from shosa.motion.jit import records
from shosa.motion.skeleton import HAND
from shosa.paths import ASSETS
from shosa.verbs.flow import adm, arm, timeline
from shosa.verbs.flow.gestures import LimpBody
from shosa.verbs.flow.keys import Key, Keys
from shosa.verbs.flow.mixing import State, mix
from shosa.verbs.flow.physics import GRAVITY, Constraint, Masses, Push
from shosa.verbs.key_poses import rest_row

TIMES = np.linspace(0, 2, 401)
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def one(value):
    return np.array([float(value)])


def run(simulation, place=0.0, velocity=0.0):
    return simulation.start(State(0.0, one(place), one(velocity)), 2.0)(TIMES)[:, 0]


def test_more_and_less_go_half_way_and_the_others_share_the_change():
    assert timeline.more((0.2, 0.6, 0.2), 0) == pytest.approx((0.6, 0.3, 0.1))
    assert timeline.less((0.2, 0.6, 0.2), 1) == pytest.approx((0.35, 0.3, 0.35))
    assert timeline.less((1.0, 0.0, 0.0), 0) == pytest.approx((0.5, 0.25, 0.25))


def test_weights_are_interpolated_and_two_entries_at_one_time_jump():
    flow = timeline.checked([(1, 1, 0, 0), (2, 0, 1, 0), (2, 0, 0, 1)])
    found = [timeline.weights_at(flow, time) for time in (0, 1.5, 2 - 1e-9, 2, 9)]
    expected = [(1, 0, 0), (0.5, 0.5, 0), (0, 1, 0), (0, 0, 1), (0, 0, 1)]
    assert np.array(found) == pytest.approx(np.array(expected))


@seeded
@given(st.floats(-5, 5), st.floats(-5, 5))
def test_the_map_keeps_keys_in_order_and_on_time(attack, decay):
    mapped = adm.mapped(TIMES, 0.5, 1.5, attack, decay)
    assert (np.diff(mapped) > 0).all()
    assert (mapped[:101] == TIMES[:101]).all() and (mapped[300:] == TIMES[300:]).all()


def test_attack_and_decay_are_the_maps_slopes():
    times = np.array([0, 1e-6, 1 - 1e-6, 1])
    assert np.diff(adm.mapped(times, 0, 1, 0.6, -0.5))[::2] == pytest.approx([1.6e-6, 0.5e-6])


@seeded
@given(st.floats(0, 1.6))
def test_keys_take_over_at_the_speed_that_they_find_and_do_not_pass_their_key(speed):
    path = adm.take_over(0.0, 1.5, one(0), one(speed), one(1))
    assert path(np.array([1e-6]))[0, 0] == pytest.approx(speed * 1e-6, abs=1e-10)
    assert (np.diff(path(TIMES)[:, 0]) > -1e-12).all() and path(TIMES)[-1] == pytest.approx(1)


def test_a_mass_falls_freely_and_against_drag():
    assert run(Masses(one(3), -GRAVITY), 1, 2) == pytest.approx(
        1 + 2 * TIMES - GRAVITY * TIMES**2 / 2, abs=1e-5
    )
    lag = 3 / 5  # mass over damping
    assert run(Masses(one(3), -GRAVITY, damping=5)) == pytest.approx(
        -GRAVITY * lag * (TIMES - lag * (1 - np.exp(-TIMES / lag))), abs=1e-5
    )


def test_a_mass_on_its_pull_is_a_damped_oscillator():
    mass, damping, pull = 2.0, 3.0, 80.0
    decay = damping / (2 * mass)
    rate = math.sqrt(pull / mass - decay**2)
    swing = np.exp(-decay * TIMES) * (np.cos(rate * TIMES) + decay / rate * np.sin(rate * TIMES))
    body = Masses(one(mass), damping=damping, pull=pull, keys=lambda t: np.zeros((len(t), 1)))
    assert run(body, 1) == pytest.approx(swing, abs=1e-5)


def test_a_pushed_turn_stops_where_friction_has_used_the_pushs_work():
    inertia, torque, friction = 0.9, 20.0, 4.0
    turn = run(Masses(one(inertia), friction=friction, pushes=(Push(0.1, 0.4, one(torque)),)))
    pushed = (torque - friction) / inertia * 0.3**2 / 2
    assert turn[-1] == pytest.approx(torque * pushed / friction, rel=0.003)


@pytest.mark.parametrize("speed", [0.0, 1.0, 6.0])
def test_the_constraint_stops_at_its_goal_without_passing_it(speed):
    heights = run(Constraint(one(0)), 0.1, -speed)
    assert heights.min() >= 0 and heights[-1] < 1e-6


def test_the_mix_is_the_weighted_sum_and_dynamics_start_from_it():
    keys = Keys([Key(0, one(0)), Key(2, one(1))])
    simulations = keys, Masses(one(1), -GRAVITY), None  # the last has no weight, so never starts
    flow = timeline.checked([(1, 1, 0, 0), (1, 0.5, 0.5, 0)])
    mixed = mix(flow, simulations, State.on(keys, 0), 2, TIMES)[:, 0]
    u, since = TIMES / 2, np.maximum(TIMES - 1, 0)
    keyed = u**3 * (10 - 15 * u + 6 * u**2)
    thrown = 0.5 + 15 / 16 * since - GRAVITY * since**2 / 2
    assert mixed == pytest.approx(np.where(TIMES < 1, keyed, (keyed + thrown) / 2), abs=1e-4)


@settings(seeded, max_examples=15)
@given(st.lists(st.tuples(st.sampled_from([0, 0.3, 0.9, 1.4]), st.integers(0, 3)), max_size=6))
def test_no_time_line_makes_the_motion_or_its_velocity_jump(entries):
    corners = (*timeline.PURE, (0.4, 0.4, 0.2))
    flow = timeline.checked([(time, *corners[which]) for time, which in sorted(entries)])
    keys, times = Keys([Key(0, one(0)), Key(1, one(1)), Key(2, one(0))]), np.arange(6000) / 2000
    simulations = keys, Masses(one(1), -GRAVITY, damping=3), Constraint(one(0))
    mixed = mix(flow, simulations, State.on(keys, 0), 2, times)[:, 0]
    assert np.abs(np.diff(mixed, 2)).max() * 2000 < 0.25  # m/s gained in half a millisecond
    assert mixed[-1] == pytest.approx(0, abs=1e-9)


def test_a_straight_arm_has_the_inertia_and_weight_of_three_rods():
    limb = records(1, arm.ARM)
    arm.weigh_arms(limb, 0)
    middles = np.cumsum(arm.LENGTHS) - arm.LENGTHS / 2
    rods = arm.MASSES @ (middles**2 + arm.LENGTHS**2 / 12)
    assert limb["inertia"][0, 2, 2] == pytest.approx(rods, rel=0.005)
    assert limb["torques"][0, 2] == pytest.approx(-GRAVITY * arm.MASSES @ middles, rel=1e-3)


def test_an_arm_with_no_tone_keeps_its_energy_as_it_swings():
    own, limb = slice(arm.FIRST[0], arm.FIRST[0] + arm.FREEDOMS), records(1, arm.ARM)
    place = np.zeros(channels.FACE)
    place[own] = 0, -0.3, 0.2, 0, -0.4, 0, 0, 0, 0.1
    path = LimpBody(1, (0,), tone=0.0).start(State(0.0, place, 0 * place), 0.3)
    energies = []
    for time in (1e-5, 0.1, 0.2, 0.3):
        state = State.on(path, time)
        limb["angles"], speeds = rest_row()[own] + state.place[own], state.velocity[own]
        arm.weigh_arms(limb, 0)
        heights = limb["points"][0, arm.FREEDOMS, :, 1]
        potential = GRAVITY * np.repeat(arm.MASSES / 2, 2) @ heights
        energies.append((speeds @ limb["inertia"][0, :, : len(speeds)] @ speeds / 2, potential))
    assert np.ptp(np.sum(energies, axis=1)) < 0.02 * np.max(energies)


def standing(**adverbs):
    stage = shosa.Stage()
    agent = stage.add_agent("a")
    agent.set_idle(0)
    agent.set_adverbs(**adverbs)
    stage.step(4)
    return stage, agent


def wrist_heights(stage, agent, verb, seconds=4):
    agent.play(verb)
    return np.array(
        [(stage.step(0.02), agent.positions[HAND[1], 1])[1] for _ in range(50 * seconds)]
    )


def test_a_verb_file_lets_an_arm_fall_and_it_still_ends_at_rest(tmp_path):
    text = (ASSETS / "verbs" / "wave.toml").read_text()
    lines = "format = 1\nflow = [[0.8, 1, 0, 0], [0.8, 0, 1, 0]]"
    (tmp_path / "drop.toml").write_text(text.replace("format = 1", lines))
    stage, agent = standing()
    waved = wrist_heights(stage, agent, "wave")
    dropped = wrist_heights(stage, agent, stage.load_verb(tmp_path / "drop.toml"))
    assert dropped[:35] == pytest.approx(waved[:35], abs=0.002)
    assert dropped[80] < 0.95 and waved[80] > 1.3
    assert dropped[-1] == pytest.approx(waved[-1], abs=1e-6)
    assert stage.flow("drop").flow[1] == (0.8, 0, 1, 0)


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("wave", "flow = [[0, 1, 0, 0], [1, 0.5, 0.2, 0]]", r"line 2, flow\[2\]: .*add up to 1"),
        ("wave", "flow = [[1, 1, 0, 0], [0.5, 1, 0, 0]]", "never backward"),
        ("wave", "flow = [[1, 1, 0]]", "four numbers"),
        ("wave", "attack = 3", "line 2, attack"),
        ("walk", "decay = 1", "only a gesture"),
    ],
)
def test_a_faulty_flow_is_refused_by_line(tmp_path, name, line, cause):
    text = (ASSETS / "verbs" / f"{name}.toml").read_text()
    (tmp_path / "v.toml").write_text(f"format = 1\n{line}\n" + text.replace("format = 1", ""))
    with pytest.raises(shosa.ShosaError, match=cause):
        shosa.Stage().load_verb(tmp_path / "v.toml")


@pytest.mark.parametrize("flow", [3, "keys", [None], [(0, 1, 0, math.nan)], [(0, 1, 0, 0)] * 101])
def test_a_faulty_flow_is_refused_in_a_call(flow):
    with pytest.raises(shosa.ShosaError, match="flow"):
        shosa.Stage().set_flow("wave", flow)


def test_attack_and_decay_change_a_gesture_but_not_when_it_strikes():
    stage, agent = standing()
    heights = {}
    for suddenness in (-1, 1):
        stage.set_flow("wave", attack=suddenness, decay=suddenness)
        heights[suddenness] = wrist_heights(stage, agent, "wave")
    assert heights[1][14] > heights[-1][14] + 0.15 and heights[1][108] > heights[-1][108] + 0.1
    assert heights[1][42:80] == pytest.approx(heights[-1][42:80], abs=0.002)


def test_changing_a_gesture_again_and_again_takes_no_more_room_and_spares_one_in_play():
    (stage, agent), (other, twin) = standing(), standing()
    for each in (agent, twin):
        each.play("wave", hold=True)
    sizes = []
    for attack in np.linspace(0.1, 1, 6):
        stage.set_flow("wave", attack=attack)
        sizes.append(len(stage.probe.library.verbs))
    stage.step(0.4), other.step(0.4)
    assert sizes[-1] == sizes[1] and (agent.positions == twin.positions).all()


@pytest.mark.parametrize("verb", ["present", "cheer", "shrug"])
def test_a_free_gesture_swings_past_its_stroke_and_settles_on_the_same_pose(verb):
    paths = {}
    for flow in (-1, 0, 1):
        stage, agent = standing(flow=flow)
        agent.play(verb, hold=True)
        paths[flow] = np.array([(stage.step(0.02), agent.positions)[1] for _ in range(300)])
    apart = {flow: np.linalg.norm(paths[flow] - paths[0], axis=2).max(axis=1) for flow in (-1, 1)}
    assert apart[1].max() > 0.04 and apart[1].max() > apart[-1].max() > 0.01
    assert apart[1][-1] < 0.003
    travel = {
        f: np.linalg.norm(np.diff(p[:, HAND[1]], axis=0), axis=1).sum() for f, p in paths.items()
    }
    assert travel[1] > 1.05 * travel[0]


def test_the_flow_adverb_is_c2_through_interruptions_and_changes():
    def rotations(rate):
        (stage, agent), frames = standing(), []
        for act in (
            lambda: agent.play("wave"),
            lambda: agent.set_adverbs(flow=1.5),
            lambda: agent.play("cheer"),
            lambda: agent.set_adverbs(flow=-1),
            agent.stop,
        ):
            act()
            frames += [(stage.step(1 / rate), agent.rotations)[1] for _ in range(rate * 2 // 5)]
        return frames

    assert continuity_ratio(rotations) < 0.5


def test_the_flow_adverb_is_the_same_to_the_bit_at_any_step_and_leaves_no_trace():
    poses = []
    for steps in (1, 64):
        stage, agent = standing(flow=1)
        for verb in ("wave", "clap"):
            agent.play(verb)
            twin = copy.deepcopy(stage._simulation)
            for _ in range(steps):
                stage.step(0.5 / steps)
        twin.advance_to(5)
        poses += [agent.positions, twin.cast.positions[0]]
    assert all((pose == poses[0]).all() for pose in poses)
    other, plain = standing()
    agent.set_adverbs(flow=0)
    stage.step(9), other.step(10)
    assert agent.positions == pytest.approx(plain.positions, abs=1e-9)
