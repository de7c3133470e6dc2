"""A walk says where it ended, and kneeling and putting down respect what is already there."""

import math

import numpy as np
import pytest

import shosa

FEET = [
    shosa.BONES.index(f"{side}{bone}") for side in ("left", "right") for bone in ("Foot", "Toes")
]


def furnished(tmp_path, *props):
    text = "format = 1\n[bounds]\nx = [-4, 4]\nz = [-4, 4]\n"
    (tmp_path / "hall.toml").write_text(text + "".join(f"[[prop]]\n{each}\n" for each in props))
    return shosa.Stage(tmp_path / "hall.toml")


def test_a_walk_that_ends_short_says_how_far(tmp_path):
    stage = furnished(tmp_path, 'kind = "wall"\nat = [0, 1]\nsize = [8, 2.9, 0.12]')
    hana = stage.add_agent("hana")
    hana.go_to(1, 0)
    assert [(e.kind, e.message) for e in stage.step(8.0)] == [("started", ""), ("arrived", "")]
    hana.go_to(1, 3)
    _, short, arrived = stage.step(8.0)
    assert (short.kind, arrived.kind) == ("unreachable", "arrived")
    assert f"{3 - hana.positions[0, 2]:.1f} m short" in short.message == arrived.message


@pytest.mark.parametrize("posture", ["kneel-one", "kneel", "sit"])
def test_an_agent_with_its_back_to_a_box_steps_away_before_it_kneels(tmp_path, posture):
    stage = furnished(tmp_path, 'kind = "box"\nat = [0, -0.6]\nsize = [3, 0.5, 0.5]')
    hana = stage.add_agent("hana")
    hana.assume(posture)
    for _ in range(120):
        events = stage.step(0.1)
        assert hana.positions[:, 2].min() > -0.35
        assert [each.kind for each in events] in ([], ["started"], ["finished"])
    assert hana.posture == posture and hana.positions[0, 1] < 0.65


def test_it_does_not_sit_on_a_thing_or_on_someones_feet(tmp_path):
    stage = furnished(tmp_path, 'kind = "bowl"\nat = [0, -0.5]')
    hana, ren = stage.add_agent("hana"), stage.add_agent("ren", at=(2, 0))
    other = stage.add_agent("other", at=(2, -0.6))
    hana.assume("sit"), ren.assume("sit")
    stage.step(12.0)
    for agent, place in ((hana, (0, -0.5)), (ren, other.positions[0, ::2])):
        assert np.hypot(*(agent.positions[[0, *FEET], ::2] - place).T).min() > 0.15
        assert agent.positions[0, 1] < 0.5


def test_it_kneels_where_it_stands_if_there_is_room():
    stage = shosa.Stage()
    hana = stage.add_agent("hana")
    hana.assume("kneel")
    stage.step(5.0)
    assert abs(hana.positions[0, 0]) < 0.01


def test_a_thing_is_not_put_where_another_is_going_or_where_someone_stands(tmp_path):
    stage = furnished(tmp_path, 'kind = "bowl"\nat = [-1, 0.6]', 'kind = "bowl"\nat = [1, 0.6]')
    hana, ren = stage.add_agent("hana", at=(-1, 0)), stage.add_agent("ren", at=(1, 0))
    hana.grasp("bowl"), ren.grasp("bowl2")
    stage.step(12.0)
    hana.release(at=(0, 2))
    with pytest.raises(shosa.ShosaError, match="hana is putting the bowl there"):
        ren.release(at=(0.02, 2))
    with pytest.raises(shosa.ShosaError, match="someone is there"):
        ren.release(at=hana.positions[0, ::2])
    hana.stop()
    ren.release(at=(0.02, 2))
    stage.step(15.0)
    assert math.dist(stage.things["bowl2"].place, (0.02, 0, 2)) < 0.01
