import math
from collections import Counter

import numpy as np
import pytest

from shosa.figures.building import mat_layout
from shosa.figures.prop_models import build_prop
from shosa.figures.props import KINDS, Prop

GREY = (0.5, 0.5, 0.5)


def corners(prop):
    return np.concatenate([surface.mesh.positions for surface in build_prop(prop)])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [(0.01, 0.01, 0.01), (50, 50, 50), (50, 0.01, 1)])
def test_every_kind_builds_at_the_smallest_and_largest_sizes(kind, size):
    assert np.isfinite(corners(Prop(kind, (0, 0, 0), 0.0, size, GREY))).all()


@pytest.mark.parametrize("kind", [k for k in KINDS if KINDS[k].role in ("wall", "furniture")])
def test_a_turned_props_footprint_is_where_its_mesh_is(kind):
    prop = Prop(kind, (2, 0, -1), math.pi / 2, KINDS[kind].size, GREY)
    x, z, half_width, half_depth, _ = prop.footprint()
    floor_points = corners(prop)[:, ::2]
    assert floor_points.min(axis=0) == pytest.approx((x - half_depth, z - half_width), abs=0.1)
    assert floor_points.max(axis=0) == pytest.approx((x + half_depth, z + half_width), abs=0.1)


def test_a_prop_overhead_is_no_obstacle():
    assert Prop("lantern", (0, 2.1, 0), 0.0, (0.3, 0.4, 0.3), GREY).footprint() is None


@pytest.mark.parametrize(("columns", "rows"), [(2, 2), (4, 4), (8, 8), (6, 4), (2, 8)])
def test_mats_cover_the_floor_once(columns, rows):
    cells = [
        (column + step * along_x, row + step * (not along_x))
        for column, row, along_x in mat_layout(columns, rows)
        for step in (0, 1)
    ]
    assert sorted(cells) == [(column, row) for column in range(columns) for row in range(rows)]


def test_four_corners_of_mats_never_meet_in_a_square_room():
    meetings = Counter(
        (column + across, row + along)
        for column, row, along_x in mat_layout(8, 8)
        for across in (0, 2 if along_x else 1)
        for along in (0, 1 if along_x else 2)
    )
    assert max(meetings.values()) == 2
