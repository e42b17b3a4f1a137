"""The mistakes that have a name. The keys are stable, since reports in JSON carry them."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    OPTIMISER = "other-optimiser"
    BROADCAST = "broadcast"
    WRAP = "integer-wrap"
    STD = "std-divisor"
    RESHAPE = "reshape-order"
    EPSILON = "log-epsilon"
    SHARED = "shared-array"
    PENALTY = "default-penalty"
    THRESHOLD = "threshold-scale"
    ROUND = "round-to-even"
    SOLVE = "solve-for-backslash"
    PRODUCT = "elementwise-product"
    STREAM = "random-stream"
    INTERCEPT = "penalised-intercept"
    TIE = "tie-rule"
    SINGLE = "float32"
    TRANSPOSED = "transposed"
    ZERO_BASED = "zero-based"


class Advice(NamedTuple):
    cause: str
    fix: str


ADVICE = {
    Kind.OPTIMISER: Advice(
        "The port uses another optimiser, which stops at another point.",
        "For fminunc, call port.fminunc(fun, x0, options) with the original's options. Port an optimiser that is an "
        ".m file, such as fmincg, line for line.",
    ),
    Kind.BROADCAST: Advice(
        "A vector of shape (m,) or (1, m) meets one of shape (m, 1), and NumPy broadcasts them to m × m.",
        "Give both vectors one shape, for example with .ravel().",
    ),
    Kind.WRAP: Advice(
        "Arithmetic on a narrow integer type wraps round: as uint8, -1 is 255.",
        "Convert labels and pixels with .astype(float) as soon as they are loaded.",
    ),
    Kind.STD: Advice(
        "Octave's std and var divide by m − 1 unless told otherwise. NumPy and StandardScaler divide by m.",
        "Use ddof=1 for std(x), and ddof=0 for std(x, 1).",
    ),
    Kind.RESHAPE: Advice(
        "Octave's reshape and (:) go down the columns, and NumPy goes along the rows.",
        'Pass order="F" to reshape, ravel and flatten.',
    ),
    Kind.EPSILON: Advice(
        "The port keeps log away from 0, and the original does not.",
        "Take the epsilon or the clipping out. If you want it, add it to the original too.",
    ),
    Kind.SHARED: Advice(
        "An array is changed in place while its old values are still needed, so the update is not simultaneous. "
        "In Octave b = a makes a copy, and in Python it does not.",
        "Work from a.copy(), or update the whole vector in one expression.",
    ),
    Kind.PENALTY: Advice(
        "scikit-learn regularises by default, as if λ were 1.",
        "Give LogisticRegression C=1/λ, or C=np.inf for no penalty, and give Ridge alpha=λ. To stop where fminunc "
        "does, use port.fminunc.",
    ),
    Kind.THRESHOLD: Advice(
        "The threshold is on the wrong scale: 0.5 is for the probability sigmoid(X @ theta), and 0 for X @ theta.",
        "Use sigmoid(X @ theta) >= 0.5.",
    ),
    Kind.ROUND: Advice(
        "Octave rounds halves away from zero, and Python and NumPy round them to the even neighbour.",
        "Use port.runtime.round, or np.sign(x) * np.floor(np.abs(x) + 0.5).",
    ),
    Kind.SOLVE: Advice(
        "Octave's A \\ b gives the least-squares answer for any A. solve and inv need a square, regular one.",
        "Use np.linalg.lstsq(A, b)[0].",
    ),
    Kind.PRODUCT: Advice(
        "Octave's * and ^ are matrix operations. NumPy's * and ** work element by element, like .* and .^.",
        "Use @ for *, np.outer for a column times a row, and np.linalg.matrix_power for ^.",
    ),
    Kind.STREAM: Advice(
        "The same seed gives other random numbers in Python than in Octave.",
        "Seed and draw with port.runtime.rand, randn and randperm, or pass the numbers in as an argument.",
    ),
    Kind.INTERCEPT: Advice(
        "The port's penalty includes the intercept, and the original's leaves it out.",
        "Penalise theta[1:] alone, in both the cost and the gradient.",
    ),
    Kind.TIE: Advice(
        "A value is exactly at the threshold, where > and >= part. scikit-learn's predict uses >.",
        "Use the original's comparison. With scikit-learn: predict_proba(X)[:, 1] >= 0.5.",
    ),
    Kind.SINGLE: Advice(
        "The port computes in float32, which holds about 7 digits. Octave's doubles hold 16.",
        "Use float64 throughout.",
    ),
    Kind.TRANSPOSED: Advice("The result is transposed.", "Return its .T, or check the order of the factors."),
    Kind.ZERO_BASED: Advice(
        "Octave counts from 1, and Python from 0.",
        "Subtract 1 from Octave's indices and labels, and add 1 to Python's. To keep an output 0-based, list it in "
        "zero_based.",
    ),
}


class Finding(NamedTuple):
    kinds: tuple[Kind, ...]
    grounds: str  # what was seen, in sentences
