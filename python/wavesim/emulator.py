"""Runs machine code on this process's own memory, as the emulator of tinygrad's mock GPU does."""

import json
import sys

from . import _native
from ._options import Options, native_options
from ._results import Summary


class Emulator:
    """Set the attributes, then call `run_asm`. Waves have 32 lanes.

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
        self.options: Options = {"functional": True}
        """How the code is simulated. Without `functional`, it is timed and checked too."""
        self.last: Summary | None = None
        """The results of the last call, unless that failed."""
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
        self.error = self.last = None
        try:
            options = native_options(
                {"chip": None if self.arch == "rdna3" else self.arch, "budget": self.budget, **self.options}
            )
            user_data = list(self.user_data) or [kernarg_address & 0xFFFFFFFF, kernarg_address >> 32]
            ranges = [*self.valid_mem_ranges, (code_address, code_size)]
            grid = (gx, gy, gz), (lx, ly, lz)
            registers = self.rsrc2, self.scratch_size, user_data
            self.last = Summary(
                json.loads(_native.emulate((code_address, code_size), grid, registers, ranges, options))
            )
        except _native.Error as error:
            self.error = str(error)
            print(f"wavesim: {error}", file=sys.stderr)
            return -1
        return 0
