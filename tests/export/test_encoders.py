"""Made-up pictures go in, and ffmpeg says what came out."""

import tracemalloc

import numpy as np
import pytest
from PIL import Image

from export.programs import decode, need_video, probe
from shosa.export.frames import frame_times
from shosa.export.gif import Palette, write_gif

BARS = np.array([(200, 30, 40), (30, 180, 60), (40, 60, 210), (250, 250, 250), (8, 8, 8)], np.uint8)


def scene(frame):
    """A red square crosses a soft gradient."""
    down, across = np.indices((90, 160))
    pixels = np.dstack([60 + across, 80 + down, 200 - down]).astype(np.uint8)
    pixels[30:50, frame : frame + 20] = BARS[0]
    return Image.fromarray(pixels)


def gif(path, pictures, fps=20):
    with path.open("wb") as file:
        write_gif(file, pictures, Palette([scene(0), scene(100)]), fps)
    return path


@pytest.mark.parametrize(
    ("duration", "expected"),
    [(0, [0]), (0.3, [0, 0.1, 0.2, 0.3]), (0.1 + 0.2, [0, 0.1, 0.2, 0.3]), (0.13, [0, 0.1, 0.13])],
)
def test_frames_are_evenly_spaced_and_end_on_the_last_instant(duration, expected):
    times = frame_times(duration, 10)
    assert times == pytest.approx(expected)
    assert times[-1] == duration


def test_video_is_h264_in_its_true_colours_at_any_rate(tmp_path):
    need_video()
    from shosa.export.video import write_video

    bars = Image.fromarray(np.tile(BARS.repeat(32, axis=0), (64, 1, 1)))
    write_video(path := tmp_path / "bars.mp4", "mp4", [bars] * 5, bars.size, 29.97)
    stream = probe(path)
    assert (stream["codec_name"], stream["pix_fmt"]) == ("h264", "yuv420p")
    assert (stream["color_space"], stream["color_range"]) == ("bt709", "tv")
    assert (stream["r_frame_rate"], stream["nb_read_frames"]) == ("2997/100", "5")
    assert np.abs(decode(path)[:, 32, 16::32] - BARS).max() <= 3


def test_a_gif_shows_each_picture_and_what_is_still_never_changes(tmp_path):
    pictures = [scene(frame) for frame in (0, 0, *range(10, 140, 10))]
    frames = decode(gif(tmp_path / "a.gif", pictures))
    errors = np.abs(frames - np.array(pictures))
    assert errors.max() < 16
    assert errors.mean() < 2.5
    assert (frames[:, 50:] == frames[0, 50:]).all()


def test_a_slow_fade_is_followed_and_not_lost_among_small_changes(tmp_path):
    fade = [Image.new("RGB", (16, 16), (60 + step, 100, 180)) for step in range(100)]
    assert np.abs(decode(gif(tmp_path / "a.gif", fade)) - np.array(fade)).max() < 16


def test_a_gif_loops_and_keeps_time_at_a_rate_that_does_not_divide_a_hundred(tmp_path):
    with Image.open(gif(tmp_path / "a.gif", map(scene, range(30)), fps=30)) as image:
        assert image.info["loop"] == 0
        delays = [image.seek(frame) or image.info["duration"] for frame in range(image.n_frames)]
    assert (len(delays), sum(delays)) == (30, 1000)


def test_a_long_gif_is_not_held_in_memory(tmp_path):
    palette, pictures = Palette([scene(0)]), (scene(frame % 140) for frame in range(400))
    with (tmp_path / "a.gif").open("wb") as file:
        tracemalloc.start()
        write_gif(file, pictures, palette, 20)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < 400 * 160 * 90 / 3
