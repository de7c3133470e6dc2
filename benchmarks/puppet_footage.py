"""Films a puppet in flat greys for the networks' training, and marks it as badly as the tracker."""

import av
import cv2
import numpy as np
from puppets import TIMES, motion, smooth, turned, wander
from scipy.interpolate import make_interp_spline

from shosa.graphs import tracks
from shosa.graphs.vision import looks, pixels
from shosa.graphs.vision.changes import Changes

LOOKS = 48
FINE, SHIFT = 2, 3  # times finer that a figure is drawn; and bits of a place below a pixel
# Joints at the ends, the width in m, and which of the skin, top, sleeves, trousers, shins, shoes.
LIMBS = [
    (a + side, b + side, width, shade)
    for a, b, width, shade in (
        *((3, 5, 0.09, 1), (5, 7, 0.07, 2), (9, 11, 0.14, 3), (11, 13, 0.1, 4), (13, 15, 0.08, 5)),
    )
    for side in (0, 1)
]
TRUNK, COAT = [3, 4, 10, 9], [3, 4, 9, 10, 11, 12]
SKIRT = np.array([(1, 0, 0, 0), (0, 1, 0, 0), (0.5, 0, 0.7, -0.2), (0, 0.5, -0.2, 0.7)])  # of those


def wall(random, size, person):
    """Plain, grained or cluttered."""
    picture = np.full(size[::-1], random.uniform(60, 210), np.float32)
    for cell in random.uniform(2, 60, random.integers(4)):
        grain = random.normal(0, random.uniform(0, 14), [int(n / cell) + 2 for n in size[::-1]])
        picture += cv2.resize(grain, size, interpolation=cv2.INTER_CUBIC)
    things = random.choice([0, 1, 1]) * random.uniform(0, 20) * size[0] * size[1] / person**2
    for _ in range(min(int(things), 200)):
        at, shade, reach = random.integers(0, size), random.uniform(20, 235), person * 0.35
        to = (at + random.uniform(-reach, reach, 2)).astype(int).tolist()
        if (shape := random.integers(3)) == 2:
            cv2.circle(picture, at.tolist(), int(random.uniform(0.05, 0.4) * reach), shade, -1)
        else:
            (cv2.rectangle, cv2.line)[shape](picture, at.tolist(), to, shade, 4 * shape - 1)
    return picture.clip(0, 255).astype(np.uint8)


class Figure:
    def __init__(self, random):
        self.shades = random.uniform(10, 235, 8) * random.choice([1, 1, random.uniform(0.2, 0.6)])
        self.shades[0] = random.uniform(70, 220)
        if random.random() < 0.3:
            self.shades[:] = self.shades[1] + random.normal(0, 8, 8)
        self.shades[2], self.shades[4] = (self.shades[n * (random.random() < 0.7)] for n in (1, 3))
        self.tints = random.normal(0, random.uniform(2, 22), (len(LIMBS) + 2, 3))
        self.spots = random.dirichlet([0.7] * 4, random.integers(5))
        self.stout, self.head = random.uniform(0.75, 1.4), random.uniform(0.09, 0.14)
        self.trunk = COAT if random.random() < 0.3 else TRUNK
        self.darkness = random.uniform(0, 0.45) * (random.random() < 0.7)
        self.has_skirt, self.has_hair, self.has_box = random.random(3) < (0.2, 0.25, 0.04)
        self.sleeves = random.uniform(0.75, 1.3) * (2 if random.random() < 0.08 else 1)
        self.girth = random.uniform(0, 0.8) * (self.trunk == COAT)  # m of a coat that hides arms
        self.flap = random.uniform(0, 0.7) * np.sin(random.uniform(0.8, 2.2) * np.arange(LOOKS))

    def draw_all(self, pictures, places, depths, scales, shadows):
        looks = pictures, FINE * places, depths, FINE * scales, FINE * shadows, self.flap
        for each in zip(*looks, strict=False):
            self.draw(*each)

    def draw(self, picture, places, depths, scale, shadow, flap):
        """Places are (joints, 2), and the scale is in pixels to a metre."""

        def line(on, start, end, width, shade):
            ends = (np.array([start, end]) * 2**SHIFT).astype(int).tolist()
            cv2.line(on, *ends, shade, max(round(width * scale), 1), cv2.LINE_8, SHIFT)

        def patch(corners, width, shade):
            hull = cv2.convexHull((corners * 2**SHIFT).astype(np.int32))
            cv2.fillConvexPoly(picture, hull, shade, cv2.LINE_8, SHIFT)
            cv2.polylines(picture, [hull], True, shade, max(round(width * scale), 1), 8, SHIFT)

        if self.darkness:
            dark = np.full_like(picture, 255)
            for a, b, width, _ in (*LIMBS, (0, 2, 0.25, 0)):
                line(dark, shadow[a], shadow[b], 0.7 * width, 255 * (1 - self.darkness))
            cv2.multiply(picture, cv2.blur(dark, (5, 5)), picture, 1 / 255)
        orders = [depths[a] + depths[b] for a, b, _, _ in LIMBS] + [
            2 * depths[1] - self.girth,
            2 * depths[2] - 0.1 - self.girth / 2,
        ]
        for part in np.argsort(orders)[::-1]:
            tints = self.tints[part]
            if part < len(LIMBS):
                a, b, width, shade = LIMBS[part]
                start, end, width = places[a], places[b], width * self.stout
                width *= self.sleeves if shade < 3 else 1
                line(picture, start, end, width, self.shades[shade] + tints[0])
                aside = 0.2 * width * scale
                line(picture, start + aside, end + aside, width / 3, self.shades[shade] + tints[1])
                if shade == 2:
                    x, y = end - start
                    hand = 0.5 * (end - start + flap * (y < 0) * np.array([-y, x]))
                    line(picture, end, end + hand, 0.07, self.shades[0] + tints[2])
            elif part == len(LIMBS):
                if self.has_skirt:
                    patch(SKIRT @ places[COAT[2:]], 0.17, self.shades[7])
                shade = self.shades[1] + tints[0]
                patch(places[self.trunk], 0.11 * self.stout, shade)
                line(picture, places[0], places[1], 0.21 * self.stout, shade)
                for n, spot in enumerate(self.spots @ places[TRUNK]):
                    line(picture, spot, spot, 0.04 + 0.03 * n, shade + 2 * tints[n % 3])
            else:
                skull, down = places[2], 0.15 * (places[1] - places[2])
                line(picture, skull, places[1], 0.08, self.shades[0] + tints[0])
                if self.has_hair:
                    line(
                        picture,
                        skull,
                        skull + np.array([0, 0.3 * scale]),
                        1.4 * self.head,
                        self.shades[6],
                    )
                line(picture, skull, skull, 2 * self.head, self.shades[6])
                line(picture, skull + down, skull + down, 1.4 * self.head, self.shades[0])
        if self.has_box:
            patch(places[tracks.WRISTS], 0.2, self.shades[7])


def camera(random, joints):
    """From the world to places in metres at the figure's usual distance, and their depths."""
    middle = joints[:, 0].mean(axis=0) * (1, 0, 1) + (0, 0.9, 0)
    x, _, z = joints[-1, 0] - joints[0, 0]
    yaw = random.uniform(0, 2 * np.pi)
    if np.hypot(x, z) > 1 and random.random() < 0.5:  # straight across, or straight in depth
        yaw = random.integers(4) * np.pi / 2 - np.arctan2(x, z) + random.normal(0, 0.3)
    angles = np.array([[yaw], [random.triangular(-0.05, 0.1, 0.45)]])

    def seen(points):
        return turned(turned(points - middle, angles[0], 2, 0), angles[1], 1, 2)

    own = seen(joints)
    distance = (
        random.uniform(3, 9) + own[..., 2].max() + abs(own[..., 0]).max() * random.uniform(0, 3)
    )

    def projected(points):
        x, y, z = np.moveaxis(seen(points), -1, 0)
        return np.stack([x, -y], axis=-1) * (distance / (distance - z))[..., None], distance - z

    return projected, distance


def marked(random, places):
    """The joints jitter and stray, and may stay upright when the figure bends."""
    true = places[:, tracks.SKULL :] @ (1, 1j)
    radius = true[:, looks.CORE].std(axis=1)[:, None]
    feet = true[:, looks.ANKLES].mean(axis=1, keepdims=True)
    if np.ptp(feet.real) < radius.mean():
        true = true + random.random() ** 2 * (true[radius.argmax()] - true)
    middle, badness = true.mean(axis=1, keepdims=True), min(random.lognormal(-0.05, 0.6), 3)

    def noise(size, seconds, count=1):
        return badness * size * wander(random, seconds, count, 2)[::3][: len(true)] @ (1, 1j)

    slips = noise(0.25, 0.15) * (noise(1, 0.15).real > 1)
    sizes = np.exp((noise(0.05, 0.04) + noise(0.08, 0.6)).real + random.normal(0.03, 0.1))
    strays = noise(0.04, 0.04) + noise(0.1, 0.6) + noise(0.05, 0.06, true.shape[1]) + slips
    marks = middle + (true - middle) * sizes + radius * strays
    if random.random() < 0.2:  # they catch on something else
        start, length = random.integers(LOOKS), random.integers(2, 14)
        marks[start : start + length] = marks[start] + radius[start] * noise(0.7, 1)[0]
    return marks


def compressed(pictures, quantiser):
    encoder, decoder = (av.CodecContext.create("mpeg4", mode) for mode in "wr")
    (encoder.height, encoder.width), encoder.pix_fmt = pictures[0].shape, "yuv420p"
    encoder.framerate, encoder.thread_count, decoder.thread_count = 25, 1, 1
    encoder.options = {"qmin": str(quantiser), "qmax": str(quantiser), "g": "5"}
    planes = (np.vstack([each, np.full_like(each[::2], 128)]) for each in pictures)
    frames = [av.VideoFrame.from_ndarray(each, "yuv420p") for each in planes]
    packets = [packet for frame in (*frames, None) for packet in encoder.encode(frame)]
    decoded = (frame for packet in (*packets, None) for frame in decoder.decode(packet))
    return [frame.to_ndarray()[: encoder.height] for frame in decoded]


def framed(random, joints):
    """The picture's size, and for each look: places, depths, pixels to a metre, and the shadow."""
    projected, distance = camera(random, joints)
    places, depths = projected(joints)
    sun = random.normal(0, 0.6, 3) * (1, 0, 1) - (0, 1, 0)
    shadows = projected(joints + joints[..., 1:2] * sun)[0]
    low = places.min(axis=(0, 1)) - random.triangular(0.1, 1.2, 1.3, 2)
    extent = places.max(axis=(0, 1)) + random.triangular(0.1, 1.2, 1.3, 2) - low
    scale = min(np.exp(random.uniform(np.log(22), np.log(64))), 280 / np.sqrt(np.prod(extent)))
    size = tuple((2 * np.ceil(extent * scale / 2)).astype(int).tolist())
    scales = scale * distance / depths[:, 0]
    return size, (places - low) * scale, depths, scales, (shadows - low) * scale


def spoilt(random, drawn, size, times, is_bare):
    """Roughly steadied stills, and the zooms and the shifts that the camera really made."""
    harsh = min(random.uniform(0, 2.5), 1)
    swings = np.sin(random.uniform(0, 6, (2, 1)) + random.uniform(0.5, 1.8, (2, 1)) * times)
    zooms, lights = 1 + harsh * random.uniform((0.04, 0.15), (0.11, 0.32))[:, None] * swings
    shakes = smooth(random.normal(0, harsh * random.uniform(0.3, 1.3), (LOOKS, 2)), 0.03) @ (1, 1j)
    shifts = shakes + (1 - zooms) * complex(*size) / 2
    blur, grain = random.uniform(0.3, 0.9), 0.5 + harsh * random.uniform(2, 6)
    noise, pictures = random.normal(0, grain, (size[1] + 64, size[0] + 64)).astype(np.float32), []
    for fine, zoom, shift, light in zip(drawn, zooms, shifts, lights, strict=True):
        picture = cv2.resize(fine, size, interpolation=cv2.INTER_AREA)
        moved = np.array([(zoom, 0, shift.real), (0, zoom, shift.imag)])
        picture = cv2.warpAffine(picture, moved, size, borderMode=cv2.BORDER_REFLECT)
        picture = cv2.GaussianBlur(picture, (3, 3), blur) * np.float32(light)
        x, y = random.integers(64, size=2)
        pictures.append(cv2.convertScaleAbs(picture + noise[y : y + size[1], x : x + size[0]]))
    pictures = compressed(pictures, round(2 + harsh * random.uniform(5, 12)))
    share = random.random() * (random.random() < 0.2) if is_bare else 1  # nothing to steady it by
    drift = random.normal(0, share * random.uniform(0.04, 0.22), (LOOKS, 2)) @ (1, 1j)
    drift = drift.cumsum() / 2 if random.random() < 0.1 else drift
    stills = map(pixels.Still, pictures, 1 + share * (zooms - 1), share * shifts + drift, times)
    return list(stills), zooms[:, None], shifts[:, None]


def staged(random, joints):
    """The times of the looks, how the figure is framed at them, and the room."""
    fps, start = random.choice([15, 25, 25, 30]), random.uniform(0.5, TIMES[-1] - LOOKS / 10 - 0.5)
    times = start + np.ceil(np.arange(LOOKS) / 10 * fps - 0.5) / fps
    size, *framing = framed(random, make_interp_spline(TIMES, joints, 1)(times))
    room = wall(random, (FINE * size[0], FINE * size[1]), 1.7 * FINE * np.median(framing[2]))
    return times, size, framing, room


def another(random, times, size, scale):
    """The framing of a figure at some place in the picture, with so many pixels to a metre."""
    _, places, depths, scales, shadows = framed(
        random, make_interp_spline(TIMES, motion(random)[0], 1)(times)
    )
    share = scale / np.median(scales)
    at = random.random(2) * size - share * places.mean(axis=(0, 1))
    return at + share * places, depths, share * scales, at + share * shadows


def take(random):
    """For each look: the maps, the rates, the joints' cells, the traits and the kind."""
    joints, traits, labels = motion(random)
    times, size, (places, depths, scales, shadows), room = staged(random, joints)
    frames = np.searchsorted(TIMES, times)
    drawn, figures = [room.copy() for _ in times], [(places, depths, scales, shadows)]
    if random.random() < 0.08:  # someone else, who is further off
        figures.insert(
            0, another(random, times, size, np.median(scales) * random.uniform(0.3, 0.8))
        )
    for framing in figures:
        Figure(random).draw_all(drawn, *framing)
    stills, zooms, shifts = spoilt(random, drawn, size, times, is_bare=room.std() < 12)
    changes, marks = Changes(), marked(random, places) * zooms + shifts
    true, found = (places[:, tracks.SKULL :] @ (1, 1j)) * zooms + shifts, []
    for n, still in enumerate(stills):
        change = changes.round(still.steadied(marks[n]), stills[: n + 1])
        corner, scale = changes.framing()
        cells = (still.steadied(true[n]) - corner) / scale / 2
        found.append(((127 * change.maps).round().astype(np.int8), change.rates, cells))
    return *map(np.array, zip(*found, strict=True)), traits[frames], labels[frames]
