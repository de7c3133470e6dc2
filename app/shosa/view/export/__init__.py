"""Turns a recording into a video, a picture or a motion file. It needs no display.

    notices = export(Request(Path("demo.shosa"), Path("demo.mp4"), rcc=True), report)

`report(task, share)` is called many times a second, and may raise to cancel. `Job` does the same
work in another process.
"""

from shosa.view.export.job import Job
from shosa.view.export.outputs import export
from shosa.view.export.request import FORMATS, Request

__all__ = ["FORMATS", "Job", "Request", "export"]
