"""What the training of the two networks of `shosa.graphs.vision` has in common."""

import itertools

import numpy as np
import torch
from torch import nn

PACE, DECAY = 4e-3, 0.05  # Adam's settings
REPORTS = 20  # in a run


class Convolutions(nn.Module):
    """As `networks.convolved` runs them."""

    def __init__(self, channels, strides):
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Conv2d(a, b, 3, step, 1, bias=False), nn.BatchNorm2d(b), nn.ReLU(True))
            for (a, b), step in zip(itertools.pairwise(channels), strides, strict=True)
        )
        self.to(memory_format=torch.channels_last)

    def forward(self, maps):
        """What comes out of each layer. The channels are last."""
        maps, outs = maps.permute(0, 3, 1, 2), []
        for layer in self.layers:
            maps = maps + layer(maps) if layer[0].stride == (1, 1) else layer(maps)
            outs.append(maps.permute(0, 2, 3, 1))
        return outs


def train(network, loss_of_a_batch, steps):
    adam = torch.optim.AdamW(network.parameters(), PACE, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, PACE, steps, pct_start=0.08)
    losses, every = [], steps // REPORTS
    for step in range(1, steps + 1):
        parts = torch.stack(loss_of_a_batch())
        adam.zero_grad()
        parts.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        adam.step()
        schedule.step()
        losses.append(parts.detach().numpy())
        if step % every == 0:
            print(f"step {step} of {steps}:", np.mean(losses[-every:], axis=0).round(3), flush=True)


def save(path, convolutions, linears):
    fused = (nn.utils.fuse_conv_bn_eval(*each[:2]) for each in convolutions.eval().layers)
    layers = [(each.weight.permute(2, 3, 1, 0), each.bias) for each in fused]
    layers += [(each.weight.T, each.bias) for each in linears]
    arrays = (each.detach().numpy().astype(np.float16) for layer in layers for each in layer)
    np.savez_compressed(path, *arrays)
