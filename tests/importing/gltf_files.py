"""Writes small glTF files, by the specification and with nothing of Shosa's."""

import base64
import json
import struct

import numpy as np

from importing.performer import PERFORMANCE, local_motion


class Gltf:
    def __init__(self, nodes=()):
        self.data = b""
        self.root = {"asset": {"version": "2.0"}, "nodes": list(nodes)}

    def add(self, kind, **item):
        self.root.setdefault(kind, []).append(item)
        return len(self.root[kind]) - 1

    def accessor(self, values, padding=0):
        values = np.asarray(values, "<f4").reshape(len(values), -1)
        kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values.shape[1]]
        rows = np.pad(values, ((0, 0), (0, padding)), constant_values=7)
        stride = {"byteStride": rows.shape[1] * 4} if padding else {}
        view = self.add(
            "bufferViews", buffer=0, byteOffset=len(self.data), byteLength=rows.nbytes, **stride
        )
        self.data += rows.tobytes()
        return self.add(
            "accessors", bufferView=view, componentType=5126, count=len(rows), type=kind
        )

    def animate(self, name="take"):
        self.add("animations", name=name, channels=[], samplers=[])

    def key(self, node, path, times, values, between="LINEAR", padding=0):
        animation = self.root["animations"][-1]
        target = {"node": node, "path": path}
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
        sampler = {"input": self.accessor(times), "output": self.accessor(values, padding)}
        animation["samplers"].append(sampler | {"interpolation": between})

    def save(self, path, uri=None):
        """A .gltf has its data inside, or else at `uri`, where the caller must put them."""
        buffer = {"byteLength": len(self.data)}
        if path.suffix == ".gltf":
            inside = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
            path.write_text(json.dumps(self.root | {"buffers": [buffer | {"uri": uri or inside}]}))
            return path
        text = json.dumps(self.root | {"buffers": [buffer]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return path


def animated(joints, performance=PERFORMANCE, *, padding=0, signs=1, **placing):
    """A joint that never moves has no channel. `signs` multiply the quaternions."""
    gltf, times = Gltf(), np.arange(len(performance.positions)) / 30
    gltf.animate()
    motion = local_motion(joints, performance, **placing)
    for index, (offset, rest, shifts, turns) in enumerate(motion):
        children = [child for child, joint in enumerate(joints) if joint.parent == index]
        node = {"translation": offset.tolist(), "rotation": rest.as_quat().tolist()}
        gltf.add("nodes", name=joints[index].name, children=children, **node)
        if not np.allclose(shifts, offset):
            gltf.key(index, "translation", times, shifts, padding=padding)
        if (turns * rest.inv()).magnitude().max() > 1e-9:
            keys = turns.as_quat() * np.resize(signs, (len(times), 1))
            gltf.key(index, "rotation", times, keys, padding=padding)
    return gltf
