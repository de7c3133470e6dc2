"""A stage's commands and history, the older of which are kept on disk instead of in memory.

A recording needs every command since the stage began, with its sound, so none can be dropped.
"""

import contextlib
import pickle
import tempfile
import weakref
from collections.abc import Iterable
from typing import IO

from shosa.actions.events import Event
from shosa.errors import FileError
from shosa.journal.history import History
from shosa.journal.lines import Order
from shosa.paths import cache_folder

MOST_IN_MEMORY = 200  # commands and events


class Past:
    def __init__(self, orders: Iterable[Order], history: History) -> None:
        self._orders, self._history = list(orders), history
        self._count = len(self._orders)
        self._file: IO[bytes] | None = None  # which has no name, and goes with the process
        self._ends = [0]  # of the batches in it
        self._most = MOST_IN_MEMORY

    def note_order(self, order: Order, result: object) -> None:
        self._history.note_command(self._count, order.command, result)
        self._orders.append(order)
        self._count += 1
        self._store_if_full()

    def note_events(self, events: list[Event]) -> None:
        if events:
            self._history.note_events(events)
            self._store_if_full()

    def read(self) -> tuple[list[Order], History]:
        """Copies of all the commands, and of the whole history."""
        orders, history = list[Order](), History()
        for more, part in (*self._stored(), (self._orders, self._history)):
            orders += more
            history.actions |= part.actions
            history.events += part.events
        return orders, history

    def _stored(self) -> list[tuple[list[Order], History]]:
        if not self._file:
            return []
        try:
            self._file.seek(0)
            return [pickle.load(self._file) for _ in self._ends[1:]]
        except OSError as error:
            raise FileError(f"the stage's earlier commands cannot be read: {error}") from None

    def _store_if_full(self) -> None:
        if len(self._orders) + len(self._history.events) < self._most:
            return
        batch = pickle.dumps((self._orders, self._history))
        self._most += MOST_IN_MEMORY  # on a full disk they stay in memory until the next try
        with contextlib.suppress(OSError):
            file = self._file = self._file or self._open()
            file.seek(self._ends[-1])
            if file.write(batch) == len(batch):
                self._ends.append(file.tell())
                self._orders, self._history, self._most = [], History(), MOST_IN_MEMORY

    def _open(self) -> IO[bytes]:
        """In the cache if it can be, since the temporary folder may itself be memory."""
        try:
            file = tempfile.TemporaryFile(buffering=0, dir=cache_folder())  # noqa: SIM115
        except OSError:
            file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file
