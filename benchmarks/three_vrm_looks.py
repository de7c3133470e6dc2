"""Draws characters with Shosa and, below that, with three-vrm in Chromium under like light.

npm install --prefix FOLDER three @pixiv/three-vrm
python benchmarks/three_vrm_looks.py FOLDER OUT A.vrm [B.glb ...]

Both draw the bind pose. Only Shosa's pictures have shadows.
"""

import functools
import io
import json
import math
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from dataclasses import replace
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from shosa.formats.characters import load_character
from shosa.ik.build import head_centre
from shosa.motion.kinematics import BLANK_FACE, Pose
from shosa.motion.shading import Toon
from shosa.motion.skeleton import HEAD
from shosa.view import View
from shosa.view.background import Background

SIDE, GREY = 480, (0.5, 0.55, 0.6)
TOON_LIGHT, PBR_LIGHT = (0.92, 0.11, 0.05), (0.7, 0.68, 0.44)  # as in mtoon.glsl and pbr.glsl
CHROMIUM = "chromium --headless --no-sandbox --use-angle=swiftshader --enable-unsafe-swiftshader"
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
PATIENCE = 180  # s


def ours(path: Path, view: View) -> tuple[np.ndarray, dict[str, Any]]:
    """A strip of four shots, and the job that asks the page for the same."""
    character, camera, pictures, shots = load_character(path), view.camera, [], []
    skin = character.load_skin()
    rest, pose = skin.bind_positions, Pose(skin.bind_positions, skin.bind_orientations, BLANK_FACE)
    head, radius = rest[HEAD] + head_centre(character), character.girth.head_radius
    whole, close = (head * 0.55, 2.3 * (head[1] + radius)), (head, 8 * radius)
    for (target, distance), yaw in ((whole, 0.2), (close, 0.0), (close, -0.9), (whole, 2.6)):
        camera.look(target, yaw=yaw, pitch=0.05, distance=distance)
        view.draw([(character, pose)])
        pictures.append(np.asarray(view.screenshot()))
        sun = view.scene.light.toward + 0.8 * camera.axes()[2]
        shots.append({"eye": camera.eye.tolist(), "target": target.tolist(), "key": sun.tolist()})
    is_toon = any(isinstance(part.material.shading, Toon) for part in skin.parts)
    key, *ambient = TOON_LIGHT if is_toon else (PBR_LIGHT[0], 0.0, 0.0)
    light = [key, *ambient, *np.subtract(PBR_LIGHT[1:], ambient).tolist()]
    job = {"side": SIDE, "degrees": math.degrees(camera.field_of_view), "background": GREY}
    points = np.concatenate([part.mesh.positions for part in skin.parts])
    job["middle"] = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
    job["height"] = float(np.ptp(points[:, 1]))
    return np.hstack(pictures), job | {"shots": shots, "light": light}


def theirs(path: Path, job: dict[str, Any], packages: Path) -> np.ndarray:
    posted = queue.Queue[bytes]()

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self) -> None:
            posted.put(self.rfile.read(int(self.headers["Content-Length"])))

        def log_message(self, *_: object) -> None:
            pass

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        shutil.copy(Path(__file__).with_suffix(".html"), Path(folder, "index.html"))
        Path(folder, "model").symlink_to(path.resolve())
        Path(folder, "node_modules").symlink_to(packages.resolve() / "node_modules")
        Path(folder, "job.json").write_text(json.dumps(job))
        handler = functools.partial(Handler, directory=folder)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever).start()
            page = f"http://127.0.0.1:{server.server_port}/"
            command = [*CHROMIUM.split(), OFFLINE, f"--user-data-dir={folder}/profile", page]
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as browser:
                try:
                    answer = posted.get(timeout=PATIENCE)
                finally:
                    browser.terminate()
                    server.shutdown()
    if not answer.startswith(b"\x89PNG"):
        sys.exit(f"{path}: {answer.decode()}")
    return np.asarray(Image.open(io.BytesIO(answer)).convert("RGB"))


def main() -> None:
    packages, out, *paths = map(Path, sys.argv[1:])
    out.mkdir(exist_ok=True)
    with View((SIDE, SIDE), offscreen=True, quality="high", background=Background(GREY)) as view:
        view.show_scene(replace(view.scene, light=view.scene.light._replace(colour=(1, 1, 1))))
        for path in paths:
            own, job = ours(path, view)
            pair = np.array([own, theirs(path, job, packages)])
            Image.fromarray(np.vstack(pair)).save(out / f"{path.stem}.png")
            in_both = (np.abs(pair - np.multiply(GREY, 255)).max(axis=-1) > 3).all(axis=0)
            means = pair[:, in_both].mean(axis=1).round().astype(int).tolist()
            apart = np.median(np.abs(np.diff(pair[:, in_both].astype(int), axis=0)).max(axis=-1))
            print(f"{path.name}: means {means[0]} and {means[1]}; median difference {apart:.0f}")


if __name__ == "__main__":
    main()
