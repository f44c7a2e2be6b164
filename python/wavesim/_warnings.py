"""Findings as Python shows them, for kernels that a driver launches."""

import warnings

from ._evidence import Finding


class KernelWarning(UserWarning):
    """A kernel breaks a rule of the hardware, so its results on a card may differ from the simulated ones."""


def describe(finding: Finding) -> str:
    parts = [f"{finding.kernel}: {finding.rule}: {finding.message}"]
    if finding.argument:
        parts.append(f"the address is in {finding.argument}")
    if finding.other and finding.other.source and finding.other.source != finding.source:
        parts.append(f"the other instruction is from {finding.other.source}")
    return "; ".join(parts)


def warn(finding: Finding) -> None:
    """Warns at the line of the kernel's source, if that is known."""
    if finding.source:
        warnings.warn_explicit(describe(finding), KernelWarning, finding.source.path, finding.source.line)
    else:
        warnings.warn(describe(finding), KernelWarning, stacklevel=2)
