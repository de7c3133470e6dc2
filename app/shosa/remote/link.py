"""Carries out clients' messages on a stage, and tells them what happens. See `docs/socket.md`."""

import dataclasses
import time
from collections.abc import Sequence
from importlib import metadata
from typing import Any

import msgspec

from shosa import commands, values, vocabulary
from shosa.actions.events import Event
from shosa.errors import BadValueError, ShosaError, unknown
from shosa.ik.gaze import CAMERA
from shosa.journal import named_files
from shosa.motion.kinematics import FACE_WEIGHTS
from shosa.motion.skeleton import BONES, HIPS, UPPER_CHEST
from shosa.remote import feedback, speeches
from shosa.remote.server import Client, Server
from shosa.remote.sound import SoundFeed
from shosa.speech import voices
from shosa.stage.script_sounds import perform_command
from shosa.stage.stage import Stage
from shosa.verbs.posture_graph import posture_graph
from shosa.vocabulary import spelt

PROTOCOL = 1
MOST_AGENTS = 200
MOST_POSE_RATE = 120.0
BUDGET = 0.004  # s of a frame after which the remaining messages wait for the next
DECIMALS = 5
# Messages that are not the stage's commands.
OWN = ("describe", "get-poses", "watch-poses", "watch-feedback", "watch-sound")
READ_FILES = ("load-verb", "load-clip")
# From voices, videos and recordings.
INTERNAL = (
    "use-voices",
    "deliver",
    "say-more",
    "begin-performance",
    "enact",
    "withhold",
    "resume-from",
    "perform-overlapping",
)

COMMANDS = {
    str(each.tag): each.cls
    for each in msgspec.inspect.type_info(commands.Command).types  # type: ignore[attr-defined]
} | speeches.MESSAGES


class Link:
    def __init__(self, server: Server) -> None:
        self.server, self._feedback = server, feedback.Feedback()
        self._speeches: dict[Client, speeches.ClientSpeeches] = {}

    def listen(self, stage: Stage) -> None:
        """Call before each frame's steps. Clients take turns, so none can crowd out another."""
        clients, until = self.server.clients, time.perf_counter() + BUDGET
        for client in [each for each in self._speeches if each not in clients]:
            self._speeches.pop(client).end_all()
        for client in clients:
            if not client.greeted:
                client.greeted, self._speeches[client] = True, speeches.ClientSpeeches()
                client.send(_text({"type": "hello", **_describe(stage)}))
        while time.perf_counter() < until and (waiting := [c for c in clients if c.inbox]):
            for client in waiting:
                client.send(_text(_answer(stage, client, self._speeches[client], client.inbox[0])))
                client.inbox.popleft()

    def tell(self, stage: Stage, events: Sequence[Event]) -> None:
        """Call after each step."""
        clients, poses = [client for client in self.server.clients if client.greeted], ""
        for event in events if clients else ():
            text = _text({"type": "event", **dataclasses.asdict(event)})
            for client in clients:
                client.send(text)
        for element in (element for event in events for element in self._feedback.of(event)):
            for client in clients:
                if client.watches_feedback:
                    client.send(element)
        for client in clients:
            for message in client.sound.messages(stage) if client.sound else ():
                client.send(_text(message))
            if client.pose_rate and (frame := stage.time * client.pose_rate // 1) != client.posed:
                client.posed, poses = frame, poses or _text({"type": "poses", **_poses(stage)})
                client.offer_pose(poses)

    def notify(self, title: str, text: str) -> None:
        """Pass on a notice that a kiosk does not show."""
        for client in self.server.clients:
            if client.greeted:
                client.send(_text({"type": "notice", "title": title, "text": text}))


def _answer(
    stage: Stage, client: Client, own: speeches.ClientSpeeches, message: str | bytes
) -> dict[str, object]:
    label, fields = None, dict[str, Any]()
    try:
        fields = _parse(message)
        label = fields.pop("id", None)
        if not isinstance(label, str | int | None):
            label = None
            raise BadValueError("id must be text or a whole number")
        return {"type": "reply", "id": label, "result": _carry_out(stage, client, own, fields)}
    except (ShosaError, msgspec.ValidationError) as error:
        if client.watches_feedback and fields.get("do") == "perform":
            client.send(feedback.refusal(str(fields.get("bml")), str(error)))
        return {"type": "error", "id": label, "error": str(error)}


def _parse(message: str | bytes) -> dict[str, Any]:
    try:
        text = (message if isinstance(message, str) else message.decode()).lstrip("\ufeff")
        if text.lstrip().startswith("<"):
            return {"do": "perform", "bml": text}
        fields = msgspec.json.decode(text)
    except (ValueError, RecursionError) as error:
        raise BadValueError(f"this is neither JSON nor BML: {error}") from None
    if not isinstance(fields, dict):
        raise BadValueError('a message is one object, such as {"do": "describe"}')
    return {spelt(key, ("do", "id", "rate", "on")): value for key, value in fields.items()}


def _carry_out(
    stage: Stage, client: Client, own: speeches.ClientSpeeches, fields: dict[str, Any]
) -> object:
    do = fields["do"] = spelt(fields.get("do"), [*COMMANDS, *OWN])
    if do == "describe":
        return _describe(stage)
    if do == "watch-poses":
        client.pose_rate = values.number("rate", fields.get("rate", 30), 0, MOST_POSE_RATE)
        return None
    if do == "get-poses":
        return _poses(stage)
    if do == "watch-feedback":
        client.watches_feedback = values.flag("on", fields.get("on", True))
        return None
    if do == "watch-sound":
        return _watch_sound(stage, client, on=values.flag("on", fields.get("on", True)))
    if do in READ_FILES:
        _refuse_path(str(do))
    allowed = [name for name in COMMANDS if name not in (*READ_FILES, *INTERNAL)]
    if do not in allowed:
        raise BadValueError(unknown("`do`", do, [*allowed, *OWN]))
    keys = ["do", "id", *(key for key in COMMANDS[str(do)].__struct_fields__ if key != "sounds")]
    fields = {spelt(key, keys): value for key, value in fields.items()}
    for key in fields.keys() - keys:
        raise BadValueError(unknown(f"key of {do}", key, keys))
    if do in speeches.MESSAGES:
        return own.carry_out(stage, msgspec.convert(fields, COMMANDS[str(do)]))
    if isinstance(name := fields.get("target"), str):
        fields["target"] = _place_of(stage, name, follows=do == "look-at")
    command = named_files.with_paths(msgspec.convert(fields, COMMANDS[str(do)]), _refuse_path)
    if isinstance(command, commands.AddAgent) and len(stage.agents) >= MOST_AGENTS:
        raise BadValueError(f"the socket adds no agents beyond {MOST_AGENTS}")
    if isinstance(command, commands.Perform):
        command = perform_command(command.bml, command.agent, None)
    return stage.submit(command)


def _watch_sound(stage: Stage, client: Client, *, on: bool) -> bool:
    """Returns whether there are voices. The fetched ones are loaded for the first who asks."""
    if on and not stage.probe.is_voiced and voices.at_hand():
        stage.use_voices()
    client.sound = (client.sound or SoundFeed(stage.time)) if on else None
    return stage.probe.is_voiced


def _place_of(stage: Stage, name: str, *, follows: bool) -> object:
    """A target may be named as in BML. Only a gaze goes on following an agent or the camera."""
    places: dict[str, object] = {**stage.probe.landmarks}
    places[CAMERA] = CAMERA if follows else stage.probe.viewer.place
    if name in stage.agents:
        return name if follows else stage.agents[name].positions[UPPER_CHEST].tolist()
    return places[vocabulary.choice("target", name, [*places, *stage.agents])]


def _refuse_path(_: str) -> str:
    raise BadValueError(
        "the socket takes no file paths, and only the built-in characters; give files to "
        "`shosa serve` when it starts"
    )


def _describe(stage: Stage) -> dict[str, object]:
    return {
        "protocol": PROTOCOL,
        "version": metadata.version("shosa"),
        "time": stage.time,
        "scene": stage.scene.name,
        "agents": list(stage.agents),
        "gestures": [*stage.gestures, *stage.clips],
        "adverbs": stage.probe.library.axes,
        "things": list(stage.things),
        "postures": list(posture_graph().posture),
        "bones": BONES,
        "face": FACE_WEIGHTS,
    }


def _poses(stage: Stage) -> dict[str, object]:
    agents = {
        name: {
            "hips": pose.positions[HIPS].round(DECIMALS).tolist(),
            "rotations": agent.rotations.round(DECIMALS).tolist(),
            "face": pose.face.round(DECIMALS).tolist(),
        }
        for (name, agent), (_, pose) in zip(stage.agents.items(), stage.bodies(), strict=True)
    }
    return {"time": stage.time, "agents": agents}


def _text(message: dict[str, object]) -> str:
    return msgspec.json.encode(message, enc_hook=lambda number: number.item()).decode()
