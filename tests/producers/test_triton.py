"""Triton's output as it comes: the text with its newer target name, and the code object."""

import numpy as np
import pytest
import triton_kernels
from conftest import Wavesim

both_forms = pytest.mark.parametrize("form", ["amdgcn", "hsaco"])


@both_forms
def test_softmax(wavesim: Wavesim, random: np.random.Generator, form: str) -> None:
    kernel = triton_kernels.softmax()
    x = random.normal(0, 3, (5, 400)).astype(np.float32)
    out = np.zeros_like(x)
    wavesim.run(wavesim.save("softmax", kernel.asm[form]), [out, x, 400], groups=5, lds=kernel.metadata.shared)
    weights = np.exp(x.astype(np.float64))
    np.testing.assert_allclose(out, weights / weights.sum(axis=1, keepdims=True), rtol=1e-5)


@both_forms
@pytest.mark.parametrize("lds_is_given", [True, False])
def test_wmma_matmul(wavesim: Wavesim, random: np.random.Generator, form: str, lds_is_given: bool) -> None:
    kernel = triton_kernels.matmul()
    assert "v_wmma_f32_16x16x16_f16" in kernel.asm["amdgcn"]
    a, b = random.normal(size=(2, 96, 96)).astype(np.float16)
    c = np.zeros((96, 96), np.float32)
    lds = {"lds": kernel.metadata.shared} if lds_is_given else {}
    wavesim.run(wavesim.save("matmul", kernel.asm[form]), [c, a, b, 96], groups=(3, 3), **lds)
    np.testing.assert_allclose(c, a.astype(np.float64) @ b.astype(np.float64), atol=1e-4)
    assert ("--lds" in wavesim.printed) != lds_is_given
