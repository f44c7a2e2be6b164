import os
import shutil

import numpy as np
import pytest
import wavesim

# to[i * to_stride] = source[i * source_stride] + addend, on 32-bit integers
STRIDED = wavesim.Kernel("""
k:
    s_load_b256 s[4:11], s[0:1], 0
    s_waitcnt lgkmcnt(0)
    v_mul_lo_u32 v1, v0, s9
    v_mad_i64_i32 v[2:3], null, v1, 1, s[6:7]
    v_mul_lo_u32 v1, v0, s8
    v_mad_i64_i32 v[4:5], null, v1, 1, s[4:5]
    global_load_b32 v6, v[2:3], off
    s_waitcnt vmcnt(0)
    v_add_nc_u32 v6, s10, v6
    global_store_b32 v[4:5], v6, off
    s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
    .amdhsa_kernarg_size 32
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_wavefront_size32 1
    .amdhsa_next_free_vgpr 8
    .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
""")


NOTHING = np.int32(0)


def copy(to, source, addend=NOTHING):
    """Copies along the first axis, by the arrays' own strides."""
    args = [to, source, np.int32(to.strides[0]), np.int32(source.strides[0]), addend, NOTHING]
    return wavesim.run(STRIDED, args, block=len(to))


VIEWS = {
    "transposed": lambda x: x.reshape(8, 8).T,
    "column": lambda x: x.reshape(8, 8)[:, 3],
    "reversed": lambda x: x[40:8:-4],
    "big-endian": lambda x: x.astype(">i4")[::-8],
    "broadcast": lambda x: np.broadcast_to(x[5], 8),
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_view_is_read_by_its_strides_and_comes_back_as_it_was(view):
    source = view(np.arange(64, dtype=np.int32))
    run = copy(np.zeros(8, np.int32), source)
    np.testing.assert_array_equal(run.output(0), source.reshape(8, -1)[:, 0])
    np.testing.assert_array_equal(run.output(1), source, strict=True)


def test_views_of_one_buffer_share_it():
    x = np.arange(16, dtype=np.int32)
    run = copy(x[:8][::-1], x[4:12], np.int32(100))
    expected = x.copy()
    expected[:8][::-1] = x[4:12] + 100
    np.testing.assert_array_equal(run.output(0), expected[:8][::-1])
    np.testing.assert_array_equal(run.output(1), expected[4:12])
    np.testing.assert_array_equal(x, np.arange(16))


def test_one_array_twice_is_worked_on_in_place(saxpy):
    x = np.arange(128, dtype=np.float32).reshape(8, 16).T
    args = [x, x, np.float32(2), np.uint32(128)]
    np.testing.assert_array_equal(wavesim.run(saxpy, args).output("x"), 3 * x)
    assert wavesim.compare(saxpy, saxpy, args, passes="schedule").verdict == "equal"


def test_a_comparison_sees_the_overlap():
    x = np.arange(100, 109, dtype=np.int32)
    load = "global_load_b32 v6, v[2:3], off"
    clears_first = STRIDED.contents.replace(load, f"global_store_b32 v[4:5], v0, off\ns_waitcnt_vscnt null, 0\n{load}")
    for source, verdict in (x[1:].copy(), "equal"), (x[1:], "differs"):
        args = [x[:8], source, np.int32(4), np.int32(4), NOTHING, NOTHING]
        assert wavesim.compare(STRIDED, wavesim.Kernel(clears_first), args, block=8).verdict == verdict


@pytest.mark.parametrize("bits", [0x80000000, 0x7F800001, 0xFFC12345, 1])
def test_scalars_keep_their_bits(bits):
    value, zero = np.uint32(bits).view(np.float32), np.zeros(1, np.uint32)
    assert copy(zero.copy(), zero, value).output(0)[0] == bits
    run = wavesim.run(wavesim.Kernel("s_mov_b32 s1, s0"), reg={"s0": value}, registers=True)
    assert run.json["registers"]["s1"] == bits


def test_an_array_of_another_type_is_refused(saxpy):
    with pytest.raises(wavesim.Error, match=r"float\*.*f64.*float32"):
        wavesim.run(saxpy, {"x": np.ones(128)})


def test_a_dump_may_not_replace_the_kernel(saxpy, tmp_path):
    path = shutil.copy(saxpy, tmp_path)
    with pytest.raises(wavesim.Error, match="would replace the kernel"):
        wavesim.run(wavesim.load(path), dump={"y": path})
    assert wavesim.load(path).contents == saxpy.read_bytes()


@pytest.mark.skipif(not os.path.exists("/dev/zero"), reason="needs an endless file")
def test_an_endless_kernel_is_refused():
    with pytest.raises(wavesim.Error, match="256 MiB"):
        wavesim.load("/dev/zero")
