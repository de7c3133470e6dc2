"""What `--background` puts behind the agents, in place of the scenery."""

import contextlib
import os
import warnings
from typing import NamedTuple

from PIL import Image, ImageColor, ImageOps

from shosa.errors import BadValueError, FileError
from shosa.vocabulary import spelt

TRANSPARENT = "transparent"
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF")
LONGEST_SIDE = 4096  # pixels; a larger picture is scaled down


class Background(NamedTuple):
    """It is transparent if it has neither a colour nor a picture."""

    colour: tuple[float, float, float] | None = None  # sRGB, from 0 to 1
    picture: Image.Image | None = None  # RGB

    @property
    def is_transparent(self) -> bool:
        return self.colour is None and self.picture is None


def read_background(text: str) -> Background:
    """Read "transparent", a CSS colour with no opacity, or the path of a picture."""
    if spelt(text, [TRANSPARENT]) == TRANSPARENT:
        return Background()
    with contextlib.suppress(ValueError):
        red, green, blue, *opacity = (min(each, 255) for each in ImageColor.getrgb(text.strip()))
        if opacity in ([], [255]):
            return Background((red / 255, green / 255, blue / 255))
    if not os.path.isfile(text):  # noqa: PTH113  (Path's can raise)
        raise BadValueError(
            "--background must be transparent, an opaque colour such as green or '#00b140', "
            f"or a picture's file, not {text!r:.200}"
        )
    return Background(picture=_read_picture(text))


def _read_picture(path: str) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as file:
            picture = ImageOps.exif_transpose(file)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = f"cannot be read as one of {', '.join(FORMATS)}"
        raise FileError(f"{path}: the background {cause} ({error})") from None
    if picture.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip
        picture = picture.convert("I").point(lambda level: level / 257)
    picture = picture.convert("RGBA")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
