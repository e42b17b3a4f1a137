"""The estimate B of the Hessian, kept by BFGS with Powell's damping.

B is held as RᵀR, together with K = R⁻¹. BFGS changes each by one outer product, so a pass costs O(n²) at most and
solves nothing. Working with a square root keeps the digits that Octave's Cholesky factor keeps on badly scaled data.
"""

import numpy as np
from scipy.linalg.blas import dger

from port.arrays import Array
from port.optimize.objective import EPS

_SMALL = 128  # up to this n, a dense matrix is the faster form from the start
_MAX_TERMS = 512


class Factor:
    """The n×n identity plus a sum of outer products.

    A run seldom takes as many passes as a large problem has variables. So the products are kept as their two vectors,
    at O(n) each, until adding them up becomes cheaper.
    """

    def __init__(self, n: int) -> None:
        self._dense = np.eye(n, order="F") if n <= _SMALL else None
        self._left, self._right = np.empty((2, 0 if n <= _SMALL else min(n // 2, _MAX_TERMS), n))
        self._terms = 0

    def add_outer(self, left: Array, right: Array) -> None:
        if self._dense is None and self._terms < len(self._left):
            self._left[self._terms], self._right[self._terms] = left, right
            self._terms += 1
        else:
            dger(1.0, left, right, a=self.dense(), overwrite_a=True)

    def times(self, v: Array) -> Array:
        if self._dense is None:
            return v + self._right[: self._terms].dot(v).dot(self._left[: self._terms])
        return self._dense.dot(v)

    def transpose_times(self, v: Array) -> Array:
        if self._dense is None:
            return v + self._left[: self._terms].dot(v).dot(self._right[: self._terms])
        return v.dot(self._dense)

    def dense(self) -> Array:
        """Add the products up, for good. The order is Fortran's, so that BLAS can update the matrix in place."""
        if self._dense is None:
            self._dense = np.eye(self._left.shape[1], order="F")
            self._dense += self._left[: self._terms].T @ self._right[: self._terms]
        return self._dense


class Hessian:
    """B, which starts as the identity."""

    def __init__(self, n: int) -> None:
        self._R, self._K = Factor(n), Factor(n)

    def solve(self, g: Array) -> Array:
        """B⁻¹g."""
        return self._K.times(self._K.transpose_times(g))

    def curvature(self, v: Array) -> np.float64:
        """vᵀBv."""
        Rv = self._R.times(v)
        return Rv.dot(Rv)

    def update(self, s: Array, y: Array) -> bool:
        """Learn from a step s that changed the gradient by y. False if B would no longer be positive definite."""
        Rs = self._R.times(s)
        Bs, sBs = self._R.transpose_times(Rs), Rs.dot(Rs)
        phi = 0.8 / max(0.8, 1 - s.dot(y) / sBs)
        r = y if phi == 1 else phi * y + (1 - phi) * Bs
        sr = s.dot(r)

        # B + rrᵀ/sᵀr − (Bs)(Bs)ᵀ/sᵀBs has the root R + wdᵀ, whose inverse comes from Sherman and Morrison's formula.
        root_sBs, root_sr = sBs**0.5, sr**0.5
        w = Rs / root_sBs
        d = r / root_sr - Bs / root_sBs
        Kd = self._K.transpose_times(d)

        # The subtracted term shrinks the determinant by this factor. Below rounding, nothing is left of it.
        Kr = Kd + w
        if sr / sBs / (1 + Kr.dot(Kr)) < EPS / 2:
            return False
        self._R.add_outer(w, d)
        self._K.add_outer(s / -root_sr, Kd)
        return True

    def root_diagonal(self) -> Array:
        """√diag(B)."""
        return np.linalg.norm(self._R.dense(), axis=0)

    def matrix(self) -> Array:
        R = self._R.dense()
        return R.T @ R
