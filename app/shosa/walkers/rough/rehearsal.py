"""Compiles what a walker needs on rough ground, which is otherwise done at its first step."""

from shosa.motion.gait import Gait
from shosa.motion.ground import Ground, Slab
from shosa.motion.jit import records
from shosa.motion.skeleton import REFERENCE
from shosa.walkers.choice import Choice, prepare
from shosa.walkers.protocol import CARRIAGE


def compile_kernels(choice: Choice) -> None:
    walker = prepare(choice).walker(Ground(slabs=(Slab(0.0, 0.0, 1.0, 1.0, 0.0, 0.1, 0.1),)))
    walker.add(0, REFERENCE, (0.0, 0.0), 0.0, Gait())
    walker.advance(0.0, records(1, CARRIAGE))
