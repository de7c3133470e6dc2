"""Keeps built-in models in the user's cache, since building them would be a third of a start."""

import pickle
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from shosa.cache import Arrays, baked

Model = TypeVar("Model")


def cached_model(inputs: object, module: str, build: Callable[[], Model]) -> Model:
    """`inputs` are told apart by their `repr`, and `module` imports all that `build` uses."""

    def bake() -> Arrays:
        return {"pickled": np.frombuffer(pickle.dumps(build()), np.uint8)}

    stored = baked("model", repr((inputs, np.__version__)).encode(), module, bake)
    model: Model = pickle.loads(stored["pickled"].data)
    return model
