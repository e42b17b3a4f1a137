"""The tables of built-in functions, by topic. Importing this package fills `port.translate.table.BUILTINS`."""

from port.translate.builtins import (
    constants,
    containers,
    elementwise,
    linalg,
    ordering,
    plots,
    predicates,
    reductions,
    shaping,
    system,
    text,
)

__all__ = [
    "constants", "containers", "elementwise", "linalg", "ordering", "plots", "predicates", "reductions", "shaping",
    "system", "text",
]  # fmt: skip
