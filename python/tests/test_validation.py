import pytest
import wavesim

HALF = wavesim.Kernel("define i32 @half(i32 %x) {\n  %half = ashr i32 %x, 1\n  ret i32 %half\n}")


def shifting(opcode: str) -> wavesim.Kernel:
    return wavesim.Kernel(f"half:\ns_waitcnt 0\n{opcode} v0, 1, v0\ns_setpc_b64 s[30:31]")


def test_a_wrong_output_has_its_place_and_its_writer():
    assert wavesim.validate(HALF, shifting("v_ashrrev_i32")).verdict == "equal"
    validation = wavesim.validate(HALF, shifting("v_lshrrev_b32"))
    found = validation.entries[0].violation
    assert (found.location.register, found.ir_line, found.writer.instruction.line) == ("v0", 3, 3)
    assert found.inputs["%x"].startswith("-") and found.expected in repr(validation)
    assert wavesim.validate(HALF, shifting("v_lshrrev_b32"), repeat=found.repeat).entries[0].violation == found


def test_a_tolerance_is_refused():
    with pytest.raises(wavesim.Error, match="own flags set the tolerance"):
        wavesim.validate(HALF, shifting("v_ashrrev_i32"), ulps=2)
