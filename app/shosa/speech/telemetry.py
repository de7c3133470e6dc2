"""Keeps onnxruntime from reporting to its maker."""

import contextlib
import os


def turn_off() -> None:
    """Call this before importing any package that loads onnxruntime."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or importing it stores a device id
    with contextlib.suppress(ImportError):
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # Windows's event tracing has its own switch
