import numpy as np
import wavesim.tinygrad
from tinygrad import Tensor


def test_a_forward_pass_matches_numpy(monkeypatch):
    monkeypatch.setattr(wavesim.tinygrad, "runs", [])
    rng = np.random.default_rng(0)
    x, first, second = (rng.standard_normal(shape, np.float32) / 4 for shape in [(8, 64), (64, 32), (32, 10)])
    inputs, hidden, last = (Tensor(array, device=wavesim.tinygrad.DEVICE) for array in (x, first, second))
    computed = ((inputs @ hidden).relu() @ last).softmax().numpy()

    weights = np.exp(np.maximum(x @ first, 0) @ second)
    np.testing.assert_allclose(computed, weights / weights.sum(axis=1, keepdims=True), rtol=1e-4)
    assert len(wavesim.tinygrad.runs) >= 3
