"""Videos of a stick figure over clutter, drawn with nothing of the matcher's."""

import cv2
import numpy as np

import shosa
from shosa.motion.skeleton import HEAD, PARENTS

SIZE, FPS, PIXELS_A_METRE = (240, 180), 15, 70


def performance(*steps):
    """Ren's joints in each frame. A step is what he is told, and for how many seconds."""
    stage, frames = shosa.Stage(seed=5), []
    ren = stage.add_agent("ren", facing=0.6)
    for tell, seconds in steps:
        tell(ren)
        for _ in range(round(seconds * FPS)):
            stage.step(1 / FPS)
            frames.append(ren.positions)
    return frames


def pictures(frames):
    """None is a frame of the empty room."""
    random = np.random.default_rng(0)
    room = cv2.resize(random.uniform(110, 230, (9, 12, 3)), SIZE, interpolation=cv2.INTER_NEAREST)
    for joints in frames:
        picture = (room * random.normal(1, 0.02) + random.normal(0, 4, room.shape)).clip(0, 255)
        picture = picture.astype(np.uint8)
        if joints is not None:
            pixels = (joints[:, :2] * (PIXELS_A_METRE, -PIXELS_A_METRE) + (120, 165)).astype(int)
            for bone, parent in enumerate(PARENTS[1:], 1):
                width = 15 if bone in range(9, 12) else 9 if bone < 9 else 5
                cv2.line(
                    picture, pixels[bone].tolist(), pixels[parent].tolist(), (90, 20, 10), width
                )
            cv2.circle(picture, (pixels[HEAD] - (0, 5)).tolist(), 8, (10, 20, 90), -1)
        yield picture


def film(path, frames):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, SIZE)
    for picture in pictures(frames):
        writer.write(picture)
    writer.release()
    return path


def squat():
    """One empty frame, 1.5 s of standing, and then a squat for 3.5 s."""
    return [None, *performance((lambda _: None, 1.5), (lambda ren: ren.assume("squat"), 3.5))]
