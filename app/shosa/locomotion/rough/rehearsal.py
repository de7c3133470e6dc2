"""Compiles what a walker needs on rough ground, which is otherwise done at its first step."""

from shosa.anim.base_pose import BASE_POSE
from shosa.locomotion.spec import WalkerSpec, prepare
from shosa.motion.gait import Gait
from shosa.motion.ground import Ground, Slab
from shosa.motion.jit import records
from shosa.motion.skeleton import REFERENCE


def compile_kernels(choice: WalkerSpec) -> None:
    walker = prepare(choice).walker(Ground(slabs=(Slab(0.0, 0.0, 1.0, 1.0, 0.0, 0.1, 0.1),)))
    walker.add(0, REFERENCE, (0.0, 0.0), 0.0, Gait())
    walker.advance(0.0, records(1, BASE_POSE))
