import math

import numpy as np
import pytest

from shosa.view import OrbitCamera


@pytest.fixture
def camera():
    camera = OrbitCamera((800, 600), shift=(120, -30))
    camera.look((1, 1, -2), yaw=0.7, pitch=0.4, distance=5)
    return camera


def test_a_point_at_half_the_field_of_view_lands_on_the_top_edge():
    camera = OrbitCamera((800, 600), field_of_view=math.pi / 2)
    camera.look((0, 1, 0), yaw=0, pitch=0, distance=2)
    assert camera.project([(0, 3, 0), (1, 1, 0)]) == pytest.approx(np.array([(400, 0), (550, 300)]))


def test_a_pixels_ray_projects_back_to_that_pixel(camera):
    assert camera.project(camera.ray((37, 512)).at(3.3)) == pytest.approx((37, 512))


def test_the_shaders_matrix_agrees_with_projection(camera):
    x, y, _, w = camera.matrix() @ (0.3, 1.7, -1, 1)
    assert camera.project((0.3, 1.7, -1)) == pytest.approx((400 + 400 * x / w, 300 - 300 * y / w))


def test_a_point_behind_the_camera_has_no_pixel(camera):
    assert np.isnan(camera.project(2 * camera.eye - camera.target)).all()


def test_panning_carries_the_scene_with_the_pointer(camera):
    held = camera.target
    camera.pan(50, 20)
    assert camera.project(held) == pytest.approx((400 + 120 + 50, 300 - 30 + 20))


def test_no_move_takes_the_camera_under_the_floor(camera):
    for a, b, c in np.random.default_rng(0).normal(size=(300, 3)):
        for move, amounts in ((camera.orbit, (a, b)), (camera.pan, (300 * c, 300 * a))):
            move(*amounts)
            assert camera.eye[1] > 0.1
        camera.zoom(math.exp(c))
        assert camera.eye[1] > 0.1
        assert 0.6 <= camera.distance <= 30


def test_following_starts_gently_arrives_and_ignores_the_frame_rate():
    def followed(seconds, frames):
        camera = OrbitCamera()
        for _ in range(frames):
            camera.follow((2, 0, 0), seconds / frames)
        return camera.target

    assert followed(0.01, 1)[0] < 0.002
    assert followed(0.5, 3) == pytest.approx(followed(0.5, 60))
    assert followed(4, 10) == pytest.approx((2, 0.95, 0), abs=1e-3)
