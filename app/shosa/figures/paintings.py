"""The painted pictures: on the folding screen, the scroll and the sliding doors."""

import numpy as np

from shosa.figures.brush import Canvas, disc, line, stroke
from shosa.figures.shapes import ramp

_PINE = (  # each limb's way, and its width at the root and at the tip
    (
        (1.62 - 0.02j, 1.56 + 0.2j, 1.41 + 0.36j, 1.47 + 0.56j, 1.33 + 0.74j, 1.3 + 0.86j),
        0.12,
        0.02,
    ),
    ((1.44 + 0.52j, 1.24 + 0.6j, 1.08 + 0.53j, 0.9 + 0.6j, 0.72 + 0.52j), 0.045, 0.008),
    ((1.46 + 0.56j, 1.56 + 0.67j, 1.7 + 0.66j), 0.035, 0.008),
    ((1.35 + 0.72j, 1.2 + 0.77j, 1.05 + 0.74j), 0.028, 0.007),
    ((1.45 + 0.32j, 1.3 + 0.3j, 1.2 + 0.35j), 0.03, 0.007),
)
_NEEDLES = (  # the middle of each pad, and half its width
    *((1.30 + 0.87j, 0.16), (1.50 + 0.81j, 0.11), (1.06 + 0.77j, 0.13), (1.66 + 0.69j, 0.12)),
    *((1.20 + 0.64j, 0.11), (0.92 + 0.63j, 0.12), (0.73 + 0.54j, 0.10), (1.19 + 0.37j, 0.10)),
)
_PLUM = (
    ((0.08 - 0.02j, 0.15 + 0.25j, 0.09 + 0.45j, 0.2 + 0.62j, 0.24 + 0.84j), 0.05, 0.005),
    ((0.13 + 0.36j, 0.26 + 0.44j, 0.33 + 0.58j, 0.47 + 0.64j), 0.02, 0.004),
    ((0.18 + 0.6j, 0.09 + 0.7j, 0.08 + 0.83j), 0.013, 0.003),
    ((0.27 + 0.45j, 0.38 + 0.42j, 0.47 + 0.46j), 0.01, 0.003),
)


def screen_painting() -> np.ndarray:
    """A pine and a red plum beside a stream, on gold leaf."""
    canvas = Canvas(1120, 640, "#e6bf62", seed=3)
    squares = canvas.random.normal(1, 0.022, (10, 18))
    canvas.shade(squares[(canvas.y * 10).astype(int), (canvas.x * 10).astype(int)])
    canvas.fill("#cf4a35", [disc(0.62 + 0.82j, 0.075)])
    clouds = canvas.noise(7, 9) * 0.035 + canvas.noise(30, 26) * 0.008
    canvas.wash("#f5dc92", 0.8 * ramp(np.abs(canvas.y - 0.74 + clouds), 0.05, 0.044))

    stream = (0.62 + 0.4j, 0.88 + 0.33j, 0.62 + 0.22j, 0.95 + 0.1j, 0.8 - 0.12j)
    canvas.fill("#27457a", [stroke(stream, (0.0, 0.05, 0.09, 0.15, 0.5))])
    spread = np.array([0, 0.2, 0.5, 0.8, 2.5]) * (1 + 0.3j)
    ripples = [stroke(stream + side * spread, (0, 0.004, 0.005)) for side in (-0.05, 0, 0.05)]
    canvas.fill("#c9d6e4", ripples, 0.8)
    banks = [disc(1.55 - 0.02j, 0.36, 0.4), disc(0.12 - 0.03j, 0.36, 0.36)]
    canvas.fill("#5f8250", banks)

    canvas.fill("#4b3226", [stroke(way, (root, tip)) for way, root, tip in (*_PINE, *_PLUM)])
    for colour, rise, share in (("#1f4634", 0.0, 1.0), ("#39704a", 0.018, 0.8)):
        tufts = [
            disc(middle + reach * share * t + 1j * (rise + 0.035 * (1 - t * t)), reach * 0.3, 0.72)
            for middle, reach in _NEEDLES
            for t in np.linspace(-0.8, 0.8, 5)
        ]
        bases = [disc(middle, reach, 0.2) for middle, reach in _NEEDLES] if rise == 0 else []
        canvas.fill(colour, tufts + bases)

    twigs = np.concatenate([line(way, 13)[5:] for way, _, _ in _PLUM])
    flowers = twigs + canvas.random.normal(0, 0.018, (len(twigs), 2)) @ np.array([1, 1j])
    petals = 0.009 * np.exp(2j * np.pi * np.arange(5) / 5)
    for colour, chosen in (("#c8384a", flowers[::2]), ("#fff3ea", flowers[1::2])):
        canvas.fill(colour, [disc(at + petal, 0.007) for at in chosen for petal in petals])

    margin = np.minimum(
        np.minimum(canvas.x, canvas.width - canvas.x), np.minimum(canvas.y, 1 - canvas.y)
    )
    canvas.wash("#5a3a3c", ramp(margin, 0.034, 0.031))
    return canvas.finished()


def scroll_painting() -> np.ndarray:
    """Mountains in ink under a red sun, mounted on brocade."""
    canvas = Canvas(256, 704, "#f3ead2", seed=5)
    canvas.fill("#cf5240", [disc(0.235 + 0.675j, 0.03)], 0.9)
    peaks = ((0.14, 0.65, 1.5, 0.35), (0.27, 0.53, 1.9, 0.55), (0.09, 0.42, 1.3, 0.85))
    for x, height, slope, strength in peaks:
        ridge = height - slope * np.hypot(canvas.x - x, 0.015) + 0.007 * canvas.noise(16, 1)
        below = ridge - canvas.y
        mist = ramp(canvas.y, height - 0.2, height - 0.02)
        canvas.wash("#2f3a40", strength * ramp(below, 0, 0.004) * mist)
    boat = stroke((0.19 + 0.262j, 0.225 + 0.254j, 0.265 + 0.265j), (0.001, 0.008, 0.001))
    canvas.fill("#2f3a40", [boat, stroke((0.23 + 0.255j, 0.232 + 0.278j), (0.008, 0.003))], 0.85)

    aside = np.abs(canvas.x - canvas.width / 2)
    from_middle = np.abs(canvas.y - 0.48)
    canvas.wash("#c7a355", ramp(from_middle, 0.268, 0.27))
    canvas.wash("#55695e", np.maximum(ramp(aside, 0.142, 0.144), ramp(from_middle, 0.285, 0.287)))
    canvas.wash("#3a4250", ramp(from_middle, 0.368, 0.37))
    ribbons = ramp(np.abs(aside - 0.06), 0.008, 0.006) * (canvas.y > 0.85)
    canvas.wash("#c7a355", ribbons)
    return canvas.finished()


def door_painting() -> np.ndarray:
    """Far hills in mist, across four doors, each with its round pull."""
    canvas = Canvas(1024, 512, "#efe5cb", seed=8)
    for height, colour in ((0.56, "#b4c0b8"), (0.42, "#8fa7a2"), (0.25, "#62857f")):
        below = height + 0.07 * canvas.noise(6, 1) + 0.008 * canvas.noise(36, 1) - canvas.y
        canvas.wash(colour, ramp(below, 0, 0.005) * ramp(below, 0.26, 0.0))
    haze = canvas.noise(5, 14) * ramp(np.abs(canvas.y - 0.7), 0.3, 0.1)
    canvas.wash("#e3c77e", 0.6 * ramp(haze, 0.7, 0.9))
    pulls = [x + 0.44j for x in (0.06, 0.94, 1.06, 1.94)]
    canvas.fill("#33261f", [disc(at, 0.02) for at in pulls])
    canvas.fill("#a5853f", [disc(at, 0.013) for at in pulls])
    return canvas.finished()
