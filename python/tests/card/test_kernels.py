"""Triton kernels and their tests, written for a card. Nothing here knows of wavesim.

`test_triton_driver.py` runs this file under `pytest --wavesim`.
"""

import pytest
import torch
import triton
import triton.language as tl

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@triton.jit
def softmax_rows(out, x, out_stride, x_stride, rows, columns, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    for row in tl.range(tl.program_id(0), rows, tl.num_programs(0), num_stages=2):
        values = tl.load(x + row * x_stride + at, mask=at < columns, other=-float("inf")).to(tl.float32)
        weights = tl.exp(values - tl.max(values, axis=0))
        tl.store(out + row * out_stride + at, weights / tl.sum(weights, axis=0), mask=at < columns)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_softmax(dtype):
    x = torch.randn(70, 400, device="cuda", dtype=dtype)[:, 3:384]
    out = torch.empty_like(x)
    assert x.is_cuda and x.device.type == "cuda" and out.device == torch.device("cuda:0")
    args = out, x, out.stride(0), x.stride(0), *x.shape
    kernel = softmax_rows.warmup(*args, BLOCK=512, grid=(1,))
    kernel._init_handles()
    properties = triton.runtime.driver.active.utils.get_device_properties(x.device.index)
    assert 0 < kernel.n_regs <= 256 and kernel.n_spills == 0
    kernel[(properties["multiprocessor_count"], 1, 1)](*args, 512)
    torch.testing.assert_close(out, torch.softmax(x, dim=1))


TILES = [(16, 16, 1), (32, 64, 4), (64, 64, 4)]


@triton.autotune([triton.Config({"BM": m, "BN": n}, num_warps=warps) for m, n, warps in TILES], key=["M", "N", "K"])
@triton.jit
def matmul(a, b, c, M, N, K, am, ak, bk, bn, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr = 32):
    rows = tl.program_id(0) * BM + tl.arange(0, BM)[:, None]
    columns = tl.program_id(1) * BN + tl.arange(0, BN)[None, :]
    total = tl.zeros((BM, BN), tl.float32)
    for start in range(0, K, BK):
        depth = start + tl.arange(0, BK)
        left = tl.load(a + rows * am + depth[None, :] * ak, mask=(rows < M) & (depth[None, :] < K), other=0.0)
        right = tl.load(b + depth[:, None] * bk + columns * bn, mask=(depth[:, None] < K) & (columns < N), other=0.0)
        total = tl.dot(left, right, total)
    tl.store(c + rows * N + columns, total.to(tl.float16), mask=(rows < M) & (columns < N))


def test_an_autotuned_matmul():
    a, b = torch.randn(208, 112).half().cuda(), torch.randn(176, 112).half().to("cuda").T
    c = torch.empty(208, 176, device=a.device, dtype=torch.float16)

    def multiply():
        def grid(meta):
            return triton.cdiv(208, meta["BM"]), triton.cdiv(176, meta["BN"])

        matmul[grid](a, b, c, 208, 176, 112, *a.stride(), bk=b.stride(0), bn=b.stride(1))

    multiply()
    torch.cuda.synchronize()
    torch.testing.assert_close(c.cpu(), (a.float() @ b.float()).half().cpu(), atol=2e-2, rtol=1e-2)
    times = [time for time, *_ in matmul.configs_timings.values()]
    assert len(set(times)) == len(TILES)
    assert triton.testing.do_bench(multiply) == pytest.approx(min(times), rel=0.2)


@triton.jit
def norm_forward(out, x, weight, bias, means, scales, N, epsilon, BLOCK: tl.constexpr):
    row, at = tl.program_id(0), tl.arange(0, BLOCK)
    values = tl.load(x + row * N + at, mask=at < N, other=0.0)
    mean = tl.sum(values) / N
    centred = tl.where(at < N, values - mean, 0.0)
    scale = 1 / tl.sqrt(tl.sum(centred * centred) / N + epsilon)
    tl.store(means + row, mean)
    tl.store(scales + row, scale)
    result = centred * scale * tl.load(weight + at, mask=at < N) + tl.load(bias + at, mask=at < N)
    tl.store(out + row * N + at, result, mask=at < N)


@triton.jit
def norm_backward(
    dx, dweights, dbias, locks, dy, x, weight, means, scales, N, SHARES: tl.constexpr, BLOCK: tl.constexpr
):
    row, at = tl.program_id(0), tl.arange(0, BLOCK)
    inside, scale = at < N, tl.load(scales + row)
    gradient = tl.load(dy + row * N + at, mask=inside, other=0.0)
    normal = tl.where(inside, (tl.load(x + row * N + at, mask=inside) - tl.load(means + row)) * scale, 0.0)
    weighted = gradient * tl.load(weight + at, mask=inside, other=0.0)
    result = (weighted - (normal * tl.sum(normal * weighted) + tl.sum(weighted)) / N) * scale
    tl.store(dx + row * N + at, result, mask=inside)
    tl.atomic_add(dbias + at, gradient, mask=inside)

    # Several rows add to one partial sum, under its lock.
    share = row % SHARES
    while tl.atomic_cas(locks + share, 0, 1) == 1:
        pass
    partial = dweights + share * N + at
    tl.store(partial, tl.load(partial, mask=inside) + gradient * normal, mask=inside)
    tl.debug_barrier()
    tl.atomic_xchg(locks + share, 0)


class LayerNorm(torch.autograd.Function):
    @staticmethod
    def forward(context, x, weight, bias):
        (rows, columns), out = x.shape, torch.empty_like(x)
        means, scales = torch.empty(2, rows, device="cuda")
        norm_forward[(rows,)](out, x, weight, bias, means, scales, columns, 1e-5, BLOCK=256)
        context.save_for_backward(x, weight, means, scales)
        return out

    @staticmethod
    def backward(context, dy):
        x, weight, means, scales = context.saved_tensors
        (rows, columns), dx, dbias = x.shape, torch.empty_like(x), torch.zeros_like(weight)
        dweights, locks = torch.zeros(4, columns, device="cuda"), torch.zeros(4, dtype=torch.int32, device=x.device)
        norm_backward[(rows,)](dx, dweights, dbias, locks, dy, x, weight, means, scales, columns, SHARES=4, BLOCK=256)
        return dx, dweights.sum(0), dbias


def test_layer_norm_with_its_backward_pass():
    generator = torch.Generator(device="cuda").manual_seed(1)
    shapes = (33, 200), (200,), (200,)
    inputs = [torch.randn(shape, device="cuda", generator=generator, requires_grad=True) for shape in shapes]
    dy = torch.randn(33, 200, device="cuda", generator=generator)
    ours, theirs = LayerNorm.apply(*inputs), torch.nn.functional.layer_norm(inputs[0], (200,), *inputs[1:])
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(y, inputs, dy) for y in (ours, theirs)), atol=1e-4, rtol=1e-4)


@triton.jit
def attention(out, q, k, v, length, scale, D: tl.constexpr, BM: tl.constexpr, BN: tl.constexpr):
    head, first = tl.program_id(1) * length * D, tl.program_id(0) * BM
    rows, features = first + tl.arange(0, BM)[:, None], tl.arange(0, D)
    queries = tl.load(q + head + rows * D + features[None, :])
    greatest, weight = tl.full((BM,), -float("inf"), tl.float32), tl.zeros((BM,), tl.float32)
    total = tl.zeros((BM, D), tl.float32)
    for start in range(0, first + BM, BN):
        columns = start + tl.arange(0, BN)
        keys = tl.load(k + head + columns[None, :] * D + features[:, None])
        scores = tl.where(rows >= columns[None, :], tl.dot(queries, keys) * scale, -float("inf"))
        new = tl.maximum(greatest, tl.max(scores, 1))
        weights, fade = tl.exp(scores - new[:, None]), tl.exp(greatest - new)
        values = tl.load(v + head + columns[:, None] * D + features[None, :])
        total = tl.dot(weights.to(tl.float16), values, total * fade[:, None])
        greatest, weight = new, weight * fade + tl.sum(weights, 1)
    tl.store(out + head + rows * D + features[None, :], (total / weight[:, None]).to(tl.float16))


def test_causal_attention():
    q, k, v = torch.randn(3, 4, 256, 64, device="cuda", dtype=torch.float16)
    out = torch.empty_like(q)
    attention[(256 // 64, 4)](out, q, k, v, 256, 64**-0.5, D=64, BM=64, BN=32, num_stages=1)
    expected = torch.nn.functional.scaled_dot_product_attention(q.float(), k.float(), v.float(), is_causal=True)
    torch.testing.assert_close(out.float(), expected, atol=5e-3, rtol=0)


@triton.jit
def add_rows(addresses, shape, source):
    target = tl.load(addresses + tl.program_id(0)).to(tl.pointer_type(tl.float32))
    at = tl.arange(0, 32)
    tl.store(target + at, tl.load(target + at) + tl.load(source[0] + at) * source[1], mask=at < shape[0])


def test_tensors_behind_a_table_of_pointers():
    targets = [torch.full((32,), float(n), device="cuda") for n in range(3)]
    addresses = torch.tensor([target.data_ptr() for target in targets], device="cuda")
    add_rows[(2,)](addresses, (30,), (targets[2], 0.5))
    assert [target[[0, 31]].tolist() for target in targets] == [[1, 0], [2, 1], [2, 2]]


@triton.jit
def negate(x):
    tl.store(x + tl.arange(0, 8), -tl.load(x + tl.arange(0, 8)))


def test_a_move_between_devices_copies():
    on_host = torch.ones(8)
    on_card = on_host.cuda()
    before = on_card.cpu()
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    start.record()
    negate[(1,)](on_card.to("cuda"))
    end.record()
    assert (on_host[0], before[0], on_card[0]) == (1, 1, -1)
    torch.cuda.synchronize()
    assert start.elapsed_time(end) > 0
