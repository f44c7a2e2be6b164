"""Runs machine code on this process's own memory, as the emulator of tinygrad's mock GPU does."""

import sys

from . import _native
from ._options import native_options


class Emulator:
    """Set the attributes, then call `run_asm`. Waves have 32 lanes, and only values are simulated.

    Every range in `valid_mem_ranges` must really be mapped: that cannot be checked.
    """

    def __init__(self) -> None:
        self.valid_mem_ranges: set[tuple[int, int]] = set()
        """The address and the size of each piece of memory that a kernel may touch."""
        self.rsrc2: int = 0x19C
        """COMPUTE_PGM_RSRC2, with the LDS size from bit 15 in units of 512 bytes."""
        self.scratch_size: int = 0
        """The bytes of scratch for each lane."""
        self.arch: str = "rdna3"
        """This is `rdna3`, or the name of a chip such as `gfx1151`."""
        self.user_data: list[int] = []
        """The initial SGPRs. If empty, s[0:1] holds the address of the arguments."""
        self.budget: int = 2**32
        """The most instructions that one workgroup may execute."""
        self.error: str | None = None
        """Why the last call failed."""

    def run_asm(
        self,
        code_address: int,
        code_size: int,
        gx: int,
        gy: int,
        gz: int,
        lx: int,
        ly: int,
        lz: int,
        kernarg_address: int,
    ) -> int:
        """Runs a grid of workgroups. Returns 0, or prints the reason and returns -1 with memory unchanged."""
        self.error = None
        try:
            options = native_options({"chip": None if self.arch == "rdna3" else self.arch, "budget": self.budget})
            user_data = list(self.user_data) or [kernarg_address & 0xFFFFFFFF, kernarg_address >> 32]
            ranges = [*self.valid_mem_ranges, (code_address, code_size)]
            grid = (gx, gy, gz), (lx, ly, lz)
            registers = self.rsrc2, self.scratch_size, user_data
            _native.emulate((code_address, code_size), grid, registers, ranges, options)
        except _native.Error as error:
            self.error = str(error)
            print(f"wavesim: {error}", file=sys.stderr)
            return -1
        return 0
