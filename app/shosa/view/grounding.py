"""The scenery leaves its ground on the world's node, for the marks and shadows that lie on it."""

from panda3d import core as p3d

from shosa.motion.ground import Ground

TAG = "ground"


def lay_ground(world: p3d.NodePath, ground: Ground) -> None:
    world.set_python_tag(TAG, ground)


def ground_of(world: p3d.NodePath) -> Ground:
    return world.get_python_tag(TAG) or Ground()
