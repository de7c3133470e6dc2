import threading
import types
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from shosa import cache
from shosa.motion.jit import kernel


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOSA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fetch(inputs=b"a", module="shosa.motion.quat"):
    """Whether it had to be baked."""
    baked = []

    def bake():
        baked.append(True)
        return {"x": np.arange(5.0)}

    array = cache.baked("test", inputs, module, bake)["x"]
    assert array.tolist() == [0, 1, 2, 3, 4]
    assert not array.flags.writeable
    return bool(baked)


def test_a_bake_is_reused_until_its_inputs_or_its_code_change(folder):
    assert [fetch(), fetch(), fetch(b"b"), fetch(module="shosa.motion.vec")] == [1, 0, 1, 1]


def test_a_bake_damaged_anywhere_is_made_again_or_still_reads_right(folder):
    fetch()
    (path,) = (folder / "bakes").iterdir()
    whole = path.read_bytes()
    for at in range(0, len(whole), 3):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        fetch()
    for length in (0, 10, len(whole) - 30):
        path.write_bytes(whole[:length])
        assert [fetch(), fetch()] == [True, False]


def doubled(x):
    return 2 * x


def test_a_cache_that_cannot_be_written_only_costs_time(folder):
    folder.write_text("a file in the way")
    assert [fetch(), fetch()] == [True, True]
    assert kernel(doubled)(21) == 42


def was_cached(function=doubled, argument=21):
    compiled = kernel(function)
    assert compiled(argument) == 2 * argument
    return bool(compiled.stats.cache_hits)


def test_a_kernel_that_is_cut_short_or_has_a_wrong_bit_is_compiled_and_kept_again(folder):
    was_cached()
    (path,) = folder.rglob("*.gz")
    whole = path.read_bytes()
    at = len(whole) // 3
    for damaged in (b"", whole[:40], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
        path.write_bytes(damaged)
        assert [was_cached(), was_cached()] == [False, True]


def test_each_signature_of_a_kernel_is_kept_apart(folder):
    assert [was_cached(argument=x) for x in (1, 0.25, 2, 0.75)] == [False, False, True, True]


def test_a_kernel_is_reused_by_a_copy_installed_elsewhere(folder):
    moved = doubled.__code__.replace(co_filename="/elsewhere/test_cache.py")
    assert [was_cached(), was_cached(types.FunctionType(moved, globals()))] == [False, True]


def test_a_digest_covers_what_a_module_imports_and_nothing_else(monkeypatch):
    def digest_after_editing(edited):
        with monkeypatch.context() as patch:
            read = cache._source
            patch.setattr(cache, "_source", lambda m: read(m) + "#" if m == edited else read(m))
            return cache.code_digest.__wrapped__("shosa.ik.posing")

    assert digest_after_editing("shosa.motion.vec") != cache.code_digest("shosa.ik.posing")
    assert digest_after_editing("shosa.verbs.bake") == cache.code_digest("shosa.ik.posing")


def test_copies_that_fill_the_cache_at_once_all_get_whole_bakes(folder):
    together, expected = threading.Barrier(4), np.arange(200_000.0)

    def bake():
        together.wait(60)
        return {"x": expected}

    def start(_):
        return [cache.baked("test", b"", "shosa.cache", bake)["x"] for _ in range(5)]

    with ThreadPoolExecutor(4) as pool:
        assert (np.array(list(pool.map(start, range(4)))) == expected).all()
    assert [path.suffix for path in (folder / "bakes").iterdir()] == [".npz"]
