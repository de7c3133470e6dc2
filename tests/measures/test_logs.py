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
            "# ログ\n" + PLAIN.replace(HEADER, " Time, X, Z, Heading, Goal X, GoalZ"),
            {"encoding": "cp932"},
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
