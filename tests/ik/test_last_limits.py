import numpy as np

from shosa.ik.last_limits import BONES, HIGHS, LOWS, _is_surely_clear
from shosa.motion.angles import to_rotation


def test_the_quick_test_never_clears_a_bone_near_a_limit_and_clears_most_others():
    luck, cleared = np.random.default_rng(0), []
    for bone in BONES.tolist():
        low, high = LOWS[3 * bone : 3 * bone + 3], HIGHS[3 * bone : 3 * bone + 3]
        for angles in luck.uniform(low - 0.1, high + 0.1, (300, 3)):
            if np.linalg.norm(angles) < np.pi:
                turn = np.array(to_rotation(bone, *angles)) * luck.choice((-1, 1))
                is_clear = _is_surely_clear(bone, tuple(turn))
                if ((low < angles) & (angles < high)).all():
                    cleared.append(is_clear)
                else:
                    assert not is_clear
    assert np.mean(cleared) > 0.9
