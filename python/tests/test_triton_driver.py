import json
import math
import subprocess
import sys
import traceback
import warnings
from pathlib import Path

import numpy as np
import pytest
import triton
import triton.language as tl
import wavesim
from triton.testing import do_bench
from wavesim.triton import KernelAssertionError, KernelError, KernelFault, KernelWarning, tensor


@pytest.fixture
def session():
    with wavesim.triton.activate() as session:
        yield session


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="torch is not installed")


def line_with(mark):
    return next(n for n, line in enumerate(Path(__file__).read_text().splitlines(), 1) if line.endswith(f"# {mark}"))


@triton.jit
def axpy(out, x, y, a, n, x_stride, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    values = tl.load(x + at * x_stride, mask=at < n)  # loads x
    tl.store(out + at, a * values + tl.load(y + at, mask=at < n), mask=at < n)


@pytest.mark.filterwarnings("error::wavesim.KernelWarning")
def test_views_and_aliases_are_changed_in_place(session, torch):
    for dtype in torch.float32, torch.bfloat16:
        matrix = torch.arange(40, dtype=dtype).reshape(5, 8)
        expected = matrix.clone()
        for _ in range(2):
            axpy[(1,)](matrix[3, 1:], y=matrix[3, 1:], x=matrix[:, 0], a=0.5, n=3, x_stride=8, BLOCK=32)
            expected[3, 1:4] += 0.5 * expected[:3, 0]
        assert torch.equal(matrix, expected)
    assert [launch.config["BLOCK"] for launch in session.launches] == [32] * 4
    assert session.microseconds == pytest.approx(sum(launch.microseconds for launch in session.launches))


def test_numpy_arrays_need_no_torch(session):
    x, y = np.arange(3000, dtype=np.float32), np.ones(1000, np.float32)
    axpy[(8,)](tensor(y), tensor(x[::-3]), tensor(y), 2.0, 1000, -3, BLOCK=128)
    np.testing.assert_array_equal(y, 2 * x[::-3] + 1)
    axpy[(0,)](tensor(y), tensor(x), tensor(y), 2.0, 1000, -3, BLOCK=128)
    assert len(session.launches) == 1


def test_a_large_launch_is_timed_by_a_sample_and_computed_whole():
    x = tensor(np.arange(1 << 22, dtype=np.float32))
    times = []
    for sample_above in 0, math.inf:
        with wavesim.triton.activate(sample_above=sample_above) as session:
            out = np.zeros_like(x)
            axpy[(x.size // 128,)](out, x, x, 2.0, x.size, 1, BLOCK=128)
        np.testing.assert_array_equal(out, 3 * x)
        assert session.launches[0].is_sampled == (sample_above == 0)
        times.append(session.microseconds)
    assert times[0] == pytest.approx(times[1], rel=0.3)


def test_the_autotuner_and_do_bench_go_by_predicted_time(session):
    blocks = 32, 1024, 128
    tuned = triton.autotune([triton.Config({"BLOCK": block}, num_warps=1) for block in blocks], key=["n"])(axpy)
    x, y = tensor(np.ones(1 << 15, np.float32)), tensor(np.zeros(1 << 15, np.float32))
    tuned[lambda meta: (x.size // meta["BLOCK"],)](y, x, y, 1.0, x.size, 1)
    assert (y == 1).all()
    times = {b: do_bench(lambda b=b: axpy[(x.size // b,)](y, x, y, 1.0, x.size, 1, b, num_warps=1)) for b in blocks}
    assert (y == 4).all()
    assert tuned.best_config.kwargs["BLOCK"] == min(times, key=times.get) and len(set(times.values())) == 3
    assert times[128] == pytest.approx(session.launches[-1].microseconds / 1e3)
    with pytest.warns(RuntimeWarning, match="no Triton kernel"):
        assert all(map(math.isnan, do_bench(lambda: None, quantiles=[0.5, 0.2])))


def test_a_fault_is_an_exception_at_the_kernels_line(session):
    x, y = tensor(np.ones(100, np.float32)), tensor(np.zeros(128, np.float32))
    with pytest.raises(KernelFault, match=r"offset 400 in argument 1 \(x\), which has 400 bytes") as raised:
        axpy[(1,)](y, x, y, 1.0, 128, 1, BLOCK=128)
    last = traceback.extract_tb(raised.tb)[-1]
    assert (last.filename, last.lineno, last.name) == (__file__, line_with("loads x"), "axpy")
    assert not y.any()


@triton.jit
def racy_sum(total, x):
    part = tl.sum(tl.load(x + tl.program_id(0) * 64 + tl.arange(0, 64)))  # sums
    tl.store(total, tl.load(total) + part)  # races


def test_a_finding_is_a_warning_at_its_line_or_an_exception(session):
    args = tensor(np.zeros(1, np.float32)), tensor(np.ones(256, np.float32))
    with pytest.warns(KernelWarning, match=r"argument 0 \(total\)") as caught:
        racy_sum[(4,)](*args)
    assert (caught[0].filename, caught[0].lineno) == (__file__, line_with("races"))
    lines = session.launches[0].source_lines
    assert {Path(line.file).name for line in lines} == {Path(__file__).name}
    assert max(lines, key=lambda line: line.instructions).line == line_with("sums")
    with wavesim.triton.activate(strict=True), pytest.raises(KernelError, match="race"):
        racy_sum[(4,)](*args)


@triton.jit
def shift(x):
    at = tl.arange(0, 128)
    tl.store(x + at, tl.load(x + at + 1))


def test_a_race_within_a_program_is_a_warning_if_it_changes_the_results(session):
    with pytest.warns(KernelWarning, match="global-race"):
        shift[(1,)](tensor(np.arange(129, dtype=np.float32)))


@triton.jit
def show(x):
    values = tl.load(x + tl.program_id(0) * 2 + tl.arange(0, 2))
    tl.device_print("a label so long that the format takes more than one packet of 56 bytes", values)
    tl.device_assert(values < 4, "too large")  # asserts


def test_printing_and_assertions(session, capsys):
    x = tensor(np.array([0.5, -1, 2, 3, 4, 5], np.float32))
    with warnings.catch_warnings():
        warnings.simplefilter("error", KernelWarning)
        show[(2,)](x, num_warps=1, debug=True)
    printed = capsys.readouterr().out.splitlines()
    assert printed == session.launches[0].printed
    label = "a label so long that the format takes more than one packet of 56 bytes"
    assert list(dict.fromkeys(printed)) == [f"pid ({n // 2}, 0, 0) idx ({n % 2}) {label}: {x[n]:f}" for n in range(4)]
    with pytest.raises(KernelAssertionError, match="too large") as raised:
        show[(3,)](x, num_warps=1, debug=True)
    assert traceback.extract_tb(raised.tb)[-1].lineno == line_with("asserts")


def test_hints_speak_of_triton(session):
    x, y = tensor(np.ones(1 << 20, np.float32)), tensor(np.zeros(1 << 15, np.float32))
    axpy[(y.size // 128,)](y, x, y, 1.0, y.size, 32, BLOCK=128)
    (hint,) = session.launches[0].hints
    assert (hint.kind, hint.line) == ("uncoalesced", line_with("loads x"))
    assert "argument 1 (x)" in hint.message and "tensor" in hint.message and hint.message in session.summary()


def test_closing_a_session_restores_triton_and_torch(torch):
    def state():
        return triton.runtime.driver._active, triton.testing.do_bench, do_bench, torch.zeros, torch.cuda.is_available()

    before = state()
    with wavesim.triton.activate():
        assert all(new != old for new, old in zip(state(), before, strict=True))
        model = torch.nn.Linear(2, 2, device="cuda").to("cuda")
        model(torch.ones(2, device=0)).sum().backward()
        torch.optim.Adam(model.parameters()).step()
    assert state() == before and not torch.ones(1).is_cuda


def python(*arguments, folder):
    return subprocess.run([sys.executable, "-m", *map(str, arguments)], cwd=folder, capture_output=True, text=True)


def test_tests_that_were_written_for_a_card_pass_unchanged(torch, tmp_path):
    tests = Path(__file__).parent / "card/test_kernels.py"
    flags = "-p", "wavesim.pytest_plugin", "-p", "no:cacheprovider", "--wavesim", "--wavesim-allow=barrier-wait"
    done = python("pytest", tests, *flags, folder=tmp_path)
    assert "7 passed" in done.stdout and "KernelWarning" not in done.stdout, done.stdout + done.stderr
    launches = json.loads((tmp_path / "wavesim-launches/launches.json").read_text())["launches"]
    pages = {launch["kernel"]: launch["page"] for launch in launches if launch["purpose"] == "launch"}
    assert "tl.dot(queries, keys)" in (tmp_path / "wavesim-launches" / pages["attention"]).read_text()
    assert pages["norm_backward"] in (tmp_path / "wavesim-launches/index.html").read_text()


def test_the_runner_keeps_a_scripts_arguments_and_status_and_a_users_files(tmp_path):
    (tmp_path / "script.py").write_text(
        "import sys, triton\nprint(sys.argv[1:], triton.runtime.driver.active.get_current_target().arch)\nsys.exit(7)"
    )
    done = python("wavesim.triton", "--chip=gfx1151", "script.py", "--report", "mine", folder=tmp_path)
    assert (done.returncode, done.stdout) == (7, "['--report', 'mine'] gfx1151\n"), done.stderr
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(wavesim.Error, match="would be replaced"):
        wavesim.triton.activate(report=tmp_path)
