"""An experiment that runs beside the frame loop."""

import threading

from shosa.errors import ShosaError
from shosa.measures.lab import findings, runner
from shosa.measures.lab.request import Request

PATIENCE = 2.0  # s that closing waits for the trials' processes to be ended


class _Cancelled(Exception):
    pass


class LabJob:
    """Starts at once. When it is no longer `running`, it has an outcome or a problem."""

    def __init__(self, request: Request) -> None:
        self.task, self.share, self.problem = "Starting", 0.0, ""
        self.outcome: runner.Outcome | None = None
        self.table, self.sentences = findings.Table((), []), list[str]()
        self._cancelled = False
        self._thread = threading.Thread(target=self._work, args=(request,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def cancel(self) -> None:
        self._cancelled = True
        self._thread.join(PATIENCE)

    def _report(self, task: str, share: float) -> None:
        if self._cancelled:
            raise _Cancelled
        self.task, self.share = task, share

    def _work(self, request: Request) -> None:
        try:
            outcome = runner.run(request, self._report)
            self.table, self.sentences = findings.table(outcome), findings.sentences(outcome)
            self.outcome = outcome
        except _Cancelled:
            self.problem = "Cancelled."
        except ShosaError as error:
            self.problem = str(error)
        except Exception as error:  # a thread has no caller to raise it to
            self.problem = f"The trials failed: {error!r}"
