"""A small quadratic programme with springy constraints, solved through its dual by SciPy's NNLS."""

import numpy as np
from scipy.optimize import nnls

from validate_layout.common.arrays import Floats

TOLERANCE = 1e-6


def minimise(
    hessian: Floats, linear: Floats, rows: Floats, least: Floats, give: Floats
) -> tuple[Floats, Floats]:
    """Minimises x·Hx/2 - linear·x subject to rows·x >= least. Returns x and the force on each row.

    A row falls short by `give` times its force, so there is always an answer, and where the rows
    conflict the forces say which. Few rows bind, so only those found violated enter the dual.
    """
    whiten = np.linalg.inv(np.linalg.cholesky(hessian))
    x = unconstrained = whiten.T @ (whiten @ linear)
    shortfall = least - rows @ unconstrained
    forces = np.zeros(len(rows))
    working = np.zeros(len(rows), bool)
    while (violated := ~working & (least - rows @ x > TOLERANCE)).any():
        working |= violated
        normals = rows[working] @ whiten.T
        try:
            dual = np.linalg.cholesky(normals @ normals.T + np.diag(give[working]))
            wanted = np.linalg.solve(dual, shortfall[working])
            forces[working] = nnls(dual.T, wanted, maxiter=100 * len(dual))[0]
        except (np.linalg.LinAlgError, RuntimeError):
            break  # NNLS can stall in SciPy 1.12 to 1.14; the checker will reject this answer
        x = unconstrained + whiten.T @ (normals.T @ forces[working])
    return x, forces
