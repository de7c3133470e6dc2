"""The whole state of a stage: its world, and the scripts that are being performed in it."""

from shosa.actions.world import World
from shosa.bml.realizer import Realizer
from shosa.scenes.files import Scene


class Simulation(World):
    """Only commands change it, and `advance_to`. Seeking keeps deep copies of it."""

    def __init__(self, scene: Scene, seed: int) -> None:
        super().__init__(scene, seed)
        self.realizer = Realizer(self)
