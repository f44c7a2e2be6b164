import importlib

import numpy as np
import pytest
import wavesim.triton


@pytest.fixture
def example(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "python/examples")
    return importlib.import_module("rank_matmul")


def test_a_matmul_matches_numpy(example):
    a, b = np.random.default_rng(0).standard_normal((2, 64, 64)).astype(np.float16)
    c = np.zeros((64, 64), np.float32)
    compiled = example.build(tile=32, depth=32, warps=2)
    run = wavesim.triton.run(compiled, (2, 2), c, a, b, 64)
    np.testing.assert_allclose(run.output("c"), a.astype(np.float32) @ b.astype(np.float32), atol=1e-3)
    assert [found for found in run.findings if found.severity == "error"] == []

    assert wavesim.triton.compare(compiled, example.build(32, 16, 2), (2, 2), c, a, b, 64, atol=1e-3).verdict == "equal"
    with pytest.raises(wavesim.Error, match="float64"):
        wavesim.triton.run(compiled, (2, 2), np.zeros((64, 64)), a, b, 64)


def test_larger_tiles_rank_higher(example):
    assert [config for _, config, _ in example.rank(1024, [(16, 16, 1), (64, 32, 4)])] == [(64, 32, 4), (16, 16, 1)]
