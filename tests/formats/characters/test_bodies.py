"""However a figure was exported, the same body comes back."""

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

import shosa
from formats.characters.mannequin import (
    BOX,
    BOXES,
    CORNERS,
    NORMALS,
    OWNERS,
    POINTS,
    TRIANGLES,
    Mannequin,
    matrix,
    skinned,
)
from shosa.formats.characters import describe_character, files_of, load_character
from shosa.motion.skeleton import BONE, BONES, PARENTS, REFERENCE

A_POSE = {"leftUpperArm": (0, 0, -50), "rightUpperArm": (0, 0, 50)}
A_POSE |= {"leftLowerArm": (0, -35, 0), "rightLowerArm": (0, 35, 0)}
A_POSE |= {"leftUpperLeg": (0, 0, 8), "leftFoot": (0, 0, -8), "leftIndexProximal": (0, 0, -30)}
STRIDING = {"hips": (10, 20, 0), "head": (0, 30, 10), "leftUpperLeg": (-40, 0, 0), **A_POSE}
MIXAMO = {"UpperLeg": "UpLeg", "LowerLeg": "Leg", "UpperArm": "Arm", "LowerArm": "ForeArm"}
MIXAMO |= {"Toes": "ToeBase", "upperChest": "spine2", "chest": "spine1"}
UNREAL = {"UpperLeg": "thigh", "LowerLeg": "calf", "Toes": "ball", "Shoulder": "clavicle"}
UNREAL |= {"hips": "pelvis", "upperChest": "spine_03", "chest": "spine_02", "spine": "spine_01"}
FINGERS = ("Thumb", "Index", "Middle", "Ring", "Little")


def mixamo(bone):
    for ours, theirs in MIXAMO.items():
        bone = bone.replace(ours, theirs)
    return f"mixamorig:{bone[0].upper()}{bone[1:]}"


def unreal(bone):
    stem = bone.removeprefix("left").removeprefix("right")
    return UNREAL.get(stem, stem.lower()) + (f"_{bone[0]}" if stem != bone else "")


def assert_is_the_mannequin(character, tolerance=1e-4):
    assert character.skeleton.rest == pytest.approx(REFERENCE.rest, abs=tolerance)
    assert skinned(character) == pytest.approx(POINTS, abs=tolerance)
    assert character.load_skin().parts[0].bones[:, 0].tolist() == OWNERS.tolist()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"armature": matrix((90, 0, 0), scale=0.01), "rolled": True, "rename": mixamo},
        {"armature": matrix(scale=100)},
        {"space": matrix((-90, 0, 0), scale=100), "bound": A_POSE, "rename": unreal},
        {"space": matrix((90, 0, 0))},
        {"space": matrix(scale=1 / 0.0254)},
        {"space": matrix(scale=0.01)},
        {"space": matrix((0, 180, 0), (5, -1, 2))},
        {"space": matrix((0, 65, 0))},
        {"bound": A_POSE, "rolled": True},
        {"saved": STRIDING, "rolled": True},
        {"saved": dict.fromkeys(("leftFoot", "rightFoot"), (130, 0, 0))},
        {"bound": {"leftUpperArm": (0, 0, -88), "rightUpperArm": (0, 0, 88)}},
    ],
    ids=lambda options: "+".join(options),
)
def test_any_unit_axes_and_pose_give_the_t_pose_in_metres(load, options):
    assert_is_the_mannequin(load(Mannequin(**options)))


def test_side_files_and_data_uris_give_the_same_character(tmp_path, load):
    assert_is_the_mannequin(load(Mannequin(), ".gltf"))
    path = Mannequin().save(tmp_path / "a.gltf", side_file="体 100%.bin")
    assert_is_the_mannequin(load_character(path))
    assert files_of(path) == [path, tmp_path / "体 100%.bin"]


@pytest.mark.parametrize(("version", "turn"), [(0, 180), (1, 0)])
def test_a_vrm_faces_forward_whatever_its_joints_names_and_axes(load, version, turn):
    figure = Mannequin(space=matrix((0, turn, 0)), rolled=bool(version), rename=lambda bone: "骨")
    figure.as_vrm(version)
    assert_is_the_mannequin(load(figure, ".vrm"))


def test_a_size_with_no_real_unit_becomes_a_persons(load):
    character = load(Mannequin(space=matrix(scale=3.3)))
    assert np.ptp(skinned(character)[:, 1]) == pytest.approx(1.65)


def test_interleaved_padded_and_sparse_data_are_decoded(load):
    figure = Mannequin()
    rows = np.hstack([POINTS, NORMALS, np.full((len(POINTS), 2), np.nan)]).astype(np.float32)
    rows[5, :3] = 9
    view = figure.view(rows.tobytes(), byteStride=32)
    sparse = {
        "count": 1,
        "indices": {"bufferView": figure.view(bytes([5])), "componentType": 5121},
        "values": {"bufferView": figure.view(POINTS[5].astype(np.float32).tobytes())},
    }
    figure.attributes["POSITION"] = figure.accessor(POINTS, bufferView=view, sparse=sparse)
    figure.attributes["NORMAL"] = figure.accessor(NORMALS, bufferView=view, byteOffset=12)
    assert_is_the_mannequin(character := load(figure))
    assert character.load_skin().parts[0].mesh.normals == pytest.approx(NORMALS, abs=1e-6)


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
def test_weights_may_be_normalised_integers(load, kind):
    figure = Mannequin()
    figure.slots[:, 1] = BONE["neck"]
    weights = np.tile((0.8, 0.2, 0, 0), (len(POINTS), 1)) * np.iinfo(kind).max
    figure.attributes["JOINTS_0"] = figure.accessor(figure.slots.astype(kind))
    figure.attributes["WEIGHTS_0"] = figure.accessor(weights.round().astype(kind), normalized=True)
    assert load(figure).load_skin().parts[0].weights[7] == pytest.approx((0.8, 0.2, 0, 0))


def test_of_more_than_four_weights_the_heaviest_are_kept(load):
    figure = Mannequin()
    for n, weights in enumerate([(0.02, 0.3, 0.03, 0.05), (0.4, 0.1, 0, 0.1)]):
        joints = np.tile(np.arange(4, dtype=np.uint8) + 4 * n, (len(POINTS), 1))
        figure.attributes[f"JOINTS_{n}"] = figure.accessor(joints)
        figure.attributes[f"WEIGHTS_{n}"] = figure.accessor(np.tile(weights, (len(POINTS), 1)))
    (part,) = load(figure).load_skin().parts
    assert part.bones[0].tolist() == [4, 1, 5, 7]
    assert part.weights[0] == pytest.approx(np.array([4, 3, 1, 1]) / 9)


def test_quantised_positions_are_scaled_by_the_bind_matrices(load):
    figure = Mannequin(saved=STRIDING)
    figure.json["extensionsRequired"] = ["KHR_mesh_quantization"]
    figure.attributes["POSITION"] = figure.accessor(((POINTS + 1) * 2e4).round().astype(np.uint16))
    figure.bind(figure.inverse_binds @ matrix(shift=(-1, -1, -1), scale=1 / 2e4))
    assert_is_the_mannequin(load(figure))


def test_a_mesh_with_no_indices_and_no_normals_gets_flat_ones(load):
    figure, corners = Mannequin(), TRIANGLES.ravel()
    del figure.primitive["indices"], figure.attributes["NORMAL"]
    for name, values in (
        ("POSITION", POINTS),
        ("JOINTS_0", figure.slots),
        ("WEIGHTS_0", figure.weights),
    ):
        figure.attributes[name] = figure.accessor(values[corners])
    mesh = load(figure).load_skin().parts[0].mesh
    assert np.vecdot(mesh.normals, NORMALS[corners]) == pytest.approx(1 / np.sqrt(3))


@pytest.mark.parametrize(("mode", "corners"), [(5, (0, 1, 2, 3)), (6, (0, 1, 3, 2))])
def test_strips_and_fans_keep_their_winding(load, mode, corners):
    figure = Mannequin()
    figure.primitive |= {"mode": mode, "indices": figure.indices(corners)}
    mesh = load(figure).load_skin().parts[0].mesh
    a, b, c = mesh.positions[mesh.triangles.T]
    assert np.cross(b - a, c - a) == pytest.approx(np.tile((-0.4 * 0.24, 0, 0), (2, 1)), abs=1e-6)


def test_a_second_skin_and_a_rigid_part_are_kept_and_scenery_is_not(tmp_path):
    figure = Mannequin(armature=matrix((90, 0, 0), scale=0.01), rolled=True, saved=STRIDING)
    hand = figure.world["leftHand"] @ np.linalg.inv(
        Mannequin(armature=figure.world[None], rolled=True).world["leftHand"]
    )
    figure.hang(
        "ring", "leftHand", hand @ matrix(shift=(0.7, 1.35, 0), scale=0.2), mesh=figure.box()
    )
    figure.hang("plinth", None, matrix(), mesh=figure.box(1))
    hat = figure.box()
    figure.json["meshes"][hat]["primitives"][0]["attributes"] |= {
        "JOINTS_0": figure.accessor(np.zeros((8, 4), np.uint8)),
        "WEIGHTS_0": figure.accessor(figure.weights[:8]),
    }
    skin = figure.add("skins", joints=[figure.node["head"]])
    figure.bind(figure.inverse_binds[[BONE["head"]]] @ matrix(shift=(0, 1.69, 0)), skin)
    figure.hang("hat", None, matrix(shift=(7, 7, 7)), mesh=hat, skin=skin)
    character = load_character(path := figure.save(tmp_path / "a.glb"))
    ring, hat = (0.7, 1.35, 0) + CORNERS * 0.01, (0, 1.69, 0) + CORNERS * 0.05
    assert skinned(character) == pytest.approx(np.vstack([POINTS, ring, hat]), abs=1e-4)
    bones = character.load_skin().parts[0].bones
    assert bones[-16:, 0].tolist() == [BONE["leftHand"]] * 8 + [BONE["head"]] * 8
    assert ("Left out", "plinth") in describe_character(path)


def test_a_mirrored_part_still_faces_outward(load):
    figure = Mannequin()
    node = figure.hang("hat", "head", matrix(shift=(0, 1.7, 0)), mesh=figure.box())
    figure.json["nodes"][node]["scale"] = [-1, 1, 1]
    mesh = load(figure).load_skin().parts[0].mesh
    a, b, c = mesh.positions[mesh.triangles[-len(BOX) :].T]
    assert (np.vecdot(np.cross(b - a, c - a), a - (0, 1.7, 0)) > 0).all()
    assert (np.vecdot(mesh.normals[-8:], mesh.positions[-8:] - (0, 1.7, 0)) > 0).all()


@pytest.mark.parametrize(("count", "kept"), [(1, 1), (3, 0)])
def test_one_weapon_is_held_and_a_whole_armoury_is_not(load, count, kept):
    figure = Mannequin()
    figure.hang("slot", "rightHand", grip := matrix(shift=(-0.7, 1.28, 0)))
    for n in range(count):
        figure.hang(f"sword {n}", "slot", grip, mesh=figure.box((0.02, 0.02, 0.4 + n / 10)))
    assert len(skinned(load(figure))) == len(POINTS) + 8 * kept


def test_a_puppet_of_rigid_meshes_needs_no_skin(load):
    figure = Mannequin(without=(*FINGERS, "Toes", "Eye", "jaw"))
    del figure.json["skins"]
    figure.json["nodes"][1] = {}
    for bone, node in figure.node.items():
        figure.json["nodes"][node] |= {"mesh": figure.box(0.07)} if bone else {}
    character = load(figure)
    ends = [BONE[bone] for bone in ("head", "leftHand", "rightFoot")]
    assert character.skeleton.rest[ends] == pytest.approx(REFERENCE.rest[ends], abs=1e-5)


def test_helper_joints_move_with_the_bone_that_they_lie_along(load):
    figure = Mannequin()
    figure.helper("twist_a", "leftLowerArm", (0.5, 1.3, 0), takes="leftLowerArm")
    figure.helper("twist_b", "rightUpperArm", (-0.5, 1.3, 0), takes="rightLowerArm")
    figure.helper("target", None, (0.085, 0.07, 0), takes="leftFoot")
    figure.helper("wobble", "head", (0, 1.6, 0), takes="head")
    assert_is_the_mannequin(load(figure))


def test_a_node_between_bones_is_passed_through(load):
    figure = Mannequin()
    figure.json["nodes"][figure.node["leftUpperLeg"]]["children"] = []
    figure.hang("between", "leftUpperLeg", matrix((20, 30, 40), (0.085, 0.6, 0), 7))
    knee = figure.json["nodes"][figure.node["leftLowerLeg"]]
    local = np.linalg.solve(figure.world["between"], figure.world["leftLowerLeg"])
    knee["matrix"] = local.T.ravel().tolist()
    figure.json["nodes"][figure.node["between"]]["children"] = [figure.node["leftLowerLeg"]]
    assert_is_the_mannequin(load(figure))


def test_a_missing_bone_sits_on_its_parent_and_the_chest_takes_its_turn(load):
    lacking = (*FINGERS, "Toes", "Eye", "jaw", "neck", "Shoulder", "upperChest")
    character = load(Mannequin(without=lacking))
    rest = character.skeleton.rest
    for bone, name in enumerate(BONES):
        is_lacking = any(word in name for word in lacking)
        assert rest[bone] == pytest.approx(
            rest[PARENTS[bone]] if is_lacking else REFERENCE.rest[bone], abs=1e-5
        )
    assert KDTree(POINTS).query(skinned(character))[0].max() < 1e-5
    assert character.load_skin().parts[0].bones[8, 0] == BONE["upperChest"]


def test_the_girth_and_the_sole_are_those_of_the_boxes(load):
    character = load(Mannequin(bound=A_POSE, space=matrix(scale=100)))
    (_, hips), (_, chest), (middle, head) = (BOXES[bone] for bone in ("hips", "chest", "head"))
    assert character.girth[:5] == pytest.approx((*chest[::2], *hips[::2], head[0]), abs=0.012)
    assert character.girth.head_centre == pytest.approx(
        middle - REFERENCE.rest[BONE["head"]], abs=1e-4
    )
    assert character.skeleton.sole == pytest.approx((0.05, 0.13), abs=1e-4)


def test_hands_keep_out_of_a_head_that_is_wider_than_the_shoulders(tmp_path):
    figure, middle, half = Mannequin(), np.array([0, 1.64, 0]), np.array([0.36, 0.2, 0.3])
    figure.points[BONE["head"] == OWNERS] = middle + CORNERS * half
    figure.attributes["POSITION"] = figure.accessor(figure.points)
    stage = shosa.Stage()
    agent = stage.add_agent("block", character=figure.save(tmp_path / "block.glb"))
    agent.play("cheer")
    hands = [BONE["leftHand"], BONE["leftMiddleProximal"]]
    for _ in range(40):
        stage.step(0.05)
        pose, head = stage.bodies()[0][1], BONE["head"]
        back = Rotation.from_quat(pose.orientations[head]).inv()
        places = back.apply(pose.positions[hands] - pose.positions[head]) + REFERENCE.rest[head]
        assert (np.abs(places - middle) - half).max(axis=1).min() > -0.02


def test_a_mapping_file_overrides_bones_and_scale(tmp_path):
    path = Mannequin().save(tmp_path / "a.glb")
    assert load_character(path) is load_character(path)
    mapping = tmp_path / "a.mapping.toml"
    mapping.write_text('format = 1\nscale = 0.5\nup = "y"\n[bones]\nleftToes = ""\n')
    rest = load_character(path).skeleton.rest
    assert rest[BONE["leftToes"]] == pytest.approx(REFERENCE.rest[BONE["leftFoot"]] / 2, abs=1e-5)
    assert files_of(path) == [path, mapping]


def test_a_changed_side_file_is_read_again(tmp_path):
    before = load_character(path := Mannequin().save(tmp_path / "a.gltf", side_file="a.bin"))
    (tmp_path / "a.bin").write_bytes((tmp_path / "a.bin").read_bytes() + bytes(4))
    assert load_character(path) is not before


def test_a_spare_armature_that_comes_first_is_passed_over(load):
    figure = Mannequin(rename=lambda bone: f"skin_{bone}")
    first = len(figure.json["nodes"])
    for bone, offset in enumerate(REFERENCE.offsets):
        children = (first + np.flatnonzero(np.equal(PARENTS, bone))).tolist()
        figure.add("nodes", name=BONES[bone], translation=offset.tolist(), children=children)
    figure.add("skins", joints=list(range(first, first + len(BONES))))
    figure.json["scenes"][0]["nodes"].insert(0, first)
    assert skinned(load(figure)) == pytest.approx(POINTS, abs=1e-4)


def test_flesh_that_hangs_from_a_control_moves_with_the_bone_under_that_control(load):
    figure = Mannequin()
    figure.hang("torso", None, matrix(shift=(0, 1, 0)))
    figure.hang("ORG-head", "torso", figure.world["head"])
    figure.helper("cheek", "ORG-head", (0.05, 1.5, 0.08), takes="head")
    (part,) = load(figure).load_skin().parts
    assert set(part.bones[part.mesh.positions[:, 1] > 1.6, 0]) == {BONES.index("head")}
