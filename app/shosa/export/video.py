"""Encodes pictures and sound as MP4 or WebM.

This is the only module that needs the video extra.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image
from scipy.ndimage import uniform_filter

from shosa.export.soundtrack import RATE
from shosa.motion.jit import Array

BT709, SRGB_TRANSFER = 1, 13  # as numbered in H.273
BLEED = 7  # pixels across the square from which a transparent pixel takes its colour


class Codecs(NamedTuple):
    container_options: dict[str, str]
    video: str
    video_options: dict[str, str]
    audio: str


CODECS = {
    # The index goes first, so a browser can play it as it loads.
    "mp4": Codecs({"movflags": "+faststart"}, "libx264", {"crf": "18", "preset": "medium"}, "aac"),
    "webm": Codecs(
        {}, "libvpx-vp9", {"crf": "20", "b": "0", "cpu-used": "4", "row-mt": "1"}, "libopus"
    ),
}


def write_video(
    path: Path,
    kind: str,
    pictures: Iterable[Image.Image],
    size: tuple[int, int],
    fps: float,
    sound: Iterator[Array] | None = None,
    *,
    transparent: bool = False,
) -> None:
    """`kind` is "mp4" or "webm", and only the second can be transparent. Both sides must be even.

    `sound` gives a second of samples at a time.
    """
    rate, codecs = Fraction(fps).limit_denominator(1001), CODECS[kind]
    try:
        with av.open(str(path.absolute()), "w", kind, codecs.container_options) as container:
            stream = container.add_stream(codecs.video, rate, codecs.video_options)
            assert isinstance(stream, av.VideoStream)
            codec = stream.codec_context
            codec.width, codec.height = size
            codec.pix_fmt = pixel_format = "yuva420p" if transparent else "yuv420p"
            codec.colorspace = codec.color_primaries = BT709  # untagged, players would guess
            codec.color_trc, codec.color_range = SRGB_TRANSFER, ColorRange.MPEG
            track = container.add_stream(codecs.audio, RATE, layout="mono") if sound else None
            assert track is None or isinstance(track, av.AudioStream)
            heard = 0  # samples
            for index, picture in enumerate(pictures):
                while track and sound and heard < (index + 1) / rate * RATE:
                    if (samples := next(sound, None)) is None:
                        break
                    second = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
                    second.sample_rate, second.pts = RATE, heard
                    second.time_base = Fraction(1, RATE)
                    container.mux(track.encode(second))
                    heard += len(samples)
                frame = _bled(picture) if transparent else av.VideoFrame.from_image(picture)
                frame = frame.reformat(
                    format=pixel_format,
                    dst_colorspace=Colorspace.ITU709,
                    dst_color_range=ColorRange.MPEG,
                )
                frame.pts, frame.time_base = index, 1 / rate
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
            if track:
                container.mux(track.encode(None))
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from error


def _bled(picture: Image.Image) -> av.VideoFrame:
    """Spread the edge's colours outwards, so that compression does not mix black into them."""
    pixels = np.array(picture)
    near = uniform_filter(np.asarray(picture.convert("RGBa"), np.float32), (BLEED, BLEED, 1))
    beside = (pixels[..., 3] == 0) & (near[..., 3] > 0.5)
    pixels[beside, :3] = (255 * near[beside, :3] / near[beside, 3:]).clip(0, 255)
    return av.VideoFrame.from_ndarray(pixels, "rgba")
