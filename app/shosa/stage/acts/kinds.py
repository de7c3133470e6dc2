"""Which act each of BML's behaviours becomes."""

from shosa.stage.acts.act import Act
from shosa.stage.acts.body_and_room import Filming, Posing, Waiting, Walking
from shosa.stage.acts.head_and_face import Expressing, Gazing, Nodding
from shosa.stage.acts.things import Handling
from shosa.stage.acts.voice_and_hands import Gesturing, Speaking

ACTS: dict[str, type[Act]] = {
    "speech": Speaking,
    "gesture": Gesturing,
    "pointing": Gesturing,
    "head": Nodding,
    "headDirectionShift": Gazing,
    "gaze": Gazing,
    "gazeShift": Gazing,
    "faceLexeme": Expressing,
    "face": Expressing,
    "faceShift": Expressing,
    "posture": Posing,
    "postureShift": Posing,
    "locomotion": Walking,
    "wait": Waiting,
    "shosa:grasp": Handling,
    "shosa:release": Handling,
    "shosa:routine": Handling,
    "shosa:camera": Filming,
}
