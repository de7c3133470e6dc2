"""A Piper voice that hums: a real model of a few nodes, so that no test downloads one."""

import json

import numpy as np
import pytest

RATE, HOP, FRAMES = 22_050, 256, 3  # each phoneme id lasts FRAMES hops


def make_voice(folder, name="hum"):
    pytest.importorskip("piper")
    onnx = pytest.importorskip("onnx")
    from piper.phoneme_ids import DEFAULT_PHONEME_ID_MAP

    make, kinds = onnx.helper, onnx.TensorProto
    numbers = {"zero": 0, "one": 1, "frames": FRAMES, "hop": HOP, "pitch": 2 * np.pi * 220 / RATE}
    nodes = [
        make.make_node("Cast", ["input"], ["ids"], to=kinds.FLOAT),
        make.make_node("Mul", ["ids", "zero"], ["zeros"]),
        make.make_node("Add", ["zeros", "frames"], ["lengths"]),
        make.make_node("Ceil", ["lengths"], ["whole"]),
        make.make_node("ReduceSum", ["whole"], ["total"], keepdims=0),
        make.make_node("Mul", ["total", "hop"], ["count"]),
        make.make_node("Range", ["zero", "count", "one"], ["samples"]),
        make.make_node("Mul", ["samples", "pitch"], ["angles"]),
        make.make_node("Sin", ["angles"], ["output"]),
    ]
    inputs = {"input": kinds.INT64, "input_lengths": kinds.INT64, "scales": kinds.FLOAT}
    graph = make.make_graph(
        nodes,
        name,
        [make.make_tensor_value_info(key, kind, None) for key, kind in inputs.items()],
        [make.make_tensor_value_info("output", kinds.FLOAT, None)],
        [make.make_tensor(key, kinds.FLOAT, [], [value]) for key, value in numbers.items()],
    )
    model = make.make_model(graph, ir_version=8, opset_imports=[make.make_opsetid("", 15)])
    onnx.save(model, folder / f"{name}.onnx")
    settings = {
        "num_symbols": 256,
        "num_speakers": 1,
        "audio": {"sample_rate": RATE},
        "espeak": {"voice": "en-us"},
        "phoneme_id_map": DEFAULT_PHONEME_ID_MAP,
    }
    (folder / f"{name}.onnx.json").write_text(json.dumps(settings))
    return folder
