"""tinygrad's relocatable objects, which no linker has seen."""

import numpy as np
import tinygrad_kernels
from conftest import Array, Wavesim


def run(wavesim: Wavesim, kernel: tinygrad_kernels.Kernel, *buffers: Array) -> None:
    elf_type = kernel.relocatable_object[16]
    assert elf_type == 1
    wavesim.run(wavesim.save("kernel.o", kernel.relocatable_object), buffers, groups=kernel.groups, block=kernel.block)


def test_linear_relu(wavesim: Wavesim, random: np.random.Generator) -> None:
    a, b = random.normal(size=(64, 16)).astype(np.float32), random.normal(size=(16, 64)).astype(np.float32)
    out = np.zeros((64, 64), np.float32)
    run(wavesim, tinygrad_kernels.linear_relu(), out, a, b)
    np.testing.assert_allclose(out, np.maximum(a @ b, 0), atol=1e-5)


def test_matmul_f16(wavesim: Wavesim, random: np.random.Generator) -> None:
    a, b = random.normal(size=(2, 32, 32)).astype(np.float16)
    out = np.zeros((32, 32), np.float16)
    run(wavesim, tinygrad_kernels.matmul_f16(), out, a, b)
    np.testing.assert_allclose(out, a.astype(np.float64) @ b.astype(np.float64), rtol=1e-3, atol=1e-4)


def test_sum_of_exp(wavesim: Wavesim, random: np.random.Generator) -> None:
    x, out = random.normal(size=(4, 256)).astype(np.float32), np.zeros(4, np.float32)
    run(wavesim, tinygrad_kernels.sum_of_exp(), out, x)
    np.testing.assert_allclose(out, np.exp(x.astype(np.float64)).sum(axis=1), rtol=1e-5)
