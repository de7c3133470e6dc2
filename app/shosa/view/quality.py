"""How much work goes into a frame."""

from typing import NamedTuple

from shosa.vocabulary import choice


class Quality(NamedTuple):
    samples: int  # per pixel, to smooth edges; 0 draws straight into the window
    shadow_pixels: int  # along each side of the agents' shadow map
    fine_textures: bool  # trilinear filtering, and on a graphics card anisotropic
    fineness: float  # how far off a crowd keeps its detail


QUALITIES = {
    "low": Quality(samples=0, shadow_pixels=256, fine_textures=False, fineness=1.0),
    "medium": Quality(samples=4, shadow_pixels=512, fine_textures=False, fineness=1.5),
    "high": Quality(samples=8, shadow_pixels=1024, fine_textures=True, fineness=2.5),
}
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render")


def is_software(renderer: str) -> bool:
    return any(word in renderer.lower() for word in _SOFTWARE)


def choose_quality(name: str, renderer: str) -> str:
    """The preset called `name`; "auto" goes by the name that the OpenGL driver gives itself."""
    if (name := choice("quality", name, ["auto", *QUALITIES])) == "auto":
        return "low" if is_software(renderer) else "high"
    return name
