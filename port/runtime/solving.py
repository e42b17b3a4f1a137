"""Square systems. As in Octave, a triangle is used as it is, Cholesky is tried next, and LU comes last.

NumPy always takes LU, which leaves other last digits in `inv(X' * X)`.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.linalg import get_lapack_funcs

from port.runtime.core import Array


@dataclass(frozen=True)
class Factored:
    family: Literal["tr", "po", "ge"]  # LAPACK's prefixes: triangular, positive definite, general
    factor: Array
    lower: bool = False
    pivots: Array | None = None

    @classmethod
    def of(cls, a: Array, *, lower: bool) -> "Factored":
        """`lower` chooses Cholesky's triangle."""
        below, above = np.tril(a, -1).any(), np.triu(a, 1).any()
        if not (below and above):
            return cls("tr", a, bool(below))
        if (a == a.conj().T).all():
            factor, failed = get_lapack_funcs("potrf", [a])(a, lower=lower)
            if not failed:
                return cls("po", factor, lower)
        factor, pivots, _ = get_lapack_funcs("getrf", [a])(a)
        return cls("ge", factor, pivots=pivots)

    def _run(self, routine: str, *args: Any, **options: Any) -> Any:
        return get_lapack_funcs(self.family + routine, [self.factor])(self.factor, *args, **options)[0]

    @property
    def is_singular(self) -> bool:
        return not self.factor.diagonal().all()

    def rcond(self, norm: float) -> float:
        """An estimate of the reciprocal condition number, given the 1-norm of the matrix."""
        if self.family == "ge":
            return self._run("con", norm)
        return self._run("con", *[norm] * (self.family == "po"), uplo="L" if self.lower else "U")

    def solve(self, b: Array) -> Array:
        return self._run("trs", self.pivots, b) if self.family == "ge" else self._run("trs", b, lower=self.lower)

    def inverse(self) -> Array:
        if self.family == "ge":
            return self._run("tri", self.pivots, lwork=64 * len(self.factor))
        result = self._run("tri", lower=self.lower)
        return result if self.family == "tr" else result + (result - np.diag(result.diagonal())).conj().T
