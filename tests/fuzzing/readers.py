"""Each reader, with sound samples for it. What it accepts is used, and must pose soundly."""

import contextlib
import json
import warnings
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import soundfile

import shosa
from acted import act
from formats.characters.mannequin import Mannequin, picture
from formats.characters.packing import with_draco, with_meshopt
from formats.characters.test_faults import dressed
from fuzzing.mutations import mutated
from importing.fbx_files import Fbx
from importing.gltf_files import animated
from importing.performer import acclaim, bvh
from importing.rigs import PLAIN
from shosa.bml import script_files
from shosa.formats.logs.reader import LogFormat, read_log
from shosa.graphs.vision.footage import Video
from shosa.locomotion.spec import WalkerSpec
from shosa.paths import ASSETS
from shosa.remote import link
from shosa.remote.speeches import ClientSpeeches
from shosa.stage.casting import add_cast, put_on
from vowels import RATE, vowels

TESTS = Path(__file__).parents[1]
MESSAGES = (
    {"do": "play", "agent": "hana", "verb": "point", "hold": True, "target": [1, 1, 2], "id": 1},
    {"do": "go-to", "agent": "hana", "x": 1.0, "z": 0.5, "facing": 2.0},
    {"do": "follow", "agent": "ren", "points": [[0, 0], [1, 1], [-1, 1.5]]},
    {"do": "roam", "agent": "ren", "x": [-1, 1], "z": [-1, 2]},
    {"do": "say", "agent": "ren", "text": "It was 3.5 m, or 20% more.", "beats": True},
    {"do": "say", "agent": "ren", "text": "Ah.", "audio": "AAAAQACAAMA=", "rate": 8000},
    {"do": "start-speech", "agent": "hana", "rate": 24000, "queue": True},
    {"do": "set-adverbs", "agent": "hana", "adverbs": {"mood": 0.5, "speed": -1}},
    {"do": "look-at", "agent": "hana", "target": "ren", "influence": "head"},
    {"do": "move-viewer", "place": [0, 1.5, 3]},
    {"do": "reach", "agent": "hana", "hand": "left", "point": [0, 1.1, 0.4]},
    {"do": "set-reach-tasks", "agent": "hana", "tasks": {"balance": False}},
    {"do": "grasp", "agent": "hana", "prop": "fan", "hand": "right"},
    {"do": "assume", "agent": "ren", "posture": "kneel"},
    {"do": "set-flow", "motion": "wave", "flow": [[0, 1, 0, 0], [1, 0.5, 0.5, 0]], "attack": 0.2},
    {"do": "add-agent", "name": "kai", "character": "ren", "at": [0, 1], "facing": 1.0},
    {"do": "perform", "agent": "hana", "bml": '<bml id="a"><head lexeme="NOD" end="1.5"/></bml>'},
    {"do": "watch-poses", "rate": 30},
    {"do": "add-text", "agent": "hana", "action": 7, "text": "[happy] And **more**."},
    {"do": "add-audio", "agent": "hana", "action": 7, "audio": "AAAAQA==", "words": [["a", 0, 1]]},
    {"do": "end-speech", "agent": "hana", "action": 7},
    {"do": "set-attitude", "agent": "ren", "attitude": "thinking"},
    {"do": "set-listening", "agent": "ren", "listening": False},
    {"do": "set-idle", "agent": "ren", "amount": 1.5},
    {"do": "set-transition", "agent": "hana", "transition": "crossfade", "seconds": 0.3},
    {"do": "set-walker", "agent": "hana", "walker": "steps"},
    {"do": "steer", "agent": "hana", "vx": 0.5, "vz": -2.0, "facing": 1.0},
    {"do": "release", "agent": "hana", "at": [0.5, 0.0, 0.5]},
    {"do": "demonstrate", "agent": "hana", "routine": "hammer"},
    {"do": "offer-choices", "agent": "hana"},
    {"do": "choose", "agent": "hana", "choice": 1},
    {"do": "ask", "topic": "tatami"},
    {"do": "halt", "agent": "hana"},
    {"do": "stop", "agent": "ren"},
    {"do": "remove-agent", "agent": "ren"},
    {"do": "describe"},
    {"do": "get-poses"},
    {"do": "watch-sound", "on": False},
    {"do": "watch-feedback", "on": True},
)


def _peopled(scene="floor"):
    stage = shosa.Stage(scene)
    add_cast(stage, None, WalkerSpec())
    return stage


def _run(stage, *steps):
    for seconds in steps or (0.3, 1.5):
        stage.step(seconds)
        assert all(np.isfinite(each).all() for _, pose in stage.bodies() for each in pose)


def _clip(path):
    stage = _peopled()
    played = path.with_suffix(".amc") if path.suffix == ".asf" else path
    stage.agents["hana"].play(stage.load_clip(played))
    _run(stage, 0.1, 0.3)


def _mapping(path):
    _clip(path.with_name("a.bvh"))


def _character(path):
    stage = shosa.Stage()
    agent = stage.add_agent("guest", character=path)
    agent.play("wave")
    agent.go_to(1, 1)
    _run(stage)


def _verb(path):
    stage = _peopled()
    agent, name = stage.agents["hana"], stage.load_verb(path)
    agent.set_adverbs(mood=1, energy=-1)
    agent.play(name) if name in stage.gestures else agent.go_to(1, 1)
    _run(stage)


def _scene(path):
    stage = _peopled(path)
    agent = next(iter(stage.agents.values()))
    agent.demonstrate(stage.routines[0]) if stage.routines else agent.go_to(1, 1)
    _run(stage)


def _recording(path):
    """As the window does, which has no other word on a file until its preview has begun."""
    preview = shosa.preview_recording(path)
    for share in (0.7, 0.2, 1.0):
        preview.seek(share * preview.duration)
        assert all(np.isfinite(each.positions).all() for each in preview.agents.values())
    recording = shosa.open_recording(path)
    for share in (0.7, 0.2, 1.0):
        recording.seek(share * recording.duration)
        assert all(np.isfinite(pose.positions).all() for _, pose in recording.bodies())


def _script(path):
    file = script_files.load_script(path)
    put_on(stage := _peopled(file.scene or "room"), file)
    _run(stage, 0.5, 4.0)


def _client():
    return SimpleNamespace(watches_feedback=False, sound=None)


def _message(path):
    """A message that needs an earlier one is sent after it."""
    stage, own = _peopled("workshop" if path.stem == "demonstrate" else "room"), ClientSpeeches()
    message = path.read_bytes()
    if path.stem in ("add-text", "add-audio", "end-speech"):
        first = {"do": "start-speech", "agent": "hana", "rate": 8000}
        action = link._answer(stage, _client(), own, json.dumps(first))["result"]
        message = message.replace(b'"action": 7', b'"action": %d' % action)
    elif path.stem == "release":
        stage.agents["hana"].grasp("fan")
        stage.step(12.0)
    elif path.stem == "choose":
        stage.agents["hana"].offer_choices()
        stage.step(2.0)
    elif path.stem == "ask":
        put_on(stage, script_files.load_script(Path(script_files.TOUR)))
    answer = link._answer(stage, _client(), own, message)
    assert json.loads(link._text(answer))["type"] in ("reply", "error")
    _run(stage)
    if answer["type"] == "error":
        raise shosa.ShosaError(answer["error"])


def _sound(path):
    stage = _peopled()
    stage.agents["hana"].say("Ah, ah.", audio=path)
    _run(stage, 0.2, 0.5)


def _log(path):
    assert all(np.isfinite(rows[:, :4]).all() for rows in read_log(path, LogFormat()).values())


def _video(path):
    sizes = {shot.picture.size for shot in Video(path).shots()}
    assert len(sizes) == 1


def _write(path, text):
    path.write_text(text, "utf-8")
    return path


def _copies(folder, *files):
    return [_write(folder / file.name, file.read_text("utf-8")) for file in files]


def _acclaim(folder):
    return [
        _write(folder / f"a.{end}", text)
        for end, text in zip(("asf", "amc"), acclaim(PLAIN), strict=True)
    ]


def _fbx(folder):
    figure = Fbx().blink().texture("face.png", picture([[(0, 200, 0)]]))
    return [figure.save(folder / "binary.fbx"), figure.save(folder / "text.fbx", binary=False)]


def _mapped(folder):
    _write(folder / "a.bvh", bvh(PLAIN))
    keys = 'up = "y"\nscale = 0.01\nfps = 30\nrest = "file"\nfirst = 1\n[bones]\njaw = ""\n'
    return [_write(folder / "mapping.toml", f"format = 1\n{keys}")]


def _verbs(folder):
    act(folder / "plain.bvh", "wave")
    act(folder / "odd.bvh", "wave", before=2.0, size=1)
    built_in = (ASSETS / "verbs" / f"{name}.toml" for name in ("nod", "point", "sway", "walk"))
    return _copies(
        folder, *built_in, *sorted(TESTS.glob("verbs/*.toml")), TESTS / "stage/tilt_format_1.toml"
    )


def _scenes(folder):
    crowd = (ASSETS / "scenes/crowd.toml").read_text("utf-8").replace("198", "3")
    built_in = (ASSETS / "scenes" / f"{name}.toml" for name in ("room", "terrain", "workshop"))
    return [*_copies(folder, *built_in), _write(folder / "crowd.toml", crowd)]


def _recordings(folder):
    with shosa.Stage("room", record=folder / "a.shosa") as stage:
        add_cast(stage, None, WalkerSpec())
        for message in (each for each in MESSAGES if each["do"] != "offer-choices"):  # it is slow
            link._answer(
                stage,
                _client(),
                ClientSpeeches(),
                json.dumps(message),
            )
            stage.step(0.1)
    return [folder / "a.shosa", *_copies(folder, TESTS / "stage/presenting_format_1.shosa")]


def _sounds(folder):
    for path in (paths := [folder / f"a.{end}" for end in ("wav", "flac", "ogg", "aiff")]):
        soundfile.write(path, vowels(2), RATE)
    return paths


def _videos(folder):
    codecs = {"a.mp4": "libx264", "a.webm": "libvpx", "a.avi": "mpeg4", "raw.avi": "rawvideo"}
    codecs |= {"a.mov": "mpeg4", "a.mpg": "mpeg2video"}
    stripes = (np.indices((64, 80, 3)).sum(axis=0) * 9).astype(np.uint8)
    for name, codec in codecs.items():
        with av.open(folder / name, "w") as video:
            stream = video.add_stream(codec, 25, width=80, height=64)
            for shift in range(8):
                frame = av.VideoFrame.from_ndarray(np.roll(stripes, shift, axis=1))
                video.mux(stream.encode(frame))
            video.mux(stream.encode())
    return [folder / name for name in codecs]


def _logs(folder):
    rows = (f"{at / 30:.3f},{at / 50},0.5,1.57,3,{at // 20}" for at in range(60))
    return [_write(folder / "a.csv", "\n".join(["time,x,z,heading,goal_x,goal_z", *rows]))]


READERS = {  # how each is used, and how its samples are put in a folder
    "bvh": (_clip, lambda folder: [_write(folder / "a.bvh", bvh(PLAIN))]),
    "asf-amc": (_clip, _acclaim),
    "mapping": (_mapping, _mapped),
    "gltf-motion": (_clip, lambda folder: [animated(PLAIN).save(folder / "a.glb")]),
    "gltf-character": (
        _character,
        lambda folder: [dressed(v).save(folder / f"{v}.glb") for v in (None, 0, 1)],
    ),
    "meshopt": (_character, lambda folder: [with_meshopt(Mannequin()).save(folder / "a.glb")]),
    "draco": (_character, lambda folder: [with_draco(Mannequin()).save(folder / "a.glb")]),
    "fbx-motion": (_clip, _fbx),
    "fbx-character": (_character, _fbx),
    "verb": (_verb, _verbs),
    "scene": (_scene, _scenes),
    "recording": (_recording, _recordings),
    "bml": (_script, lambda folder: _copies(folder, *sorted(ASSETS.glob("scripts/*.bml")))),
    "socket": (
        _message,
        lambda folder: [_write(folder / f"{m['do']}.json", json.dumps(m)) for m in MESSAGES],
    ),
    "sound": (_sound, _sounds),
    "video": (_video, _videos),
    "log": (_log, _logs),
}


@contextlib.contextmanager
def damaged(samples, luck):
    """One of the samples, damaged in its place for the while."""
    path = luck.choice(samples)
    sound = path.read_bytes()
    path.write_bytes(mutated(path.name, sound, luck))
    try:
        yield path
    finally:
        path.write_bytes(sound)


def accepts(use, path):
    """Anything but a refusal or a sound result is raised, a warning from numpy too."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            use(path)
        except shosa.ShosaError as error:
            assert 0 < len(str(error).encode()) < 3000, "the message is not one to read"
            return False
    return True
