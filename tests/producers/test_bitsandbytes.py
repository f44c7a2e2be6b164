"""The blockwise kernels in the libraries that bitsandbytes ships, each built by another ROCm release."""

from importlib.metadata import distribution
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest
from conftest import Array, Wavesim

BLOCK = 256
COUNT = 5 * BLOCK + 100

# The last template argument of the kernels.
EIGHT_BIT, NF4 = 0, 2

every_release = pytest.mark.parametrize("release", ["64", "70", "71", "714", "715", "72"])
both_formats = pytest.mark.parametrize("data_type", [EIGHT_BIT, NF4], ids=["8-bit", "nf4"])


def library(release: str) -> Path:
    # Importing the package would need torch.
    return Path(str(distribution("bitsandbytes").locate_file(f"bitsandbytes/libbitsandbytes_rocm{release}.so")))


def levels(data_type: int) -> Array:
    """What each code stands for. The caller chooses the 8-bit table; NF4's is built into the kernels."""
    if data_type == EIGHT_BIT:
        return (np.linspace(-1, 1, 256) ** 3).astype(np.float32)
    # NormalFloat: evenly spaced quantiles of the normal distribution, seven below zero and eight above.
    top = 1 - (1 / 32 + 1 / 30) / 2
    quantiles = np.array(
        [NormalDist().inv_cdf(p) for p in [*np.linspace(1 - top, 0.5, 8), *np.linspace(0.5, top, 9)[1:]]]
    )
    return (quantiles / quantiles.max()).astype(np.float32)


def pack(codes: Array, data_type: int) -> Array:
    return (codes if data_type == EIGHT_BIT else codes[0::2] * 16 + codes[1::2]).astype(np.uint8)


@every_release
@both_formats
@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_quantise(wavesim: Wavesim, random: np.random.Generator, release: str, data_type: int, dtype: type) -> None:
    x: Array = random.normal(0, 5, COUNT).astype(dtype)
    table = levels(data_type)
    peaks = np.maximum.reduceat(np.abs(x), np.arange(0, COUNT, BLOCK)).astype(np.float32)
    scaled = x / np.repeat(peaks, BLOCK)[:COUNT]
    nearest = pack(np.abs(scaled[:, None] - table).argmin(axis=1), data_type)

    element = "f" if dtype is np.float32 else "6__half"
    tail = "S0_PhS0_ii" if dtype is np.float32 else "S1_PhS1_ii"
    name = f"_Z18kQuantizeBlockwiseI{element}Li{BLOCK}ELi2ELi0ELi{data_type}EEvPfPT_{tail}"
    absmax, out, unused = np.zeros_like(peaks), np.zeros_like(nearest), np.zeros(1024, np.float32)
    arguments: list[Array | int] = [table, x, absmax, out, unused, 0, COUNT]
    wavesim.run(library(release), arguments, kernel=name, groups=len(peaks), block=BLOCK // 2)
    np.testing.assert_array_equal(absmax, peaks)
    np.testing.assert_array_equal(out, nearest)


@every_release
@both_formats
def test_dequantise(wavesim: Wavesim, random: np.random.Generator, release: str, data_type: int) -> None:
    table = levels(data_type)
    codes = random.integers(len(table), size=COUNT)
    # Work-items past the end of the data still load a scale, so there are two more than there are blocks.
    absmax = random.uniform(1, 9, 8).astype(np.float32)
    packed, out = pack(codes, data_type), np.zeros(COUNT, np.float32)

    name = f"_Z20kDequantizeBlockwiseIfLi512ELi64ELi8ELi{data_type}EEvPfPhS0_PT_ii"
    bytes_per_block = BLOCK * len(packed) // COUNT
    arguments: list[Array | int] = [table, packed, absmax, out, bytes_per_block, COUNT]
    wavesim.run(library(release), arguments, kernel=name, groups=-(-len(packed) // 512), block=64)
    np.testing.assert_allclose(out, table[codes] * np.repeat(absmax, BLOCK)[:COUNT], rtol=2e-6)
