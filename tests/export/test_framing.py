import numpy as np
import pytest

import shosa
from export.demo import record_walk
from shosa.export.frames import frame_times
from shosa.export.framing import Framing
from shosa.view import OrbitCamera


def shots(path, lens):
    """Of each frame, having checked that every joint is in the picture and clear of any panel."""
    recording = shosa.open_recording(path)
    times = frame_times(recording.duration, 10)
    framing, found = Framing(recording, lens, times, lambda task, share: None), []
    for time in times.tolist():
        recording.seek(time)
        found.append(shot := framing.shot(time))
        lens.look(shot.target, yaw=shot.yaw, pitch=shot.pitch, distance=shot.distance)
        seen = lens.project(recording.agents["hana"].positions)
        assert (seen > 0).all()
        assert (seen < np.add(lens.size, 2 * np.array(lens.shift))).all()
    return recording.scene.camera, found


def test_the_scenes_shot_is_kept_when_it_shows_everyone(tmp_path):
    first, found = shots(record_walk(tmp_path / "a.shosa", 1), OrbitCamera())
    assert set(found) == {first}


@pytest.mark.parametrize(
    "lens", [OrbitCamera(), OrbitCamera((600, 800)), OrbitCamera(shift=(-200, 0))]
)
def test_a_short_walk_out_of_the_shot_is_framed_by_a_still_camera(tmp_path, lens):
    first, found = shots(record_walk(tmp_path / "a.shosa", 2, start=(20, 0)), lens)
    assert len(set(found)) == 1
    assert (found[0].yaw, found[0].pitch) == (first.yaw, first.pitch)


def test_a_long_walk_is_followed_smoothly_from_close_by(tmp_path):
    first, found = shots(record_walk(tmp_path / "a.shosa", 20), OrbitCamera())
    assert max(shot.distance for shot in found) < 1.5 * first.distance
    accelerations = np.diff([shot.target for shot in found], 2, axis=0) * 10**2
    assert np.abs(accelerations).max() < 2
