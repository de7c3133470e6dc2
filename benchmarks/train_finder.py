"""Trains the network of `shosa.graphs.vision.finder`, and writes assets/finder.npz.

It needs `pip install torch`, 7 GB, and 35 minutes on one core. All that it learns from is made
here: synthetic footage of puppets, among statues and moving things.
"""

import argparse

import cv2
import numpy as np
import torch
import training
from puppet_footage import FINE, LOOKS, Figure, another, spoilt, staged
from puppets import motion, wander
from torch import nn

from shosa.graphs import tracks
from shosa.graphs.vision import finder, looks

CHANNELS = len(finder.LAGS) + 2, 16, 32, 32, 48, 48, 48
GLIMPSES, CROP, BATCH = 10, 48, 128  # looks from each take; a crop's pixels; and crops at a time
SUITED, UNCLEAR = 0.45, 0.75  # logs of a radius over finder.RADIUS: to be found, and not counted
SHOWN, HIDDEN = 0.4, 0.15  # shares of the joints in the picture: to be found, and not counted
JOINTS, FIGURES = 15, 2
SWAPPED = [0, *(n + 1 if n % 2 else n - 1 for n in range(1, JOINTS))]


def disturb(random, drawn, person):
    """With something that flickers, sways or passes, and is no person of that height."""
    size, what = np.array(drawn[0].shape[::-1]), random.integers(3)
    at, shade = random.random(2) * size, random.uniform(10, 245)
    corners = random.normal(0, person * random.uniform(0.03, 0.3, 2), (random.integers(2, 8), 2))
    if what == 0 and random.random() < 0.5:  # a strip at the picture's edge
        at[0], corners = random.choice([0, size[0]]), np.array([(-9, 0), (9, 0), (9, 1), (-9, 1)])
        corners = corners * (random.uniform(0.5, 2), size[1]) - (0, at[1])
    flicker = random.normal(0, random.uniform(10, 60) * (what == 0), LOOKS)
    sways = wander(random, random.uniform(0.1, 0.6), len(corners), 2)[: 3 * LOOKS : 3]
    sways = sways * person * random.uniform(0.005, 0.06) * (what == 1)
    velocity = random.normal(0, (0.1 * person, 0.03 * person)) * (what == 2)
    for look, picture in enumerate(drawn):
        places = (at + corners + sways[look] + (look - LOOKS / 2) * velocity).astype(np.int32)
        cv2.fillPoly(picture, [places], shade + flicker[look])
        cv2.polylines(picture, [places], True, shade + flicker[look], 2)


def glimpses(random):
    """Crops of maps, and the joints of the figures in each. Those that are missing are NaN."""
    times, size, framing, room = staged(random, motion(random)[0])
    scale, is_bare = np.median(framing[2]), room.std() < 12
    figures = [framing][: random.random() < 0.93]
    if random.random() < 0.15:
        figures.insert(0, another(random, times, size, scale * random.uniform(0.5, 1.1)))
    if not is_bare and random.random() < 0.6:
        statue = another(random, times, size, scale * random.uniform(0.7, 1.3))
        Figure(random).draw_all([room], *(each[LOOKS // 2 :] for each in statue))
    drawn = [room.copy() for _ in times]
    for _ in range(random.choice([0, 0, 1, 2])):
        disturb(random, drawn, 1.7 * FINE * scale)
    for each in figures:
        Figure(random).draw_all(drawn, *each)
    stills, zooms, shifts = spoilt(random, drawn, size, times, is_bare)
    joints = np.full((LOOKS, FIGURES, JOINTS), np.nan, complex)
    for n, (places, *_) in enumerate(figures):
        joints[:, n] = (places[:, tracks.SKULL :] @ (1, 1j)) * zooms + shifts
    share = min(max(random.uniform(0, 3), 12 / scale), 1)
    stills = [each.within(share * max(size)) for each in stills]
    return [
        each
        for _ in range(GLIMPSES)
        for each in cropped(random, stills, share * joints, scale * share)
    ]


def cropped(random, stills, joints, scale):
    """Of one look, which may be near a video's start or end, or the latest of a camera."""
    now = random.integers(LOOKS)
    first = random.choice([0, random.integers(now + 1)], p=(0.7, 0.3))
    last = random.choice([LOOKS, now, min(now + random.integers(12), LOOKS)], p=(0.6, 0.2, 0.2))
    maps = finder.maps_of(stills[first : last + 1], now - first)
    suited = 0.5 * scale / finder.RADIUS * random.lognormal(0, (0.3, 0.6))
    for times in *suited.clip(1, 10), random.uniform(0.7, 1.5), 1:  # the last two have few figures
        small, own = finder.shaded(finder.shrunk(maps, times)), joints[now] / times
        size = np.array(small.shape[1::-1])
        middles = own[~np.isnan(own[:, 0])].mean(axis=1)
        middle = complex(*random.uniform(0, size))
        if len(middles) and times != 1:
            middle = random.choice(middles)
        x, y = ([middle.real, middle.imag] - CROP * random.uniform(-0.1, 1.1, 2)).astype(int)
        x, y = np.clip([x, y], 0, (size - random.choice([20, CROP, CROP])).clip(0))
        part = small[y : y + CROP, x : x + CROP]
        crop = np.zeros((CROP, CROP, CHANNELS[0]), np.int8)
        crop[: len(part), : part.shape[1]] = (127 * part).round()
        yield crop, own - complex(x, y), part.shape[1::-1]


def targets(joints, sizes):
    """For each cell: whether it has a figure's middle, or is near one, and the joints from it."""
    cells = finder.STEP * np.arange(CROP // finder.STEP)
    grid, limits = np.add.outer(1j * cells, cells), sizes[:, None, None]
    places = np.stack([joints.real, joints.imag], axis=-1)
    shown = ((places > 0) & (places < limits)).all(axis=-1).mean(axis=-1)[..., None, None]
    unlike = abs(np.log(joints[..., looks.CORE].std(axis=-1) / finder.RADIUS))[..., None, None]
    last = (limits[:, 0] - 1) // finder.STEP * finder.STEP
    middles = places[:, :, looks.CORE].mean(axis=2).clip(0, last) @ (1, 1j)
    offsets = middles[..., None, None] - grid
    away = np.maximum(abs(offsets.real), abs(offsets.imag)) / finder.STEP
    has = (away < 0.6) & (unlike < SUITED) & (shown > SHOWN)
    near = (away < 1.1) & (unlike < UNCLEAR) & (shown > HIDDEN)
    nearest = np.nan_to_num(away, nan=99).argmin(axis=1)
    own = np.nan_to_num(joints)[np.arange(len(joints))[:, None, None], nearest] - grid[..., None]
    own = np.stack([own.real, own.imag], axis=-1) / finder.RADIUS
    return has.any(axis=1), near.any(axis=1), own.astype(np.float32)


def trained(crops, joints, sizes, steps, random):
    convolutions = training.Convolutions(CHANNELS, finder.STRIDES)
    last = nn.Linear(CHANNELS[-1], 1 + 2 * JOINTS)
    nn.init.constant_(last.bias[:1], -4)

    def loss():
        chosen = random.integers(len(crops), size=BATCH)
        maps, own, size = crops[chosen], joints[chosen], sizes[chosen]
        for n in np.flatnonzero(random.random(BATCH) < 0.5):
            maps[n, :, : size[n, 0]] = maps[n, :, : size[n, 0]][:, ::-1]
            own[n] = size[n, 0] - 1 - own[n].conj()
        gains = random.uniform(0.85, 1.2, (BATCH, 1, 1, CHANNELS[0])).astype(np.float32) / 127
        gains[..., -1] *= random.choice([-1, 1], (BATCH, 1, 1))
        cells = last(convolutions(torch.from_numpy(maps) * torch.from_numpy(gains))[-1])
        has, near, wanted = map(torch.from_numpy, targets(own, size))
        counts = has | ~near
        found = nn.functional.binary_cross_entropy_with_logits(
            cells[..., 0][counts], has[counts].float(), reduction="sum"
        )
        guessed, wanted = cells[..., 1:][near].reshape(-1, JOINTS, 2), wanted[near]
        errors = [(guessed - each).abs().mean(dim=(1, 2)) for each in (wanted, wanted[:, SWAPPED])]
        return found / BATCH, 3 * torch.minimum(*errors).mean()

    training.train(nn.ModuleList([convolutions, last]), loss, steps)
    return convolutions, [last]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--takes", type=int, default=4000)
    parser.add_argument("--steps", type=int, default=12000)
    options = parser.parse_args()
    torch.manual_seed(0)
    made = [each for n in range(options.takes) for each in glimpses(np.random.default_rng([2, n]))]
    data = map(np.array, zip(*made, strict=True))
    training.save(finder.WEIGHTS, *trained(*data, options.steps, np.random.default_rng(0)))


if __name__ == "__main__":
    main()
