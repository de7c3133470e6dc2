"""Trains the network of `shosa.graphs.vision.kinds`, and writes assets/kinds.npz.

It needs `pip install torch`, 4 GB, and half an hour on one core. All that it learns from is made
here: synthetic footage of puppets.
"""

import argparse
import itertools

import numpy as np
import torch
from puppet_footage import LOOKS, take
from torch import nn

from shosa.graphs.vision import changes, kinds

CHANNELS, WIDTH = (changes.MAPS, 16, 32, 64), 64
BATCH, PACE, DECAY, DROPOUT = 12, 4e-3, 0.05, 0.1  # takes at a time; and Adam's settings
ACROSS, EDGES = len(changes.LAGS), changes.MAPS - 1  # of the maps
BEYOND = 4  # looks past those in which the puppet is seen, that are still judged
TRAIT_SIZES = 1.0, 0.25, 0.12, 0.3, 0.4  # the traits are learnt too, which helps with the kinds


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.halvings = nn.ModuleList(
            nn.Sequential(nn.Conv2d(a, b, 3, 2, 1, bias=False), nn.BatchNorm2d(b), nn.ReLU(True))
            for a, b in itertools.pairwise(CHANNELS)
        )
        cells = (changes.CELLS >> kinds.HALVINGS) ** 2 * CHANNELS[-1]
        sizes = [(cells, WIDTH), (WIDTH + changes.RATES + 1, WIDTH)]
        sizes += [(len(taps) * WIDTH, WIDTH) for taps in kinds.TAPS]
        sizes += [(WIDTH, len(kinds.KINDS) + len(TRAIT_SIZES))]
        self.linears = nn.ModuleList(itertools.starmap(nn.Linear, sizes))

    def forward(self, maps, rates, seen):
        """Of the looks that are seen, for (takes, looks) that say which those are."""
        maps = maps.permute(0, 3, 1, 2)
        for halving in self.halvings:
            maps = halving(maps)
        cells = nn.functional.dropout(maps.permute(0, 2, 3, 1).flatten(1), DROPOUT, self.training)
        own = torch.cat([self.linears[0](cells).relu(), rates, torch.ones(len(rates), 1)], 1)
        gists = torch.zeros(*seen.shape, own.shape[1]).index_put((seen,), own)
        gists = nn.functional.pad(gists, (0, 0, 0, kinds.MEMORY))
        layers = [(each.weight.T, each.bias) for each in self.linears[1:]]
        return kinds.over_time(gists, layers)[:, : seen.shape[1]]

    def arrays(self):
        fused = (nn.utils.fuse_conv_bn_eval(*each[:2]) for each in self.eval().halvings)
        layers = [(each.weight.permute(1, 2, 3, 0), each.bias) for each in fused]
        layers += [(each.weight.T, each.bias) for each in self.linears]
        return [each.detach().numpy().astype(np.float16) for layer in layers for each in layer]


def glimpsed(maps, rates, random):
    """One take, perhaps mirrored and off centre, as a tracker that finds it late and loses it."""
    looks, length = np.arange(LOOKS), random.choice([random.integers(5, 20), LOOKS], p=(0.4, 0.6))
    start = random.integers(LOOKS - length + 1) * (random.random() < 0.8)
    judged = (looks >= start - BEYOND) & (looks < start + length + BEYOND)
    seen = (looks >= start) & (looks < start + length)
    for gap in random.integers(LOOKS, size=random.integers(3)):
        seen[gap : gap + random.integers(1, 4)] &= looks[gap] == start
    maps, rates = np.roll(maps[seen], random.integers(-1, 2, 2), (1, 2)), rates[seen]
    gains, rates[0] = random.uniform(0.85, 1.25, changes.MAPS).astype(np.float32) / 127, 0
    gains[EDGES] *= random.random() < 0.6
    if random.random() < 0.5:
        maps, gains[ACROSS], rates[:, 0] = maps[:, :, ::-1], -gains[ACROSS], -rates[:, 0]
    return torch.from_numpy(maps.copy()) * torch.from_numpy(gains), rates, seen, judged


def trained(maps, rates, traits, labels, epochs, random):
    network = Network().to(memory_format=torch.channels_last)
    steps = round(epochs * len(labels) / BATCH)
    adam = torch.optim.AdamW(network.parameters(), PACE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, PACE, steps, pct_start=0.1)
    traits = torch.tensor((traits - traits.mean(axis=(0, 1))) / TRAIT_SIZES, dtype=torch.float32)
    balance = torch.tensor(np.bincount(labels.ravel()) ** -0.5, dtype=torch.float32)
    right = []
    for step in range(1, steps + 1):
        chosen = random.integers(len(labels), size=BATCH)
        own, paces, seen, judged = zip(
            *(glimpsed(maps[n], rates[n], random) for n in chosen), strict=True
        )
        seen, judged = torch.tensor(np.array([seen, judged]))
        found = network(torch.cat(own), torch.tensor(np.concatenate(paces)), seen)[judged]
        scores, guessed = found.split([len(kinds.KINDS), len(TRAIT_SIZES)], dim=1)
        wanted = torch.tensor(labels[chosen])[judged]
        loss = nn.functional.cross_entropy(scores, wanted, balance, label_smoothing=0.02)
        loss = loss + nn.functional.smooth_l1_loss(guessed, traits[chosen][judged], beta=0.3)
        adam.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        adam.step()
        schedule.step()
        right.append((scores.argmax(1) == wanted).float().mean())
        if step % 500 == 0:
            print(f"step {step} of {steps}: {np.mean(right[-500:]):.1%} right", flush=True)
    return network


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--takes", type=int, default=4300)
    parser.add_argument("--epochs", type=float, default=23)
    options = parser.parse_args()
    torch.manual_seed(0)
    takes = [take(np.random.default_rng([1, n])) for n in range(options.takes)]
    data = map(np.array, zip(*takes, strict=True))
    network = trained(*data, options.epochs, np.random.default_rng(0))
    np.savez_compressed(kinds.WEIGHTS, *network.arrays())


if __name__ == "__main__":
    main()
