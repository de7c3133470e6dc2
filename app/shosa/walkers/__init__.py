"""Ways of walking, behind one protocol, and route finding."""

from collections.abc import Callable

from shosa.motion.ground import Ground
from shosa.walkers.protocol import Walker
from shosa.walkers.steps.walker import StepsWalker

WALKERS: dict[str, Callable[[Ground], Walker]] = {"steps": StepsWalker}
