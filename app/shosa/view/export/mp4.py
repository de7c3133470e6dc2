"""Encodes pictures as H.264 video. This is the only module that needs the video extra."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image

ENCODER = {"crf": "18", "preset": "medium"}
BT709, SRGB_TRANSFER = 1, 13  # as numbered in H.273


def write_mp4(
    path: Path, pictures: Iterable[Image.Image], size: tuple[int, int], fps: float
) -> None:
    """Both sides must be even. The index goes first, so a browser can play it as it loads."""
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
            for index, picture in enumerate(pictures):
                frame = av.VideoFrame.from_image(picture).reformat(
                    format="yuv420p",
                    dst_colorspace=Colorspace.ITU709,
                    dst_color_range=ColorRange.MPEG,
                )
                frame.pts, frame.time_base = index, 1 / rate
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from error
