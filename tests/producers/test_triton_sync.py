"""Triton kernels whose programs meet through locks and atomics draw no error, and one that lacks its lock does."""

import numpy as np
import pytest
import triton
import triton.language as tl
from conftest import Wavesim
from triton_kernels import build

PROGRAMS, BLOCK = 6, 256


@triton.jit
def locked_sum(total, x, lock, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    row = tl.load(x + tl.program_id(0) * BLOCK + at)
    while tl.atomic_cas(lock, 0, 1) == 1:
        pass
    tl.store(total + at, tl.load(total + at) + row)
    tl.debug_barrier()
    tl.atomic_xchg(lock, 0)


@triton.jit
def atomic_sum(total, x, unused, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    tl.atomic_add(total + at, tl.load(x + tl.program_id(0) * BLOCK + at))


@triton.jit
def last_program_sums(total, x, arrived, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    own = x + tl.program_id(0) * BLOCK + at
    tl.store(own, tl.load(own) + 1)
    tl.debug_barrier()
    if tl.atomic_add(arrived, 1) == tl.num_programs(0) - 1:
        sums = tl.zeros((BLOCK,), tl.int32)
        for row in range(tl.num_programs(0)):
            sums += tl.load(x + row * BLOCK + at) - 1
        tl.store(total + at, sums)


@triton.jit
def unlocked_sum(total, x, unused, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    tl.store(total + at, tl.load(total + at) + tl.load(x + tl.program_id(0) * BLOCK + at))


def add_rows(wavesim: Wavesim, function, x, hints):
    kernel, total = build(function, ["*i32"] * 3, BLOCK, hints), np.zeros(BLOCK, np.int32)
    arguments = [total, x.copy(), np.zeros(1, np.int32)]
    wavesim.run(wavesim.save("sum.s", kernel.asm["amdgcn"]), arguments, groups=PROGRAMS, lds=kernel.metadata.shared)
    return total


@pytest.mark.parametrize("hints", [False, True])
@pytest.mark.parametrize("function", [locked_sum, atomic_sum, last_program_sums])
def test_programs_that_synchronise(wavesim: Wavesim, random: np.random.Generator, function, hints: bool) -> None:
    x = random.integers(1, 1000, (PROGRAMS, BLOCK), np.int32)
    np.testing.assert_array_equal(add_rows(wavesim, function, x, hints), x.sum(axis=0))


def test_a_missing_lock_is_a_race(wavesim: Wavesim, random: np.random.Generator) -> None:
    with pytest.raises(AssertionError):
        add_rows(wavesim, unlocked_sum, random.integers(1, 1000, (PROGRAMS, BLOCK), np.int32), hints=False)
    assert "global-race" in wavesim.printed
