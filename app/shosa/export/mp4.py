"""Encodes pictures as H.264 video, and sound as AAC.

This is the only module that needs the video extra.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image

from shosa.export.soundtrack import RATE
from shosa.motion.jit import Array

ENCODER = {"crf": "18", "preset": "medium"}
BT709, SRGB_TRANSFER = 1, 13  # as numbered in H.273


def write_mp4(
    path: Path,
    pictures: Iterable[Image.Image],
    size: tuple[int, int],
    fps: float,
    sound: Iterator[Array] | None = None,
) -> None:
    """Both sides must be even. The index goes first, so a browser can play it as it loads.

    `sound` gives a second of samples at a time.
    """
    rate = Fraction(fps).limit_denominator(1001)
    try:
        with av.open(str(path.absolute()), "w", "mp4", {"movflags": "+faststart"}) as container:
            stream = container.add_stream("libx264", rate, ENCODER)
            assert isinstance(stream, av.VideoStream)
            codec = stream.codec_context
            codec.width, codec.height = size
            codec.pix_fmt = "yuv420p"
            codec.colorspace = codec.color_primaries = BT709  # untagged, players would guess
            codec.color_trc, codec.color_range = SRGB_TRANSFER, ColorRange.MPEG
            track = container.add_stream("aac", RATE, layout="mono") if sound else None
            heard = 0  # samples
            for index, picture in enumerate(pictures):
                while track and sound and heard < (index + 1) / rate * RATE:
                    if (samples := next(sound, None)) is None:
                        break
                    second = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
                    second.sample_rate, second.pts, second.time_base = (
                        RATE,
                        heard,
                        Fraction(1, RATE),
                    )
                    container.mux(track.encode(second))
                    heard += len(samples)
                frame = av.VideoFrame.from_image(picture).reformat(
                    format="yuv420p",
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
