import json
import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
import wavesim

PAIRED = wavesim.Kernel("ds_load_2addr_b64 v[2:5], v2 offset1:1\ns_waitcnt lgkmcnt(0)")
ENDLESS = wavesim.Kernel(".Lcount: s_add_u32 s0, s0, 1\ns_branch .Lcount", label="loop.s")


def test_arrays_go_in_and_come_out_in_their_shape(saxpy):
    x = np.arange(256, dtype=">f4").reshape(16, 16)
    y = np.ones((16, 16), np.float32)
    run = wavesim.run(saxpy, [y, x, np.float32(2), np.uint32(256)], groups=2)
    np.testing.assert_array_equal(run.output(0), 2 * x + 1)
    assert (y == 1).all()
    assert run.stalls["vmcnt"] > 0 and run.findings == []


def test_the_command_line_gives_the_same_answer(saxpy):
    command = [sys.executable, "-m", "wavesim", "run", saxpy, "--groups=3", "--seed=5", "--json"]
    assert json.loads(subprocess.check_output(command)) == wavesim.run(saxpy, groups=3, seed=5).json


def test_transform_compare_and_check():
    broken = wavesim.Kernel(wavesim.transform(PAIRED, "split-ds2:order=low-first"))
    assert wavesim.compare(PAIRED, wavesim.Kernel(wavesim.transform(PAIRED, "split-ds2"))).verdict == "equal"
    comparison = wavesim.compare(PAIRED, broken)
    assert comparison.verdict == "hazard"
    for static in False, True:
        assert [found.rule for found in wavesim.check(broken, static=static) if found.severity == "error"] == [
            found.rule for found in comparison.after.findings if found.severity == "error"
        ]


def test_every_entry_of_a_file_is_compared():
    def file(value):
        function = "{}:\ns_waitcnt 0\nv_mov_b32 v0, {}\ns_setpc_b64 s[30:31]\n"
        return wavesim.Kernel(function.format("f", 1) + function.format("g", value))

    found = wavesim.compare_all(file(2), file(3))
    rows = [(entry.name, entry.verdict, entry.unchanged) for entry in found.entries]
    assert rows == [("f", "equal", True), ("g", "differs", False)]
    assert found.verdict == wavesim.compare(file(2), file(3)).verdict == "differs"


def test_a_result_shows_its_text_and_its_plots():
    comparison = wavesim.compare(PAIRED, wavesim.Kernel(PAIRED.contents, label="<b>.s"), passes="split-ds2")
    assert "equal" in repr(comparison) and "1 instruction split" in repr(comparison)
    page = comparison._repr_html_()
    assert "svg" in page and "<b>" not in page


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wavesim.run("missing.s"), "missing.s"),
        (lambda: wavesim.run(wavesim.Kernel("s_nop 0\nv_ad_f32 v0, v1, v2", label="k.s")), "k.s:2"),
        (lambda: wavesim.run(PAIRED, gropus=2), "no option `gropus`; did you mean `groups`"),
        (lambda: wavesim.run(PAIRED, groups=(1, 2, 3, 4)), "groups=.*one to three"),
        (lambda: wavesim.run(PAIRED, groups=0), "groups.*at least 1"),
        (lambda: wavesim.run(PAIRED, lds=-1), "lds=-1"),
        (lambda: wavesim.run(PAIRED, seed=1.5), "seed=1.5"),
        (lambda: wavesim.run(PAIRED, caches="tepid"), "cold, warm"),
        (lambda: wavesim.run(PAIRED, allow=["missing-wiat"]), "missing-wait"),
        (lambda: wavesim.run(PAIRED, functional=True, jitter=5), "cannot be used with"),
        (lambda: wavesim.run(PAIRED, ["u32:many"]), "argument 0"),
        (lambda: wavesim.run(PAIRED, [7]), "np.int32"),
        (lambda: wavesim.run(PAIRED, [np.zeros(2, complex)]), "complex"),
        (lambda: wavesim.run("s_nop 0\ns_nop 0"), "wavesim.Kernel"),
        (lambda: wavesim.run(b"s_nop 0"), "not a bytes"),
    ],
)
def test_bad_input_raises(call, message):
    with pytest.raises(wavesim.Error, match=message):
        call()


def test_a_fault_raises_with_its_line():
    with pytest.raises(wavesim.NoAnswer, match="loop.s:2.*budget"):
        wavesim.run(ENDLESS, budget=10_000)


def test_a_comparison_shows_why_a_side_stopped_and_the_notes_of_its_runs():
    later_chip = wavesim.Kernel("s_wait_dscnt 0\ns_mov_b32 s0, 0")
    comparison = wavesim.compare(ENDLESS, later_chip, budget=10_000)
    assert "budget" in comparison.before.fault and comparison.after.fault is None
    assert "BEFORE stopped" in repr(comparison) and "gfx12" in repr(comparison)


def test_ctrl_c_ends_a_run(request):
    # A shell's background job starts with the signal ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, previous))
    # The timer needs the GIL, so this also shows that the run has released it.
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        wavesim.run(ENDLESS, budget=2**62)
