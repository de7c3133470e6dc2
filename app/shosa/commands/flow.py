"""Keyed routines, and how keys are mixed with physics."""

from shosa import values
from shosa.actions.body import Body
from shosa.actions.routine import routine_named
from shosa.commands.base import AgentCommand, StageCommand
from shosa.errors import BadValueError
from shosa.simulation import Simulation
from shosa.verbs.flow import timeline


class Demonstrate(AgentCommand):
    routine: str

    def direct(self, body: Body, simulation: Simulation) -> int:
        return body.start(routine_named(simulation, body, self.routine))


class SetFlow(StageCommand):
    """What is left out stays as it is."""

    motion: str  # a gesture or a routine
    flow: tuple[tuple[float, ...], ...] | None = None
    attack: float | None = None
    decay: float | None = None

    def __post_init__(self) -> None:
        if self.flow is not None:
            if not hasattr(self.flow, "__len__") or getattr(self.flow, "ndim", 2) == 0:
                raise BadValueError(f"flow must be a list of entries, not {self.flow!r:.60}")
            self.flow = timeline.checked(self.flow)
        if self.attack is not None:
            self.attack = values.number("attack", self.attack, -1, 1)
        if self.decay is not None:
            self.decay = values.number("decay", self.decay, -1, 1)

    def carry_out(self, simulation: Simulation) -> None:
        motion, layer = simulation.motion_named(self.motion), simulation.cast.gesture_layer
        given = {key: getattr(self, key) for key in timeline.Shaping._fields}
        changes = {key: value for key, value in given.items() if value is not None}
        shaping = simulation.shaping(motion)._replace(**changes)
        if motion in simulation.routines:
            simulation.shapings[motion] = shaping
        else:
            from shosa.verbs.flow.gestures import shaped  # its imports are slow

            layer.learn(shaped(layer.library.gesture(motion), shaping))
