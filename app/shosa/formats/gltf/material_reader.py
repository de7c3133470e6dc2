"""Reads what Shosa's shading uses of a glTF material: colour, opacity and sidedness."""

import io
import math
import warnings
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image

from shosa.formats.gltf import model_schema as schema
from shosa.formats.gltf.builder import NEAREST, WRAPS
from shosa.formats.gltf.document import Document
from shosa.motion.jit import Array
from shosa.motion.mesh import Material

MOST_SIDE = 8192  # pixels
MOST_PIXELS = 300_000_000  # in all the images that are used
KEPT_SIDE = 2048  # pixels; a larger image is reduced to this
IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "BMP", "GIF")
WRAP_NAMES = {code: name for name, code in WRAPS.items()}
PAINTED_RELIEF = 0.4  # a texture has some shading of its own
BLACK = 0.02  # a base colour this dark leaves only the emission to be seen
ALPHAS: dict[str, Literal["opaque", "mask", "blend"]] = {
    "OPAQUE": "opaque",
    "MASK": "mask",
    "BLEND": "blend",
}


class Look(NamedTuple):
    """A material, and what of it goes into the vertices."""

    material: Material
    factor: Array  # (4,) linear colour and opacity
    uv_set: int
    transform: schema.Transform


def transformed(uvs: Array, transform: schema.Transform) -> Array:
    cosine, sine = math.cos(transform.rotation), math.sin(transform.rotation)
    return np.asarray(
        (uvs * transform.scale) @ [[cosine, -sine], [sine, cosine]] + transform.offset
    )


class Looks:
    """Each material and image is read once, when it is first needed."""

    def __init__(self, document: Document, model: schema.Model) -> None:
        self._document, self._model = document, model
        self._looks: dict[int, Look] = {}
        self._images: dict[int, Array] = {}
        self._pixels = 0

    def look(self, index: int | None) -> Look:
        index = -1 if index is None else index
        if index not in self._looks:
            self._looks[index] = self._read(index)
        return self._looks[index]

    def _read(self, index: int) -> Look:
        document, model = self._document, self._model
        source = schema.Material()
        if index >= 0:
            source = document.pick(model.materials, index, "material")
        factor, use, glows = _colour(source)
        pixels, sampler = None, schema.Sampler()
        if use:
            texture = document.pick(model.textures, use.index, "texture")
            pixels = self._texture(texture)
            if texture.sampler is not None:
                sampler = document.pick(model.samplers, texture.sampler, "sampler")
        # A VRM's toon material claims to be unlit, for the sake of plain glTF readers.
        is_toon = self._is_toon(index, source)
        is_unlit = source.extensions.unlit is not None and not is_toon
        material = Material(
            pixels if pixels is None or source.alpha_mode != "OPAQUE" else pixels[..., :3],
            glow=float(glows or is_unlit),
            relief=1.0 if pixels is None else PAINTED_RELIEF * (not is_toon),
            name=source.name,
            alpha=ALPHAS[source.alpha_mode],
            cutoff=max(source.alpha_cutoff, 0.0),
            two_sided=source.double_sided,
            wrap=(
                WRAP_NAMES.get(sampler.wrap_s, "repeat"),
                WRAP_NAMES.get(sampler.wrap_t, "repeat"),
            ),
            blocky=sampler.mag_filter == NEAREST,
        )
        use = use or schema.TextureUse(0)
        transform = use.extensions.transform
        uv_set = use.tex_coord if transform.tex_coord is None else transform.tex_coord
        return Look(material, factor, uv_set, transform)

    def _is_toon(self, index: int, source: schema.Material) -> bool:
        vrm = self._model.extensions.vrm0
        shadings = vrm.material_properties[index : index + 1] if vrm else ()
        return source.extensions.toon is not None or any("MToon" in s.shader for s in shadings)

    def _texture(self, texture: schema.Texture) -> Array | None:
        others = texture.extensions
        for index in (texture.source, others.webp.source, others.avif.source):
            if index is not None:
                if index not in self._images:
                    self._images[index] = self._image(index)
                return self._images[index]
        if others.basis:
            raise self._document.error(
                "it needs the extension KHR_texture_basisu, which Shosa lacks; "
                "export it again with PNG or JPEG textures"
            )
        return None

    def _image(self, index: int) -> Array:
        document = self._document
        source = document.pick(self._model.images, index, "image")
        if source.buffer_view is not None:
            data = bytes(document.view(source.buffer_view))
        elif source.uri:
            data = document.resource(source.uri)
        else:
            raise document.error(f"image {index} has no data")
        too_large = f"image {index} is larger than the limit of {MOST_SIDE:,} pixels a side"
        Image.init()
        try:
            with warnings.catch_warnings(action="ignore"):
                formats = [name for name in IMAGE_FORMATS if name in Image.OPEN]
                image = Image.open(io.BytesIO(data), formats=formats)
                self._pixels += image.width * image.height
                if max(image.size) <= MOST_SIDE and self._pixels <= MOST_PIXELS:
                    return _decoded(image)
        except Image.DecompressionBombError:
            raise document.error(too_large) from None
        except Exception:  # each decoder fails in its own ways
            raise document.error(f"image {index} is damaged, or not PNG, JPEG or WebP") from None
        if max(image.size) > MOST_SIDE:
            raise document.error(too_large)
        raise document.error(f"its images hold more than the limit of {MOST_PIXELS:,} pixels")


def _colour(source: schema.Material) -> tuple[Array, schema.TextureUse | None, bool]:
    """The factor, the texture, and whether they are emitted light."""
    metallic, glossy = source.pbr_metallic_roughness, source.extensions.glossy
    factor = np.array(glossy.diffuse_factor if glossy else metallic.base_color_factor)
    if factor[:3].max() < BLACK < max(source.emissive_factor):
        return np.array([*source.emissive_factor, factor[3]]), source.emissive_texture, True
    return factor, glossy.diffuse_texture if glossy else metallic.base_color_texture, False


def _decoded(image: Image.Image) -> Array:
    if image.mode.startswith("I;16"):  # converting would clip it
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    bands = image.convert("RGBA" if image.has_transparency_data else "RGB").split()
    # Band by band, or Pillow would blacken whatever is transparent.
    factor = math.ceil(max(image.size) / KEPT_SIDE)
    pixels = np.dstack([np.asarray(band.reduce(factor)) for band in bands])
    return pixels[..., :3] if (pixels[..., 3:] == 255).all() else pixels
