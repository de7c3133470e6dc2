"""Eyes, overrides and shapes' names. The expected values are worked from VRM's specification."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from formats.characters.mannequin import BOX, CORNERS, Mannequin
from shosa.motion.expressions import LOOKS, SHAPE, shape_weights
from shosa.motion.kinematics import FACE_WEIGHTS
from shosa.motion.look_at import eye_turns

BIND = {"morphTargetBinds": [{"node": 1, "index": 0, "weight": 1}]}
RANGES = {"HorizontalInner": 8, "HorizontalOuter": 12, "VerticalDown": 6, "VerticalUp": 3}


def eyes(character, left, up):
    """Degrees to the left and up of each eye, for a gaze."""
    gaze = Rotation.from_euler("YX", [(left, -up)] * 2, degrees=True).as_quat()
    turns = Rotation.from_quat(eye_turns(character.load_skin().eye_ranges, gaze))
    return turns.as_euler("YXZ", degrees=True)[:, :2] * (1, -1)


def weights(character, gaze=(0, 0), **controls):
    face = np.array([[controls.get(name, 0.0) for name in FACE_WEIGHTS]])
    row = shape_weights(character.load_skin().expressions, face, [np.sin(np.radians(gaze))])[0]
    return {name: row[index] for name, index in SHAPE.items()}


def vrm(version=1, **fields):
    figure = Mannequin(space=np.diag([1.0, 1, 1, 1] if version else [-1.0, 1, -1, 1]))
    figure.morphs(first=(0.1, 0, 0), second=(0, 0.1, 0))
    figure.as_vrm(version, **fields)
    return figure


@pytest.mark.parametrize("version", [0, 1])
def test_each_eye_follows_the_range_for_its_direction(load, version):
    new = {f"rangeMap{n}": {"inputMaxValue": 40, "outputScale": y} for n, y in RANGES.items()}
    old = {f"lookAt{name}": {"xRange": 40, "yRange": y} for name, y in RANGES.items()}
    character = load(vrm(1, lookAt=new) if version else vrm(0, firstPerson=old), ".vrm")
    assert eyes(character, 20, 10) == pytest.approx(np.array([(6, 0.75), (4, 0.75)]))
    assert eyes(character, -60, -20) == pytest.approx(np.array([(-8, -3), (-12, -3)]))


def test_a_wink_uses_one_eyes_shape_or_else_half_of_the_blink(load):
    own = {"blink": BIND, "blinkLeft": BIND | {"isBinary": True}}
    character = load(vrm(expressions={"preset": own}), ".vrm")
    left, right = weights(character, wink=1), weights(character, wink=-1)
    assert (left["blinkLeft"], left["blink"]) == (1, 0)
    assert (right["blinkLeft"], right["blink"]) == (0, 0.5)


def test_a_vrm_0_range_follows_its_curve(load):
    eased = {"xRange": 40, "yRange": 10, "curve": [0, 0, 0, 0, 1, 1, 0, 0]}  # 3t² - 2t³
    character = load(vrm(0, firstPerson={"lookAtHorizontalOuter": eased}), ".vrm")
    assert eyes(character, 10, 0)[0, 0] == pytest.approx(1.5625)


def test_a_gaze_by_expressions_follows_its_range_and_leaves_the_bones(load):
    look_at = {"type": "expression", "rangeMapVerticalUp": {"inputMaxValue": 50, "outputScale": 1}}
    character = load(vrm(lookAt=look_at, expressions={"preset": {"lookUp": BIND}}), ".vrm")
    assert weights(character, (0, 20))["lookUp"] == pytest.approx(0.4)
    assert not eyes(character, 20, 20).any()


def with_eye(corners, names=()):
    figure = Mannequin()
    eye = {"attributes": {"POSITION": figure.accessor(corners)}, "indices": figure.indices(BOX)}
    eye["targets"] = [{"POSITION": figure.accessor(0 * corners + 0.001)} for _ in names]
    mesh = figure.add("meshes", primitives=[eye], extras={"targetNames": list(names)})
    figure.hang("iris", "leftEye", figure.world["leftEye"], mesh=mesh)
    return figure


def test_with_no_stated_range_a_ball_turns_freely_and_a_flat_iris_stays_in_its_white(load):
    assert eyes(load(with_eye(CORNERS * 0.012)), 20, 0)[0, 0] == pytest.approx(20)
    flat = load(with_eye(CORNERS * (0.01, 0.01, 0.001) + (0, 0, 0.05)))
    slides = 0.05 * np.sin(np.radians(eyes(flat, 60, 60)))
    assert (slides > 0.002).all() and (slides < 0.006).all()


def test_eyes_that_the_files_own_shapes_move_are_not_turned_twice(load):
    names = [f"eyeLook{w}{s}" for w in ("In", "Out", "Up", "Down") for s in ("Left", "Right")]
    character = load(with_eye(CORNERS * 0.012, names))
    assert set(character.load_skin().expressions) == set(LOOKS)
    assert not eyes(character, 20, 20).any() and weights(character, (0, 20))["lookUp"] > 0.5


@pytest.mark.parametrize(
    ("field", "shape"), [("Blink", "blink"), ("Mouth", "aa"), ("LookAt", "lookUp")]
)
@pytest.mark.parametrize(
    ("kind", "binaries", "smile", "left"),
    [
        ("blend", "", 0.3, 0.7),
        ("block", "", 0.3, 0.0),
        ("block", "", 0.05, 1.0),
        ("blend", "happy", 0.3, 1.0),
        ("blend", "happy", 0.6, 0.0),
        ("blend", "other", 0.3, 0.0),
    ],
)
def test_overrides(load, field, shape, kind, binaries, smile, left):
    happy = {"morphTargetBinds": [{"node": 1, "index": 1, "weight": 1}], f"override{field}": kind}
    preset = {shape: BIND | {"isBinary": binaries == "other"}}
    preset["happy"] = happy | {"isBinary": binaries == "happy"}
    character = load(vrm(lookAt={"type": "expression"}, expressions={"preset": preset}), ".vrm")
    assert weights(character, (0, 40), smile=smile, blink=1, mouth=1)[shape] == pytest.approx(left)


@pytest.mark.parametrize(("kind", "kept"), [("firstPersonOnly", False), ("thirdPersonOnly", True)])
@pytest.mark.parametrize("version", [0, 1])
def test_a_mesh_for_the_first_person_only_is_left_out(load, version, kind, kept):
    figure = vrm(version)
    bare = len(load(figure, ".vrm").load_skin().parts[0].bones)
    node = figure.hang("visor", "head", figure.world["head"], mesh=figure.box())
    old = {"mesh": 1, "firstPersonFlag": kind[0].upper() + kind[1:]}
    (own,) = figure.json["extensions"].values()
    own["firstPerson"] = {"meshAnnotations": [{"node": node, "type": kind} if version else old]}
    assert (len(load(figure, ".vrm").load_skin().parts[0].bones) > bare) == kept


@pytest.mark.parametrize(
    "names",
    [
        "Face.M_F00_000_00_Fcl_MTH_A Fcl_MTH_O Fcl_EYE_Close_L Fcl_MTH_Fun Fcl_BRW_Sorrow",
        "あ お まばたき 口角上げ 困る",
        "あ お ｳｨﾝｸ２ にやり 困る",
        "AA_VI_10_aa b1.AA_VI_13_O AK_09_EyeBlinkLeft AK_44_MouthSmileLeft AK_03_BrowInnerUp",
    ],
)
def test_shapes_are_found_under_vroids_mikumikudances_and_rocketboxs_names(load, names):
    figure = Mannequin()
    figure.morphs(**{name: (0.01 * (1 + n), 0, 0) for n, name in enumerate(names.split())})
    morphs = load(figure).load_skin().parts[0].morphs
    found = [morphs[shape][:, 0].max() for shape in ("aa", "oh", "blink", "smile", "browsInnerUp")]
    assert found[:3] == pytest.approx([0.01, 0.02, 0.03]) and found[3] > 0.025 < 0.049 < found[4]
