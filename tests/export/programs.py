"""Reads exports with programs that we did not write."""

import json
import os
import shutil
import subprocess
import sys
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from shosa.motion.skeleton import BONES

VALIDATE = """
const bytes = new Uint8Array(require("fs").readFileSync(process.argv[1]));
require("gltf-validator").validateBytes(bytes).then(r => console.log(JSON.stringify(r)));
"""


def missing(what):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def run(program, package, *arguments, **options):
    if not shutil.which(program):
        missing(f"{program}: apt-get install {package}")
    command = [program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True, **options).stdout


def need_video():
    try:
        import av  # noqa: F401
    except ImportError:
        missing('the video extra: pip install -e ".[video]"')


def validate(path):
    """The report of Khronos's validator."""
    modules = f"{sys.prefix}/node_modules"
    if not os.path.isdir(f"{modules}/gltf-validator"):  # noqa: PTH112
        missing("Khronos's validator: `make test` installs it with npm")
    environment = {**os.environ, "NODE_PATH": modules}
    return json.loads(run("node", "nodejs", "-e", VALIDATE, path, env=environment))


def probe(path):
    """What ffprobe says of a file's video stream."""
    arguments = "-v", "error", "-count_frames", "-show_streams", "-of", "json"
    (stream,) = json.loads(run("ffprobe", "ffmpeg", *arguments, path))["streams"]
    return stream


def decode(path):
    """(frames, height, width, 3) as ffmpeg shows them."""
    stream = probe(path)
    arguments = "-vsync", "0", "-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo"
    raw = run("ffmpeg", "ffmpeg", "-v", "error", "-i", path, *arguments, "-pix_fmt", "rgb24", "-")
    return (
        np.frombuffer(raw, np.uint8).reshape(-1, stream["height"], stream["width"], 3).astype(int)
    )


class Imported(NamedTuple):
    seconds: float
    places: dict  # each node's (frames, 3) in the world
    keys: dict  # each animated node's positions, rotations and scales

    def joints(self, prefix=""):
        return np.stack([self.places[prefix + bone] for bone in BONES], axis=1)


def assimp(path):
    dump = path.with_name(f"{path.name}.xml")
    run("assimp", "assimp-utils", "dump", path, dump, "-x")
    root = ElementTree.parse(dump).getroot()
    (animation,) = root.iter("Animation")
    keys = {
        channel.get("node"): [
            np.array([key.text.split() for key in channel.iter(f"{kind}Key")], float)
            for kind in ("Position", "Rotation", "Scaling")
        ]
        for channel in animation.iter("NodeAnim")
    }
    places = {}

    def visit(node, place, turn):
        name = node.get("name")
        matrix = np.array(node.find("Matrix4").text.split(), float).reshape(4, 4)
        rest = matrix[None, :3, 3], Rotation.from_matrix(matrix[None, :3, :3]).as_quat()
        offsets, rotations, *_ = keys.get(name, rest)
        places[name] = place + turn.apply(offsets)
        for child in node.findall("NodeList/Node"):
            visit(child, places[name], turn * Rotation.from_quat(rotations))

    visit(root.find("Scene/Node"), np.zeros(3), Rotation.identity())
    seconds = float(animation.get("duration")) / float(animation.get("tick_cnt"))
    return Imported(seconds, places, keys)
