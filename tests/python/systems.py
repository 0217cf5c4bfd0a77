"""Random systems, and their answers by dense algebra."""

import numpy as np

N = 7


def pattern():
    """Shuffled, with a full diagonal and some duplicates."""
    random = np.random.default_rng(0)
    rows = np.concatenate([random.integers(N, size=18), np.arange(N), [2, 2]])
    columns = np.concatenate([random.integers(N, size=18), np.arange(N), [5, 5]])
    order = random.permutation(len(rows))
    return rows[order].astype(np.int32), columns[order].astype(np.int32)


ROWS, COLUMNS = pattern()
ENTRIES = len(ROWS)


def numbers(shape, dtype=np.float64, seed=1):
    random = np.random.default_rng(seed)
    parts = random.normal(size=(2, *shape))
    return (parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]).astype(dtype)


def values_for(batch, dtype=np.float64, seed=2):
    return (numbers((*batch, ENTRIES), dtype, seed) + 9 * (ROWS == COLUMNS)).astype(dtype)


def dense(values):
    matrix = np.zeros((*values.shape[:-1], N, N), np.result_type(values, np.float64))
    np.add.at(matrix, (..., ROWS, COLUMNS), values)
    return matrix


def floating_values():
    """Each row adds up to 0 but for rounding, so a solver finds a huge x and no zero pivot."""
    values = np.abs(numbers((ENTRIES,))) * (ROWS != COLUMNS)
    _, first = np.unique(np.where(ROWS == COLUMNS, ROWS, N), return_index=True)
    values[first[:N]] = -dense(values).sum(1) * (1 + 4e-16)
    return values
