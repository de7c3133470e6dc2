"""Trains the network of `shosa.graphs.vision.kinds`, and writes assets/kinds.npz.

It needs `pip install torch`, 9 GB, and two hours on one core. All that it learns from is made
here: synthetic footage of puppets.
"""

import argparse
import itertools

import numpy as np
import torch
import training
from puppet_footage import LOOKS, take
from torch import nn

from shosa.graphs.vision import changes, kinds, looks

CHANNELS, WIDTH = (changes.MAPS, 24, 32, 32, 64, 64, 64), 96
BATCH, DROPOUT = 10, 0.1  # takes at a time
BEYOND = 4  # looks past those in which the puppet is seen, that are still judged
TRAIT_SIZES = 1.0, 0.25, 0.12, 0.3, 0.4  # the traits are learnt too, which helps with the kinds
PARTS = [looks.SKULL], looks.SHOULDERS, looks.WRISTS, looks.THIGHS, looks.ANKLES  # and their places
MAPPED, SPAN = 2, 4  # the layer from which those are read, and the cells to each of its own


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.convolutions = training.Convolutions(CHANNELS, kinds.STRIDES)
        cells = self.convolutions(torch.zeros(1, *changes.CELLS[::-1], changes.MAPS))[-1].numel()
        sizes = [(cells, WIDTH), (WIDTH + changes.RATES + 1, WIDTH)]
        sizes += [(len(taps) * WIDTH, WIDTH) for taps in kinds.TAPS]
        sizes += [(WIDTH, len(kinds.KINDS) + len(TRAIT_SIZES))]
        self.linears = nn.ModuleList(itertools.starmap(nn.Linear, sizes))
        self.parts = nn.Linear(CHANNELS[MAPPED + 1], len(PARTS))

    def forward(self, maps, rates, seen):
        """Of the looks that are seen, for (takes, looks) that say which those are."""
        outs = self.convolutions(maps)
        cells = nn.functional.dropout(outs[-1].flatten(1), DROPOUT, self.training)
        own = torch.cat([self.linears[0](cells).relu(), rates, torch.ones(len(rates), 1)], 1)
        gists = torch.zeros(*seen.shape, own.shape[1]).index_put((seen,), own)
        gists = nn.functional.pad(gists, (0, 0, 0, kinds.MEMORY))
        layers = [(each.weight.T, each.bias) for each in self.linears[1:]]
        return kinds.over_time(gists, layers)[:, : seen.shape[1]], self.parts(outs[MAPPED])


def glimpsed(maps, rates, places, random):
    """One take, perhaps mirrored and off centre, as a tracker that finds it late and loses it."""
    every, length = np.arange(LOOKS), random.choice([random.integers(5, 24), LOOKS], p=(0.45, 0.55))
    start = random.integers(LOOKS - length + 1) * (random.random() < 0.7)
    judged = (every >= start - BEYOND) & (every < start + length + BEYOND)
    seen = (every >= start) & (every < start + length)
    for gap in random.integers(LOOKS, size=random.integers(3)):
        seen[gap : gap + random.integers(1, 4)] &= every[gap] == start
    down, across = random.integers(-2, 3, 2)
    maps, rates = np.roll(maps[seen], (down, across), (1, 2)), rates[seen]
    places = places[seen] + complex(across, down)
    gains, rates[0] = random.uniform(0.85, 1.2, changes.MAPS).astype(np.float32) / 127, 0
    gains[changes.SHADES] *= random.choice([-1, 1])
    gains[changes.EDGES :] *= random.random() < 0.85
    maps = torch.from_numpy(maps)
    if random.random() < 0.5:
        maps, places = maps.flip(2), changes.CELLS[0] - 1 - places.conj()
        gains[changes.ACROSS], rates[:, 0] = -gains[changes.ACROSS], -rates[:, 0]
    return maps * torch.from_numpy(gains), rates, places, seen, judged


def misplaced(heat, places):
    """The cross-entropy of where each part is."""
    rows, columns = heat.shape[1:3]
    cells = (places.imag / SPAN).round().clip(0, rows - 1) * columns
    cells = torch.tensor(cells + (places.real / SPAN).round().clip(0, columns - 1)).long()
    chances = heat.flatten(1, 2).log_softmax(dim=1)
    return -sum(chances[..., n].gather(1, cells[:, part]).mean() for n, part in enumerate(PARTS))


def trained(maps, rates, places, traits, labels, steps, random):
    network = Network()
    traits = torch.tensor((traits - traits.mean(axis=(0, 1))) / TRAIT_SIZES, dtype=torch.float32)
    balance = torch.tensor(np.bincount(labels.ravel()) ** -0.5, dtype=torch.float32)

    def loss():
        chosen = random.integers(len(labels), size=BATCH)
        own, paces, where, seen, judged = zip(
            *(glimpsed(maps[n], rates[n], places[n], random) for n in chosen), strict=True
        )
        seen, judged = torch.tensor(np.array([seen, judged]))
        found, heat = network(torch.cat(own), torch.tensor(np.concatenate(paces)), seen)
        scores, guessed = found[judged].split([len(kinds.KINDS), len(TRAIT_SIZES)], dim=1)
        wanted = torch.tensor(labels[chosen])[judged]
        return (
            nn.functional.cross_entropy(scores, wanted, balance, label_smoothing=0.02),
            2 * nn.functional.smooth_l1_loss(guessed, traits[chosen][judged], beta=0.3),
            0.05 * misplaced(heat, np.concatenate(where)),
        )

    training.train(network, loss, steps)
    return network.convolutions, network.linears


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--takes", type=int, default=7200)
    parser.add_argument("--steps", type=int, default=16500)
    options = parser.parse_args()
    torch.manual_seed(0)
    takes = (take(np.random.default_rng([1, n])) for n in range(options.takes))
    maps, *rest = zip(*takes, strict=True)
    layers = trained(maps, *map(np.array, rest), options.steps, np.random.default_rng(0))
    training.save(kinds.WEIGHTS, *layers)


if __name__ == "__main__":
    main()
