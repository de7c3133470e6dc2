"""Which act each of BML's behaviours becomes."""

from shosa.bml.acts.act import Act
from shosa.bml.acts.body_and_room import Filming, Posing, Waiting, Walking
from shosa.bml.acts.head_and_face import Expressing, Gazing, Nodding
from shosa.bml.acts.things import Fetching
from shosa.bml.acts.voice_and_hands import Gesturing, Speaking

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
    "shosa:grasp": Fetching,
    "shosa:release": Fetching,
    "shosa:routine": Fetching,
    "shosa:camera": Filming,
}
