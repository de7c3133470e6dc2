"""OpenCV, which is an extra. It is told to keep its own complaints off the terminal."""

import importlib
import os
from typing import Any

from shosa import extras
from shosa.errors import ShosaError

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")

try:
    cv2: Any = importlib.import_module("cv2")
except ImportError:
    raise ShosaError(extras.missing("camera", "reading a video or a camera")) from None

if "OPENCV_LOG_LEVEL" not in os.environ:
    (cv2 if hasattr(cv2, "setLogLevel") else cv2.utils.logging).setLogLevel(0)
