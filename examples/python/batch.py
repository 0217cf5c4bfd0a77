"""Solves a thousand chains of springs at once, of which one is broken."""

import numpy as np
import scipy.sparse

import wherry

matrix = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(50, 50)).tocsr()
values = np.linspace(1, 2, 1000)[:, None] * matrix.data  # (batch, entries)
b = np.ones(50)

solver = wherry.Solver(matrix)
x = solver.factor_solve(values, b)  # (batch, n)
print("largest displacement:", x.max())

values[7] = 0
x, report = solver.factor_solve(values, b, report=True)
print(report)
