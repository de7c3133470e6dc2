"""Makes the part of a tape that plays into a tape of its own, with nothing from outside it."""

from pathlib import Path

from shosa import commands
from shosa.journal import poses
from shosa.journal.history import History
from shosa.journal.lines import Chunk, Tape
from shosa.journal.pruning import pruned
from shosa.scenes.files import Scene

WITH_WORDS = commands.Say, commands.Perform, commands.Deliver


def excerpt(
    tape: Tape, history: History, scene: Scene, path: Path, start: float, end: float
) -> Tape:
    """The tape to write to `path`, for the part from `start` to `end` on the stage's clock."""
    orders = [order for order in tape.orders if order.time <= end]
    if any(isinstance(order.command, WITH_WORDS) for order in orders):
        from shosa.journal.withholding import Withholding  # XML's modules are slow to import

        orders = Withholding(orders, history.until(end, len(orders)), start, end).orders
    orders = pruned(orders, scene, tape.header.seed, path.resolve().parent, start, end)
    return Tape(tape.header, orders, frames_between(tape, start, end))


def frames_between(tape: Tape, start: float, end: float) -> list[Chunk]:
    return [poses.cropped(chunk, start, end) for chunk in tape.between(start, end)]
