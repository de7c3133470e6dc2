import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from measures.puppet import times
from shosa.errors import BadValueError
from shosa.measures import continuity_ratio


@pytest.mark.parametrize(("power", "ratio"), [(3, 0.25), (2, 1), (1, 4)])
def test_the_ratio_tells_the_order_of_the_first_derivative_that_jumps(power, ratio):
    def perform(rate):
        angles = np.maximum(times(1, rate) - 0.5, 0) ** power
        moving = Rotation.from_rotvec(angles[:, None] * (0.6, 0, 0.8)).as_quat()
        return np.stack([moving, np.broadcast_to((0, 0, 0, 1), moving.shape)], axis=1)

    assert continuity_ratio(perform) == pytest.approx(ratio, rel=0.01)


@pytest.mark.parametrize("rotations", [np.ones((3, 1, 4)), np.zeros((9, 1, 4)), np.ones((9, 4))])
def test_what_is_not_a_motion_is_refused(rotations):
    with pytest.raises(BadValueError):
        continuity_ratio(lambda rate: rotations)
