"""The packets are read by the specification, from a loopback port that the test opens."""

import contextlib
import socket

import numpy as np
import pytest
from pythonosc.osc_packet import OscPacket
from scipy.spatial.transform import Rotation

import shosa
from shosa.motion.skeleton import BONE
from shosa.remote.vmc import VmcSender

TO_THE_THUMB = "Hips Spine Chest UpperChest RightShoulder RightUpperArm RightLowerArm RightHand"
TO_THE_THUMB += " RightThumbProximal RightThumbIntermediate RightThumbDistal"
TO_THE_TOES = "Hips LeftUpperLeg LeftLowerLeg LeftFoot LeftToes"


def frame_of(stage):
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(10)
        with contextlib.closing(VmcSender(f"127.0.0.1:{receiver.getsockname()[1]}")) as sender:
            sender.send(stage)
        found = {}
        while "/VMC/Ext/Blend/Apply" not in found:
            datagram = receiver.recv(65_000)
            assert len(datagram) <= 1400
            for each in OscPacket(datagram).messages:
                name, *numbers = each.message.params or [None]
                found.setdefault(each.message.address, {})[name] = numbers
    return found


def test_the_bones_give_the_agents_joints_in_unitys_space_and_the_shapes_its_face():
    stage = shosa.Stage()
    hana = stage.add_agent("hana", at=(1, 2), facing=0.7)
    hana.set_adverbs(mood=1)
    hana.play("wave")
    stage.step(1.0)
    frame = frame_of(stage)
    for chain, end in ((TO_THE_THUMB, "rightThumbDistal"), (TO_THE_TOES, "leftToes")):
        place, turn = np.zeros(3), Rotation.identity()
        for bone in map(frame["/VMC/Ext/Bone/Pos"].get, chain.split()):
            place, turn = place + turn.apply(bone[:3]), turn * Rotation.from_quat(bone[3:])
        assert place == pytest.approx(hana.positions[BONE[end]] * (-1, 1, 1), abs=1e-5)
    shapes = frame["/VMC/Ext/Blend/Val"]
    assert shapes["Joy"][0] > 0.5 and shapes["Sorrow"][0] < 0.1
    assert frame["/VMC/Ext/Root/Pos"] == {"root": [0, 0, 0, 0, 0, 0, 1]}


@pytest.mark.parametrize("address", ["", "39539", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:70000"])
def test_a_bad_address_is_explained(address):
    with pytest.raises(shosa.ShosaError, match="HOST:PORT"):
        VmcSender(address)
