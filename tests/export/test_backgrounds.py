import av
import numpy as np
import pytest
from PIL import Image

import shosa
from shosa.export.outputs import export
from shosa.export.request import Request
from shosa.export.video import write_video

SCRIPT = """<bml xmlns:shosa="urn:shosa:bml" id="b" characterId="hana">
<shosa:camera id="c" target="hana" yaw="90" distance="2" start="0.5" end="1"/></bml>"""


@pytest.fixture
def still(tmp_path):
    (script := tmp_path / "a.bml").write_text(SCRIPT)

    def draw(name="a.png", source=script, **options):
        options = {"at": 0, "size": (96, 96), "quality": "medium", "shot": "head"} | options
        export(Request(source, tmp_path / name, force=True, sound=False, **options))
        return Image.open(tmp_path / name).copy()

    return draw


def test_a_transparent_picture_laid_on_a_colour_is_the_picture_drawn_on_that_colour(still):
    clear, white = still(background="transparent"), np.asarray(still(background="white"), int)
    alpha = np.asarray(clear)[..., 3]
    assert alpha[0, 0] == 0 and alpha[48, 48] == 255 and ((alpha > 0) & (alpha < 255)).sum() > 50
    laid = Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear)
    assert np.abs(np.asarray(laid)[..., :3] - white).max() <= 4


def test_a_picture_fills_the_background_upright_behind_the_chosen_character(still, tmp_path):
    picture = Image.new("RGB", (300, 100), "black")  # its sides are cropped
    picture.paste("red", (90, 0, 150, 50))
    picture.paste("lime", (150, 0, 210, 50))
    picture.save(path := tmp_path / "behind.png")
    drawn = still(background=str(path), character="ren")
    assert (drawn.getpixel((1, 1)), drawn.getpixel((94, 1))) == ((255, 0, 0), (0, 255, 0))
    red, _, blue = drawn.getpixel((28, 90))
    assert blue > red + 30  # Ren's kimono, where Hana's is pink


def test_a_webm_keeps_alpha_and_sound_with_no_dark_fringe(tmp_path):
    picture = Image.new("RGBA", (64, 64))
    picture.paste((255, 40, 40, 255), (15, 15, 49, 49))
    path, sound = tmp_path / "a.webm", iter([np.zeros(48_000, np.float32)])
    write_video(path, "webm", [picture] * 3, picture.size, 10, sound, transparent=True)
    with av.open(path) as file:
        assert file.streams.audio[0].codec_context.name == "opus"
        decoder = av.CodecContext.create("libvpx-vp9", "r")  # the usual one skips alpha
        pixels = decoder.decode(next(file.demux(video=0)))[0].to_ndarray(format="rgba").astype(int)
    assert np.abs(pixels[..., 3] - np.asarray(picture)[..., 3]).max() < 24
    assert np.abs(pixels[15:49, 15:49, :3] - (255, 40, 40)).max() < 24


def test_a_recording_made_from_python_keeps_a_scripts_camera(tmp_path):
    with shosa.Stage(record=tmp_path / "a.shosa") as stage:
        stage.add_agent("hana")
        stage.step(1.5)
        stage.perform(SCRIPT)
        stage.step(2)
    recording, seen = shosa.open_recording(tmp_path / "a.shosa"), []
    for time in (0, 1.9, 2.25, 3.4):
        recording.seek(time)
        seen.append(recording.camera.distance)
    first = stage.scene.camera.distance
    assert seen == pytest.approx([first, first, (first + 2) / 2, 2], abs=0.02)
    assert recording.camera.yaw == pytest.approx(np.pi / 2, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.mp4", {"background": "Transparent"}, "write a .png or a .webm"),
        ("a.png", {"background": "gren"}, "such as green"),
        ("a.png", {"background": "#00ff0080"}, "opaque colour"),
        ("a.png", {"background": __file__}, "cannot be read as one of PNG"),
        ("a.png", {"shot": "haed"}, "did you mean 'head'"),
        (
            "a.png",
            {"source": shosa.paths.ASSETS / "recordings/demo.shosa", "character": "ren"},
            "for a script",
        ),
    ],
)
def test_a_bad_background_shot_or_character_is_explained(still, name, options, cause):
    with pytest.raises(shosa.ShosaError, match=cause):
        still(name, **options)
