"""Draws offscreen, and looks at the pixels."""

import math
import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from shosa.anim.springs import Springs
from shosa.errors import BadValueError, GraphicsError
from shosa.figures.characters import CHARACTERS
from shosa.hands.things import things_among
from shosa.motion.kinematics import FACE, FACE_WEIGHTS, Pose
from shosa.motion.skeleton import BONE_COUNT, BONES, PARENTS
from shosa.scenes.files import load_scene
from shosa.view import QUALITIES, Footprint, Ghost, Goal, Ring, Trail, View
from shosa.view.background import Background
from shosa.view.quality import choose_quality

SIZE = (400, 300)
GREEN = (0.0, 1.0, 0.0, 1.0)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about X and Mesa")


def body(name="hana", x=0.0, z=0.0, face=None, **turns):
    """A T-pose, with the named bones turned by rotation vectors."""
    skeleton = CHARACTERS[name].skeleton
    positions, world = np.tile(skeleton.rest[0] + (x, 0, z), (BONE_COUNT, 1)), []
    for bone, parent in enumerate(PARENTS):
        above = world[parent] if parent >= 0 else Rotation.identity()
        world.append(above * Rotation.from_rotvec(turns.get(BONES[bone], (0, 0, 0))))
        if parent >= 0:
            positions[bone] = positions[parent] + above.apply(skeleton.offsets[bone])
    controls = np.array([(face or {}).get(control, 0.0) for control in FACE_WEIGHTS])
    return CHARACTERS[name], Pose(positions, Rotation.concatenate(world).as_quat(), controls)


@pytest.fixture(scope="module")
def opened():
    with View(SIZE, offscreen=True) as view:
        yield view


@pytest.fixture
def view(opened):
    opened.quality = "low"
    opened.show_studio()
    return opened


def picture(view, bodies=(), marks=()):
    view.draw(bodies, marks)
    return np.asarray(view.screenshot(), int)


def at(view, pixels, point):
    x, y = view.camera.project(point).astype(int)
    return pixels[y, x]


def is_pink(colour):
    return colour[0] > colour[1] + 35 and colour[1] > 100


def is_blue(colour):
    return colour[2] > colour[0] + 30


def is_green(colour):
    return colour[1] > max(colour[0], colour[2]) + 100


def cloth(view, pixels, point):
    """The colour at a point, whatever small pattern is there."""
    x, y = view.camera.project(point).astype(int)
    return np.median(pixels[y - 3 : y + 4, x - 3 : x + 4], axis=(0, 1))


@pytest.mark.parametrize("quality", QUALITIES)
def test_each_body_is_drawn_in_its_own_clothes_at_its_own_place(view, quality):
    view.quality = quality
    view.camera.look(distance=6)
    pixels = picture(view, [body("hana", -1.6), body("ren", 0), body("hana", 1.6)])
    colours = [cloth(view, pixels, (x + 0.06, 1.18, 0.1)) for x in (-1.6, 0, 1.6)]
    assert [is_pink(colour) for colour in colours] == [True, False, True]
    assert is_blue(colours[1])


def test_a_body_that_has_left_leaves_nothing_behind(view):
    empty = picture(view)
    picture(view, [body("hana"), body("ren", 1)], [Ring((0, 0))])
    assert np.array_equal(picture(view), empty)


def test_the_skin_follows_its_bones(view):
    level, raised = (0.5, 1.39, 0), (0.175, 1.75, 0)
    pixels = picture(view, [body("ren")])
    assert is_blue(at(view, pixels, level)) and not is_blue(at(view, pixels, raised))
    pixels = picture(view, [body("ren", leftUpperArm=(0, 0, math.pi / 2))])
    assert is_blue(at(view, pixels, raised)) and not is_blue(at(view, pixels, level))


@pytest.mark.parametrize("twist", [0, math.pi / 2, -math.pi / 2])
def test_a_sleeve_hangs_down_however_the_arm_is_twisted(view, twist):
    hana, pose = body(leftUpperArm=(twist, 0, 0))
    pixels = picture(view, [(hana, Springs(hana.load_skin().springs, 0.0, pose).pose())])
    assert is_pink(cloth(view, pixels, (0.55, 1.18, 0)))
    assert not is_pink(cloth(view, pixels, (0.55, 1.42, 0)))


@pytest.mark.parametrize("control", FACE)
def test_each_control_changes_the_face_and_nothing_else(view, control):
    view.camera.look((0, 1.5, 0), pitch=0, distance=0.9)
    usual = {"mouth": 0.5} if control == "spread" else {}
    change = picture(view, [body(face=usual | {control: 1.0})]) - picture(view, [body(face=usual)])
    rows, columns = np.nonzero(np.abs(change).max(axis=-1) > 40)
    (left, top), (right, bottom) = view.camera.project([(-0.08, 1.58, 0.08), (0.08, 1.41, 0.08)])
    assert len(rows) > 50
    assert left < columns.min() < columns.max() < right and top < rows.min() < rows.max() < bottom


def test_the_irises_go_the_way_that_the_eye_bones_turn(view):
    view.camera.look((0, 1.51, 0), pitch=0, distance=0.7)
    (left, top), (right, bottom) = view.camera.project([(0.02, 1.513, 0.09), (0.058, 1.507, 0.09)])

    def iris_column(turn):
        eyes = {"leftEye": (0, turn, 0), "rightEye": (0, turn, 0)}
        eye = picture(view, [body(**eyes)])[int(top) : int(bottom), int(left) : int(right)]
        return np.nonzero(eye[..., 1] < 110)[1].mean()

    assert iris_column(-0.3) + 1 < iris_column(0) < iris_column(0.3) - 1


def test_a_body_casts_its_shadow_away_from_the_light(view):
    view.camera.look((0, 0, 0), pitch=1.45, distance=9)
    x, y, z = view.scene.light.toward
    away = np.array([-x / y, 0, -z / y])
    darkening = picture(view) - picture(view, [body()])
    assert at(view, darkening, away).min() > 20
    assert not at(view, darkening, -away).any()


@pytest.mark.parametrize("quality", ["low", "high"])
def test_a_shadow_is_one_shape_with_the_clothes_in_it(view, quality):
    view.quality = quality
    view.camera.look((0.5, 0, -0.5), pitch=1.45, distance=6)
    character, pose = body()
    clothed = character, Springs(character.load_skin().springs, 0.0, pose).pose()
    sun, darkening = np.array(view.scene.light.toward), picture(view) - picture(view, [clothed])

    def shade(*point):
        return at(view, darkening, point - sun * point[1] / sun[1]).min()

    assert min(shade(0, height, 0) for height in np.arange(0.6, 1.6, 0.03)) > 20
    assert shade(0.4, 1.12, 0) > 20  # the sleeve, which no bone is near
    assert shade(0.6, 0.4, 0) == 0


def test_the_floor_is_shaded_round_a_knee_that_is_on_it(view):
    character, pose = body(leftLowerLeg=(math.pi / 2, 0, 0), rightLowerLeg=(math.pi / 2, 0, 0))
    knee = pose.positions[BONES.index("rightLowerLeg")]
    beside = (knee[0] - 0.12, 0.0, knee[2] + 0.05)  # on the sun's side
    view.camera.look(beside, yaw=-0.8, pitch=0.4, distance=1.5)

    def shade(height):
        lowered = pose._replace(positions=pose.positions + np.array([0, height - knee[1], 0]))
        return at(view, picture(view) - picture(view, [(character, lowered)]), beside).min()

    assert shade(0.06) > shade(0.3) + 20


def test_a_wall_takes_the_shadow_of_a_body_that_has_come_near(view):
    view.show_scene(room := load_scene("room"))
    wall, sun = np.array([3.64, 0.6, -0.6]), np.array(room.light.toward)
    x, _, z = wall + sun * 0.6
    view.camera.look(wall, yaw=-0.4, pitch=0.0, distance=2.0)
    darkening = picture(view, [body(x=-2.0)]) - picture(view, [body(x=x, z=z)])
    assert at(view, darkening, wall).min() > 15


def test_marks_lie_where_they_are_put(view):
    view.camera.look((0, 0, 0), pitch=1.4, distance=5)
    marks = [
        Ring((-1, 0), 0.4, GREEN),
        Goal((0.8, 0), math.pi / 2, 0.2, GREEN),
        Trail([(-1, 1), (0, 1), (0, 0.5)], 0.06, GREEN),
        Footprint((0, -1), 0.0, colour=GREEN),
    ]
    pixels = picture(view, [], marks)
    painted = [(-1.386, 0), (0.8, 0), (1.15, 0), (-0.5, 1), (0, 0.7), (0, -0.96)]
    bare = [(-1, 0), (0.45, 0), (0.5, 1), (0.12, -1)]
    assert all(is_green(at(view, pixels, (x, 0, z))) for x, z in painted)
    assert not any(is_green(at(view, pixels, (x, 0, z))) for x, z in bare)


def test_a_body_hides_the_marks_behind_it(view):
    trail = [Trail([(-1, -1), (1, -1)], 0.5, GREEN)]
    assert is_green(at(view, picture(view, [], trail), (0.1, 0, -1)))
    assert not is_green(at(view, picture(view, [body()], trail), (0.1, 0, -1)))


@pytest.mark.parametrize("yaw", range(0, 360, 45))
def test_no_wall_comes_between_the_camera_and_the_room(view, yaw):
    view.show_scene(load_scene("room"))
    view.camera.look((0, 1.2, 0), yaw=math.radians(yaw), pitch=0.15, distance=7)
    pixels = picture(view, [body("ren", hips=(0, math.radians(yaw), 0))])
    assert is_blue(cloth(view, pixels, (0, 1.2, 0)))
    assert view.pick_body(view.camera.project((0, 1.2, 0))) == 0


def test_picking_finds_the_table_top_and_the_floor_behind_it(view):
    room = load_scene("room")
    view.show_scene(room)
    table = next(prop for prop in room.props if prop.kind == "table")
    spot = np.add(table.place, (0.2, table.size[1], 0.45))
    pixel, eye = view.camera.project(spot), view.camera.eye
    assert view.pick_surface(pixel) == pytest.approx(spot)
    assert view.pick_floor(pixel) == pytest.approx(
        (eye + (spot - eye) * eye[1] / (eye[1] - spot[1]))[::2]
    )


def test_the_sky_cannot_be_picked(view):
    view.draw([body()])
    assert view.pick_floor((5, 5)) is view.pick_surface((5, 5)) is view.pick_body((5, 5)) is None


def test_picking_takes_the_nearer_body_and_none_behind_the_screen(view):
    view.draw([body("hana", z=-1), body("ren", z=1)])
    assert view.pick_body(view.camera.project((0, 1, 0))) == 1
    view.show_scene(load_scene("room"))
    view.draw([body(x=2.6, z=-3.4)])
    assert view.pick_body(view.camera.project((2.6, 0.8, -3.4))) is None


def test_views_can_be_opened_one_after_another(view):
    expected = picture(view, [body()])
    for _ in range(2):
        with View(SIZE, offscreen=True, quality="low") as other:
            assert np.array_equal(picture(other, [body()]), expected)


def test_the_automatic_quality_is_low_only_in_software():
    assert choose_quality("auto", "llvmpipe (LLVM 15.0.6, 256 bits)") == "low"
    assert choose_quality("auto", "Apple M2") == "high"


def test_a_bad_quality_or_size_is_refused(view):
    with pytest.raises(BadValueError, match="auto, low, medium, high"):
        view.quality = "ultra"
    assert view.quality == "low"
    with pytest.raises(BadValueError, match="1 to 8192"):
        View((0, 100), offscreen=True)


@linux_only
def test_a_window_with_no_display_says_so(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(GraphicsError, match="DISPLAY is not set"):
        View()


@linux_only
def test_an_old_opengl_gives_the_packages_to_install(view):
    if "llvmpipe" not in view.renderer:
        pytest.skip("only Mesa can pretend to be old")
    done = subprocess.run(
        [sys.executable, "-c", "from shosa.view import View; View(offscreen=True)"],
        env={**os.environ, "MESA_GL_VERSION_OVERRIDE": "2.1"},
        capture_output=True,
        text=True,
    )
    assert "GraphicsError" in done.stderr and "libgl1-mesa-dri" in done.stderr


def test_each_ghost_has_its_own_colour_and_shows_what_is_behind_it(view):
    empty = picture(view)
    tints = {-0.8: (1, 0, 0, 0.5), 0.0: (0, 1, 0, 0.5), 0.8: (0, 0, 1, 0.5)}
    names = ("hana", "ren", "hana")
    view.draw([], ghosts=[Ghost(*body(n, x), tints[x]) for n, x in zip(names, tints, strict=True)])
    pixels = np.asarray(view.screenshot(), int)
    for channel, x in enumerate(tints):
        seen, behind = at(view, pixels, (x, 1.1, 0.1)), at(view, empty, (x, 1.1, 0.1))
        assert seen.argmax() == channel
        assert seen[channel - 1] == pytest.approx(behind[channel - 1] / 2, abs=25)
    assert (picture(view) == empty).all()


@pytest.mark.parametrize("quality", ["low", "medium"])
def test_a_body_shades_another_that_is_behind_it_from_the_sun(view, quality):
    view.quality = quality
    character, pose = body("ren")
    between = pose._replace(positions=pose.positions + np.array(view.scene.light.toward) * 1.2)
    alone, shaded = picture(view, [body()]), picture(view, [body(), (character, between)])
    assert (cloth(view, alone - shaded, (-0.08, 1.2, 0.1))).sum() > 40


def test_a_thing_in_the_air_casts_a_shadow_on_the_floor(view):
    view.show_scene(workshop := load_scene("workshop"))
    name, thing = next(iter(things_among(workshop.named_props).items()))
    sun, spot = np.array(workshop.light.toward), np.array([0.0, 0.0, 1.5])
    view.camera.look(spot, pitch=1.4, distance=4)
    before = picture(view, [body(x=1.5)])
    view.draw([body(x=1.5)], things={name: thing.home._replace(place=spot + sun / sun[1])})
    x, y = view.camera.project(spot).astype(int)
    assert (before - view.screenshot())[y - 20 : y + 20, x - 20 : x + 20].max() > 15


def test_low_quality_smooths_edges_nearer_to_a_finer_picture_than_one_sample_could(view):
    """One sample in each pixel is the middle one of the finer picture's nine."""
    with View((3 * SIZE[0], 3 * SIZE[1]), offscreen=True, quality="low") as large:
        for each in (view, large):
            each.show_scene(load_scene("room"))
        fine = picture(large, [body()]).reshape(SIZE[1], 3, SIZE[0], 3, 3)
    truth, stepped = fine.mean(axis=(1, 3)), fine[:, 1, :, 1]
    steps = np.abs(stepped - truth).max(axis=-1) > 40
    assert (
        np.abs(picture(view, [body()]) - truth)[steps].mean()
        < 0.7 * np.abs(stepped - truth)[steps].mean()
    )


def test_a_transparent_background_has_soft_edges():
    with View(SIZE, offscreen=True, quality="low", background=Background()) as clear:
        opacity = picture(clear, [body(hips=(0, 0, 0.2))])[..., 3]
    assert len(np.unique(opacity)) > 50 and opacity[0, 0] == 0 and opacity[150, 200] == 255
