import numpy as np
import pytest

from shosa.figures import joinery, shapes


def volume(mesh):
    """Positive when the triangles face outward."""
    return np.linalg.det(mesh.positions[mesh.triangles]).sum() / 6


def test_a_ball_has_a_spheres_volume_and_normals():
    ball = shapes.ball((1, 2, 3), 0.5, shapes.WHITE, sides=64)
    assert volume(ball) == pytest.approx(4 / 3 * np.pi * 0.5**3, rel=0.01)
    assert ball.normals == pytest.approx((ball.positions - (1, 2, 3)) / 0.5, abs=0.04)


@pytest.mark.parametrize("order", [1, -1])
def test_a_loft_faces_outward_whichever_way_its_rings_run(order):
    cone = shapes.turned([(0, 0), (1, 0), (0, 3)][::order], shapes.WHITE, sides=64)
    assert volume(cone) == pytest.approx(np.pi, rel=0.01)


def test_a_box_and_its_mirror_image_both_face_outward():
    box = joinery.box((1, 2), (0, 2), (-1, 2), shapes.WHITE)
    assert volume(box) == pytest.approx(6)
    assert volume(shapes.joined([box, shapes.mirrored(box)])) == pytest.approx(12)
