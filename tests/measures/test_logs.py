"""Other engines' logs and users' controllers, against cases that can be worked out by hand."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shosa.errors import ShosaError
from shosa.measures import controller_curve, score_log

HEADER = "time,x,z,heading,goal_x,goal_z"


def dithering(rate, taus=(2.0,) * 6):
    """Toward a goal far along +z: three metres on and one back, in each τ. So ρ is 3/4."""
    rows, began, z = [], 0.0, 0.0
    for index, tau in enumerate(taus):
        for t in np.arange(round(tau * rate)) / rate:
            gone = np.interp(t, (0, tau / 2, 0.9 * tau), (0, 3, 2))
            rows.append((began + t, 5.0, z + gone, 0.0, 5.0, 1000.0 + index))
        began, z = began + tau, z + 2
    return np.array([*rows, (began, 5.0, z, 0.0, *rows[-1][4:])])


def text_of(rows, header=HEADER, separator=","):
    return "\n".join([header, *(separator.join(f"{v:.5f}" for v in row) for row in rows)]) + "\n"


@pytest.fixture
def score(tmp_path):
    def score(text, encoding="utf-8", **options):
        (tmp_path / "log.csv").write_bytes(text.encode(encoding))
        return score_log(tmp_path / "log.csv", **options)

    return score


@pytest.mark.parametrize("rate", [10, 33, 60, 144])
def test_three_steps_on_and_one_back_score_three_quarters_at_any_frame_rate(score, rate):
    (point,) = score(text_of(dithering(rate)))
    assert (point.tau, point.goals) == (2, 6) and math.isnan(point.slip)
    assert point.rho == pytest.approx(0.75, rel=2e-3)
    assert point.progress == pytest.approx(17, rel=0.06)  # less the step at each change


def test_a_wagging_heading_counts_against_rho_as_the_formula_says(score):
    t = np.arange(20 * 33 + 1) / 33
    wag = np.radians(10) * np.sin(np.pi * t)  # |θ| changes by 20° a second, half of it upward
    rows = np.column_stack([t, 0 * t, 0 * t, wag, 0 * t, 0 * t + 50])
    assert score(text_of(rows))[0].rho == pytest.approx(0.5, abs=1e-3)
    rows[:, 2] = 0.5 * t  # 8.5 a second, against a rate of 10π cos(πt)
    rate = 10 * np.pi * np.cos(np.linspace(0, np.pi, 100_001)) - 8.5
    wanted = np.maximum(-rate, 0).sum() / np.abs(rate).sum()
    assert score(text_of(rows))[0].rho == pytest.approx(wanted, abs=0.01)


def test_each_tau_of_a_log_gets_its_own_point(score):
    curve = score(text_of(dithering(60, (2.0,) * 4 + (6.0,) * 4)))
    assert [(point.tau, point.goals) for point in curve] == [(2, 4), (6, 4)]
    assert [point.progress for point in curve] == pytest.approx([17, 17 / 3], rel=0.02)


def turned(rows):
    """The same motion along another line, so that a wrong axis or unit would show."""
    rows = rows.copy()
    turn = np.array([(math.cos(2), -math.sin(2)), (math.sin(2), math.cos(2))])
    rows[:, 1:3], rows[:, 4:6] = rows[:, 1:3] @ turn, rows[:, 4:6] @ turn
    rows[:, 3] += 2 + 0.1 * np.sin(rows[:, 0] * 7)
    return rows


ROWS = turned(dithering(30))
PLAIN = text_of(ROWS)
GERMAN = text_of(ROWS, HEADER.replace(",", ";"), ";").replace(".", ",")
DEGREES = ROWS * (1, 1, 1, 180 / math.pi, 1, 1)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (GERMAN, {}),
        ("\ufeffsep=;\nLauf 3; Größe\n\n" + GERMAN.replace("\n", ";;\r\n") + ";;;;;\r\n", {}),
        (GERMAN.replace(";", "\t"), {"encoding": "utf-16"}),
        ("".join(f'"{line}"\n' for line in GERMAN.replace(";", '","').splitlines()), {}),
        (PLAIN.replace(",", "  "), {}),
        (
            "# Größe\n" + PLAIN.replace(HEADER, " Time, X, Z, Heading, Goal X, GoalZ"),
            {"encoding": "cp1252"},
        ),
        (PLAIN + "12.1,3.", {}),
        (text_of(DEGREES, HEADER + "\ns,m,m,[deg],m,m\n# a remark, 1"), {}),
        (text_of(DEGREES), {"degrees": True}),
        (text_of(DEGREES, HEADER.replace("heading", "heading (deg)")), {}),
        (text_of(ROWS * (1, 100, 100, 1, 100, 100)), {"unit": "cm"}),
        (
            text_of(ROWS[:, [0, 2, 1, 0, 3, 5, 4]], "time,x,y,z,heading,goal_x,goal_y"),
            {"z_up": True},
        ),
        (
            text_of(ROWS[:, ::-1], "b,a,yaw,z,x,t"),
            {"columns": {"time": "t", "heading": "yaw", "goal_x": "a", "goal_z": "b"}},
        ),
    ],
    ids=range(13),
)
def test_a_log_saved_in_any_ordinary_way_scores_the_same(score, text, options):
    assert score(text, **options)[0][:5] == pytest.approx(score(PLAIN)[0][:5], rel=1e-3)


def test_rows_with_no_goal_are_left_out(score):
    rows = dithering(30)
    rows[60:120, 4:], rows[60:120, 3] = np.nan, 1.0
    (point,) = score(text_of(rows).replace("nan", ""))
    assert point.goals == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.replace("heading", "yaw"), "line 1: no column is named heading"),
        (PLAIN.replace("\n0.10000,", "\nsoon,"), "line 5, time: 'soon' is not a number"),
        (PLAIN.replace("\n0.10000,", "\n0.01,"), "line 5: time goes backward"),
        (PLAIN.replace("\n0.10000,", "\n1\n0.1,"), "line 5: the row has only 1"),
        (PLAIN + "1e9,0,0,0,1,1\n", "over 100 hours"),
        (PLAIN.replace("\n0.10000,", "\n#N/A,"), "line 5, time"),
        (HEADER, "0 rows"),
        ("1,2,3\n", "no line names the columns"),
    ],
    ids=range(8),
)
def test_a_faulty_log_names_its_line(score, text, message):
    with pytest.raises(ShosaError, match=message):
        score(text)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.lists(
            st.sampled_from(["0", "1", "2.5", "1e-9", "", '"', "nan", "-3"]), min_size=5, max_size=7
        ),
        max_size=6,
    )
)
def test_any_table_is_scored_or_refused(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("\n".join([HEADER, *map(",".join, rows)]))
    try:
        assert all(not (point.rho < 0 or point.rho > 1) for point in score_log(path))
    except ShosaError as error:
        assert "any.csv" in str(error)


class Rocket:
    """Faces its goal at once, and flies at it at 1 m/s."""

    x = z = 0.0

    def step(self, dt, goal):
        heading = math.atan2(goal[0] - self.x, goal[1] - self.z)
        self.x, self.z = self.x + dt * math.sin(heading), self.z + dt * math.cos(heading)
        return self.x, self.z, heading


@pytest.mark.parametrize("rate", [20, 33, 60])
@pytest.mark.parametrize("after", [True, False])
def test_a_row_may_be_written_before_or_after_its_step(score, rate, after):
    rocket, pose, rows = Rocket(), (0, 0, 0), []
    for goal in np.random.default_rng(0).uniform(-9, 9, (20, 2)):
        for _ in range(rate):
            before, pose = pose, rocket.step(1 / rate, goal)
            rows.append((len(rows) / rate, *(pose if after else before), *goal))
    assert score(text_of(rows))[0].rho > 0.999


class Statue:
    def step(self, dt, goal):
        return 0, 0, 0


def test_a_controller_that_never_strays_scores_one_and_a_statue_nothing():
    (point,) = controller_curve(Rocket, taus=[0.5], frames=30_000)
    assert point.rho == pytest.approx(1) and point.facing == "as given"
    assert point.progress == pytest.approx(17 + 90 / 0.5, rel=0.12)  # a turn is 90° on average
    assert math.isnan(controller_curve(Statue, taus=[1], frames=500)[0].rho)


def chase(seed=1, rate=30, tau=3, seconds=45):
    """A body that turns at 2.5 rad/s and walks at 1.3 m/s, after goals up to 8 m out."""
    goals = np.random.default_rng(seed).uniform(-8, 8, (seconds // tau, 2))
    rows, place, heading = [], np.zeros(2), 0.0
    for frame, goal in enumerate(np.repeat(goals, tau * rate, axis=0)):
        turn = math.remainder(math.atan2(*(goal - place)) - heading, math.tau)
        heading = math.remainder(heading + np.clip(turn, -2.5 / rate, 2.5 / rate), math.tau)
        place = place + 1.3 / rate * np.array([math.sin(heading), math.cos(heading)])
        rows.append((frame / rate, *place, heading, *goal))
    return np.array(rows)


CHASE, OTHER = chase(), chase(seed=2, tau=5)
MILLIMETRES = CHASE * (1, 1000, 1000, 1, 1000, 1000)
IN_MM = "time;x (mm);z (mm);heading;goal_x (mm);goal_z (mm)"
SWAP_MARKS = str.maketrans(".,", ",.")


def written(rows, header, template):
    return "\n".join([header, *(template.format(*row) for row in rows)]) + "\n"


def figures(curve):
    return [figure for point in curve for figure in (point.tau, point.rho, point.progress)]


@pytest.mark.parametrize(
    ("header", "sizes"),
    [
        ("time (Msec.),x [Feet],z,heading (Degs),goal_x,goal_z", (1e-3, 0.3048, math.pi / 180)),
        ("time_us,x_cm,z_cm,heading_deg,goal_x_cm,goal_z_cm", (1e-6, 0.01, math.pi / 180)),
        ("TimeMs,X in yards,Z/yd,Heading°,GoalX,GoalZ", (1e-3, 0.9144, math.pi / 180)),
        ("time（ミリ秒）,x（㎝）,z,heading（度）,goal_x,goal_z", (1e-3, 0.01, math.pi / 180)),
        (HEADER + "\n\nµs,Millimeters,-,turns,,", (1e-6, 0.001, math.tau)),
    ],
    ids=range(5),
)
def test_units_are_read_in_any_usual_spelling(score, header, sizes):
    rows = CHASE / np.array(sizes)[[0, 1, 1, 2, 1, 1]]
    wanted = figures(score(text_of(CHASE)))
    assert figures(score(text_of(rows, header))) == pytest.approx(wanted, rel=1e-3)


GROUPED = written(MILLIMETRES, IN_MM, "{:.4f};{:,.0f};{:,.0f};{:.4f};{:,.0f};{:,.0f}")
WHOLE = written(
    CHASE * (1000, 1000, 1000, 1000, 1000, 1000),
    IN_MM.replace("time", "time (ms)").replace("heading", "heading (mrad)"),
    ";".join(["{:,.0f}"] * 6),
)
THREE_DECIMALS = written(CHASE + np.array([1, 50, 50, 0, 50, 50]), HEADER, ";".join(["{:.3f}"] * 6))


@pytest.mark.parametrize(
    "text",
    [
        GROUPED,
        GROUPED.translate(SWAP_MARKS),
        GROUPED.replace(",", "\u202f").replace(".", ","),
        GROUPED.replace(",", "’"),
        WHOLE,
        WHOLE.translate(SWAP_MARKS),
        THREE_DECIMALS.replace(",", ";").replace(".", ","),
        written(MILLIMETRES, HEADER, "{:.4f} s,{:.1f} mm,{:.1f}mm,{:.4f},{:.1f} mm,{:.1f} mm"),
        written(CHASE, HEADER, "1:07:{:07.4f},{},{},{},{},{}"),
        written(CHASE, HEADER, "2024-05-06T07:08:{:07.4f}Z,{},{},{},{},{}"),
        text_of(CHASE, "# time (s) x (m) z (m) heading goal_x goal_z", " "),
        text_of(CHASE[:700]) + text_of(CHASE[700:]),
        text_of(CHASE * (1, 1, 1, 180 / math.pi, 1, 1)),
    ],
    ids=range(13),
)
def test_numbers_are_read_as_spreadsheets_and_engines_write_them(score, text):
    assert figures(score(text)) == pytest.approx(figures(score(text_of(CHASE))), rel=5e-3)


def test_a_renamed_column_keeps_its_unit_and_an_index_is_not_one(score):
    text = text_of(CHASE * (1000, 1, 1, 1, 1, 1), "elapsed_ms,pos[0],pos[2],heading,goal_x,goal_z")
    curve = score(text, columns={"time": "elapsed_ms", "x": "pos[0]", "z": "pos[2]"})
    assert figures(curve) == pytest.approx(figures(score(text_of(CHASE))), rel=1e-3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.replace(",x,", ",x (cubits),"), "line 1: unknown unit of length 'cubits'"),
        (PLAIN.replace("time", "time_ticks"), "unknown unit of time 'ticks'"),
        (PLAIN.replace("heading", "heading (cm)"), "unknown unit of angle 'cm'"),
        (PLAIN.replace(HEADER, HEADER + "\ns,m,m,rad,m,studs"), "line 2: .*'studs'"),
        (text_of(CHASE * (1000, 1, 1, 1, 1, 1)), r"as in time \(ms\)"),
        (GROUPED.replace(";", ","), "line 2: the row has [78] columns and the header 6"),
        (HEADER + '\n0,"1,234",0,0,1,1\n1,"1,239",0,0,1,1', "line 2, x: the comma in '1,234'"),
        (text_of(np.hstack([CHASE, OTHER[:, 1:3]]), HEADER + ",x,z"), "more than one column"),
        (
            text_of(np.c_[CHASE, np.zeros((1350, 2))], "time,y,x,heading,goal_y,goal_x,z,goal_z"),
            "--z-up",
        ),
    ],
    ids=range(9),
)
def test_a_log_that_could_be_misread_is_refused_with_the_cause(score, text, message):
    with pytest.raises(ShosaError, match=message):
        score(text)


def paused(at, seconds):
    return CHASE + np.outer(sum(np.arange(len(CHASE)) > row for row in at), [seconds, *[0] * 5])


def frozen(at, seconds):
    still = CHASE[at] + np.outer(np.arange(1, 30 * seconds + 1) / 30, [1, *[0] * 5])
    return np.insert(paused([at], seconds), at + 1, still, axis=0)


def with_goals_moved(offsets):
    return np.c_[CHASE[:, :4], CHASE[:, 4:] + offsets]


@pytest.mark.parametrize(
    "rows",
    [
        paused([400], 3000),
        paused([100, 449, 700, 1000, 1200], 0.8),
        frozen(400, 60),
        CHASE + np.outer(np.arange(len(CHASE)) > 400, [0, 70, 0, 0, 70, 0]),
        with_goals_moved(np.random.default_rng(0).normal(0, 0.002, (len(CHASE), 2))),
        with_goals_moved(0.01 * (CHASE[:, :1] % 3)),
        with_goals_moved(0.01 * (np.arange(len(CHASE))[:, None] // 10 % 2)),
    ],
    ids=["long pause", "short pauses", "frozen", "origin shift", "jitter", "creep", "nudges"],
)
def test_pauses_and_drift_leave_the_score_as_it_was(score, rows):
    (point,), (clean,) = score(text_of(rows)), score(text_of(CHASE))
    assert figures([point]) == pytest.approx(figures([clean]), rel=0.03)
    assert point.acceleration == pytest.approx(clean.acceleration, rel=0.03)


def test_lost_rows_count_for_nothing(score):
    rows = dithering(30, (2.0,) * 12)
    (point,) = score(text_of(np.delete(rows, np.s_[200:380], axis=0)))
    assert figures([point]) == pytest.approx([2, 0.75, 17], rel=0.06)


def test_an_agent_that_is_slow_to_set_off_is_not_taken_for_a_pause(score):
    t = np.arange(40 * 30) / 30
    gone = 2 * (t // 5) + np.maximum(t % 5 - 3, 0)  # it stands for 3 s of each 5
    (point,) = score(text_of(np.c_[t, 0 * t, gone, 0 * t, 0 * t, 100 + t // 5]))
    assert figures([point]) == pytest.approx([5, 1, 17 * 2 / 5], rel=0.02)


def test_a_moving_goal_is_scored_by_the_bodys_own_steps_even_after_it_was_reached(score):
    t = np.arange(301) / 30
    rows = np.c_[t, 0 * t, t, 0 * t, 0 * t, 0.1 + 2 * t]  # it gets away, from within reach
    assert figures(score(text_of(rows))) == pytest.approx([10, 1, 17], rel=0.01)


def two_agents(column, order):
    late = OTHER + np.array([0.01 * (order == "staggered"), 0, 0, 0, 0, 0])
    rows = np.vstack([np.c_[CHASE, np.full(len(CHASE), 7)], np.c_[late, np.full(len(late), 8)]])
    rows = rows if order == "in turn" else rows[np.argsort(rows[:, 0], kind="stable")]
    rows = np.c_[np.arange(len(rows)), rows]
    return written(rows, f"id,{HEADER},{column}", "{:.0f},{},{},{},{},{},{},no. {:.0f}")


@pytest.mark.parametrize("order", ["together", "staggered", "in turn"])
@pytest.mark.parametrize("column", ["Agent ID", "wer"])
def test_each_agent_of_a_log_is_scored_apart(score, column, order):
    text = two_agents(column, order)
    for agent, rows in (("no. 7", CHASE), ("no. 8", OTHER)):
        wanted = figures(score(text_of(rows)))
        assert figures(score(text, agent=agent)) == pytest.approx(wanted, rel=1e-3)
    with pytest.raises(ShosaError, match=r"2 agents \(no. 7, no. 8\)"):
        score(text)


@pytest.mark.parametrize("order", ["together", "staggered"])
def test_agents_that_are_not_named_are_refused(score, order):
    with pytest.raises(ShosaError, match="more than one agent"):
        score(two_agents("state", order).replace("no. 8", "no. 7"))


def test_a_column_of_states_does_not_part_one_agent(score):
    text = written(np.c_[CHASE, CHASE[:, 0] // 7 % 2], HEADER + ",name", ",".join(["{}"] * 7))
    assert figures(score(text)) == pytest.approx(figures(score(text_of(CHASE))), rel=1e-3)


def test_an_agent_that_the_log_lacks_is_an_error(score):
    with pytest.raises(ShosaError, match="unknown agent 'bo'"):
        score(written(CHASE, HEADER + ",agent", "{},{},{},{},{},{},ann"), agent="bo")
