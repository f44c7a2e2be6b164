"""Sums the columns of a matrix in three ways, each of which follows the hint that the one before it draws.

python -m wavesim.triton python/examples/column_sums.py
"""

import torch
import triton
import triton.language as tl


@triton.jit
def one_column(sums: tl.tensor, matrix: tl.tensor, rows: tl.tensor, columns: tl.tensor, ROWS: tl.constexpr) -> None:
    column = tl.program_id(0)
    total = tl.zeros((ROWS,), tl.float32)
    for first in range(0, rows, ROWS):
        row = first + tl.arange(0, ROWS)
        total += tl.load(matrix + row * columns + column)
    tl.store(sums + column, tl.sum(total))


@triton.jit
def many_columns(
    sums: tl.tensor, matrix: tl.tensor, rows: tl.tensor, columns: tl.tensor, COLUMNS: tl.constexpr
) -> None:
    column = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)
    total = tl.zeros((COLUMNS,), tl.float32)
    for row in range(rows):
        total += tl.load(matrix + row * columns + column)
    tl.store(sums + column, total)


@triton.jit
def tiles(sums: tl.tensor, matrix: tl.tensor, columns: tl.tensor, ROWS: tl.constexpr, COLUMNS: tl.constexpr) -> None:
    column = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)
    row = tl.program_id(1) * ROWS + tl.arange(0, ROWS)
    tile = tl.load(matrix + row[:, None] * columns + column[None, :])
    tl.atomic_add(sums + column, tl.sum(tile, axis=0), sem="relaxed")


rows, columns = 2048, 1024
matrix = torch.randn(rows, columns, device="cuda")
sums = torch.zeros(3, columns, device="cuda")
one_column[(columns,)](sums[0], matrix, rows, columns, ROWS=256)
many_columns[(columns // 128,)](sums[1], matrix, rows, columns, COLUMNS=128)
tiles[(columns // 128, rows // 64)](sums[2], matrix, columns, ROWS=64, COLUMNS=128)
torch.testing.assert_close(sums, matrix.sum(0).expand(3, -1), atol=1e-3, rtol=1e-4)
