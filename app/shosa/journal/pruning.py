"""Takes out of a recording's commands the files in other folders that it does not need."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from shosa import commands
from shosa.journal import named_files
from shosa.journal.lines import Order
from shosa.journal.replay import outcome
from shosa.scenes.files import Scene

Changes = list[tuple[int, Order | None]]  # by index: the order to write instead, or none


def pruned(
    orders: Sequence[Order], scene: Scene, seed: int, folder: Path, start: float, end: float
) -> list[Order]:
    """Leave out each clip, verb and departed agent's file without which the part is the same.

    That is found by playing the commands again: first without all of them, then by halves.
    """
    candidates = list(_candidates(orders, folder, start))
    if not candidates:
        return list(orders)
    wanted = outcome(orders, scene, seed, start, end)
    accepted: Changes = []
    waiting = [candidates]
    while waiting:
        group = waiting.pop()
        if outcome(_changed(orders, accepted + group), scene, seed, start, end) == wanted:
            accepted += group
        elif len(group) > 1:
            waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
    return _changed(orders, accepted)


def _candidates(
    orders: Sequence[Order], folder: Path, start: float
) -> Iterator[tuple[int, Order | None]]:
    departed = set()
    for at, order in reversed(list(enumerate(orders))):
        command, paths = order.command, [Path(file.path) for file in order.files]
        if isinstance(command, commands.RemoveAgent) and order.time <= start:
            departed.add(command.agent)
        elif not _are_elsewhere(paths, folder):
            continue
        elif isinstance(command, commands.LoadClip | commands.LoadVerb):
            yield at, None
        elif isinstance(command, commands.AddAgent) and command.name in departed:
            yield at, Order(order.time, replace(command, character=None, motions=()))
        elif (
            isinstance(command, named_files.WITH_CLIPS)
            and getattr(command, "agent", "") in departed
        ):
            yield at, Order(order.time, replace(command, motions=()))


def _are_elsewhere(paths: list[Path], folder: Path) -> bool:
    """A missing file does not count, since playing without it would prove nothing."""
    return all(map(Path.is_file, paths)) and not all(p.is_relative_to(folder) for p in paths)


def _changed(orders: Sequence[Order], changes: Changes) -> list[Order]:
    instead = dict(changes)
    return [kept for at, order in enumerate(orders) if (kept := instead.get(at, order))]
