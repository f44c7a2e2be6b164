import importlib

import numpy as np
import pytest
import triton
import triton.language as tl
import wavesim.triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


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


def test_builds_with_other_tiles_and_warps_are_compared(example):
    def grid(meta):
        return (meta["n"] // meta["TILE"],) * 2

    builds = example.build(tile=32, depth=32, warps=2), example.build(tile=64, depth=16, warps=4)
    comparison = wavesim.triton.compare(*builds, grid, "f32[4096]", "f16[4096]", "f16[4096]", 64, rtol=1e-3)
    assert comparison.verdict == "equal"
    for side, build, groups in zip(["before", "after"], builds, [[2, 2, 1], [1, 1, 1]], strict=True):
        launch = comparison.json[side]["launch"]
        assert (launch["groups"], launch["lds_bytes"]) == (groups, build.metadata.shared)


def test_mistakes_are_named(example):
    compiled = example.build(tile=32, depth=32, warps=2)
    for grid, args, message in [
        (1, [np.zeros(9), None, None, 32], "float64"),
        (1, [None, None, None, 32.5], "n is i32"),
        (1, [None, None, None, 32, 32, 32], "constexprs"),
        (64 / 32, [None, None, None, 32], "a grid is"),
    ]:
        with pytest.raises(wavesim.Error, match=message):
            wavesim.triton.run(compiled, grid, *args)
    with pytest.raises(wavesim.Error, match=r"0 \(c\), 1 \(a\), 2 \(b\), 3 \(n\)"):
        wavesim.triton.run(compiled, 1, None, None, None, 32).output("d")


def test_larger_tiles_rank_higher(example):
    assert [config for _, config, _ in example.rank(1024, [(16, 16, 1), (64, 32, 4)])] == [(64, 32, 4), (16, 16, 1)]


@triton.jit
def gather(out, x, stride, last):
    at = tl.arange(0, 8)
    tl.store(out + at, tl.where(at == 7, last, tl.load(x + at * stride)))


def test_strides_and_the_bits_of_scalars_arrive():
    source = ASTSource(gather, {"out": "*fp32", "x": "*fp32", "stride": "i32", "last": "fp32"})
    compiled = triton.compile(source, target=GPUTarget("hip", "gfx1100", 32))
    x = np.arange(64, dtype=np.float32).reshape(8, 8).T
    for last, bits in (-0.0, 0x80000000), (-np.nan, 0xFFC00000), (np.uint32(0x7FC01234).view(np.float32), 0x7FC01234):
        out = wavesim.triton.run(compiled, 1, np.zeros(8, np.float32), x, x.strides[1] // 4, last).output("out")
        np.testing.assert_array_equal(out[:7], x[0, :7])
        assert out.view(np.uint32)[7] == bits
