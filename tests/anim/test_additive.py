import numpy as np
import pytest
from scipy.interpolate import BSpline

from shosa.anim.additive import AdditiveTracks, keyed, mixing, spline
from shosa.motion import channels
from shosa.motion.kinematics import FACE
from shosa.motion.skeleton import HEAD, NECK

MOUTH, SMILE = (channels.FACE + FACE.index(name) for name in ("mouth", "smile"))


def laid(tracks, time, posed=slice(None)):
    rows = np.zeros((2, channels.COUNT))
    tracks.lay(time, posed, rows, np.zeros((2, 14)))
    return rows


def test_a_spline_is_scipys_while_many_other_tracks_come_and_go():
    points = np.pad(np.random.default_rng(0).normal(size=(97, 2)), ((3, 3), (0, 0)))
    expected = BSpline(0.1 * (np.arange(107) - 3), points, 3)
    tracks = AdditiveTracks()
    tracks.add(0, keyed([(0.0, 0.0), (0.1, 1.0), (0.2, 0.0)], mixing("smile")[0]))
    tracks.add(1, spline(0.0, 0.1, points, mixing("mouth", "turn")))
    for time in np.arange(0.0, 10.0, 0.13):
        tracks.add(0, keyed([(time, 0.0), (time + 0.1, 1.0), (time + 0.2, 0.0)], mixing("bend")[0]))
        row = laid(tracks, time)[1]
        assert (row[MOUTH], row[3 * NECK + 1] + row[3 * HEAD + 1]) == pytest.approx(expected(time))
    assert not laid(tracks, 10.2).any()


def test_keys_stay_at_their_last_level_until_faded_and_move_only_who_is_posed():
    tracks = AdditiveTracks()
    smile = tracks.add(1, keyed([(1.0, 0.0), (2.0, 0.8)], mixing("smile")[0]))
    assert [laid(tracks, t)[1, SMILE] for t in (0.5, 1.5, 9.0)] == pytest.approx((0.0, 0.4, 0.8))
    assert not laid(tracks, 9.0, slice(0, 1)).any()
    tracks.fade(smile, 9.0, 1.0)
    assert laid(tracks, 9.5)[1, SMILE] == pytest.approx(0.4)
    assert not laid(tracks, 10.0).any()


def test_a_removed_agent_leaves_no_track_to_the_next_in_its_row():
    tracks = AdditiveTracks()
    for row in range(2):
        tracks.add(row, keyed([(0.0, 0.0), (1.0, 1.0)], mixing("smile")[0]))
    tracks.remove(0)
    assert laid(tracks, 2.0)[:, SMILE].tolist() == [0.0, 1.0]
