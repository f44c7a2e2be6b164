import subprocess
import sys
import time
import types

import numpy as np
import pytest
import wavesim
import wavesim.tinygrad

# out[32 * group + lane] = lane + a constant that lies after the code
KERNEL = """
    s_load_b64 s[4:5], s[0:1], 0
    s_getpc_b64 s[6:7]
.Lhere:
    s_load_b32 s8, s[6:7], 244
    v_lshl_add_u32 v1, s2, 5, v0
    v_lshlrev_b32 v1, 2, v1
    s_waitcnt lgkmcnt(0)
    v_add_nc_u32 v0, s8, v0
    ds_store_b32 v1, v0
    ds_load_b32 v2, v1
    s_waitcnt lgkmcnt(0)
    global_store_b32 v1, v2, s[4:5]
    s_endpgm
"""


def assemble(text):
    return subprocess.check_output([sys.executable, "-m", "wavesim", "asm", "-", "-o", "-"], input=text.encode())


@pytest.fixture
def launch():
    code = np.frombuffer(assemble(KERNEL).ljust(256, b"\xff") + b"\x64\0\0\0", np.uint8)
    out = np.zeros(64, np.uint32)
    arguments = np.array([out.ctypes.data], np.uint64)
    emulator = wavesim.Emulator()
    emulator.valid_mem_ranges = {(array.ctypes.data, array.nbytes) for array in (out, arguments)}
    emulator.rsrc2 = 2 << 1 | 1 << 7 | 1 << 15

    def run(groups):
        return emulator.run_asm(code.ctypes.data, code.nbytes, groups, 1, 1, 32, 1, 1, arguments.ctypes.data)

    return emulator, run, out


def test_a_kernel_works_on_the_memory_of_the_process(launch):
    _, run, out = launch
    assert run(2) == 0
    np.testing.assert_array_equal(out, 100 + np.arange(64) % 32)


def test_an_access_outside_the_ranges_is_an_error(launch):
    emulator, run, out = launch
    assert run(3) != 0
    assert "global_store_b32" in emulator.error and "nothing is mapped" in emulator.error
    assert not out.any()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("s_branch .Lfar\n.rept 10000\ns_nop 0\n.endr\n.Lfar: s_endpgm", None),
        ("s_nop 0", "past the end"),
        ("s_nop 0\n.long 0xffffffff", "0x4"),
        (".long 0xbfa00100\ns_endpgm", "outside the code"),
    ],
    ids=["long", "no end", "no instruction", "wild branch"],
)
def test_code_is_followed_as_far_as_it_goes(text, complaint):
    code, emulator = np.frombuffer(assemble(text), np.uint8), wavesim.Emulator()
    status = emulator.run_asm(code.ctypes.data, code.nbytes, 1, 1, 1, 32, 1, 1, 0)
    assert status == (-1 if complaint else 0), emulator.error
    assert not complaint or complaint in emulator.error


def test_a_grid_that_no_dispatch_can_hold_is_refused(launch):
    emulator, run, _ = launch
    assert run(2**27 + 1) == -1 and "2^32" in emulator.error


def test_one_line_puts_it_under_tinygrads_mock_gpu(monkeypatch):
    """The mock GPU is not in tinygrad's wheel. This module has the two names of it that are replaced."""
    gpu = types.SimpleNamespace(remu=None, time=time)
    monkeypatch.setitem(sys.modules, "test.mockgpu.amd.amdgpu", gpu)
    monkeypatch.setattr(wavesim.tinygrad, "DEV", types.SimpleNamespace(interface="MOCKKFD"))
    unwaited = np.frombuffer(assemble("ds_load_b32 v1, v0\nv_mov_b32 v2, v1\ns_endpgm"), np.uint8)

    def dispatch(**wanted):
        emulator = wavesim.tinygrad.mock_gpu(**wanted)
        gpu.remu.rsrc2 = 1 << 15
        assert gpu.remu.run_asm(unwaited.ctypes.data, unwaited.nbytes, 1, 1, 1, 32, 1, 1, 0) == 0
        return emulator.runs

    assert dispatch() == [] and gpu.time is time
    (timed,) = dispatch(timing=True)
    assert not timed.findings and gpu.time.perf_counter() == 1 + timed.microseconds * 1e-6 > 1
    with pytest.warns(wavesim.KernelWarning, match="missing-wait"):
        dispatch(checks=True)
