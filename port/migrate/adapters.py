"""What a generated `recorded_handles.py` calls to suit a hand-written port, whose vectors are 1-D."""

from collections.abc import Callable, Collection, Mapping
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np

Function: TypeAlias = Callable[..., Any]


def twin(name: str) -> Function:
    """The function "module:function"."""
    module, function = name.split(":")
    return getattr(import_module(module), function)


def for_port(make: Function, rows: Collection[str], twins: Mapping[str, str], outermost: str) -> Function:
    """`make`, a factory of a translated handle, changed to call `twins` and to take and give 1-D vectors.

    `rows` are the captured vectors that were rows. All the results of the `outermost` function are passed on.
    """

    def calling(name: str) -> Function:
        function = twin(twins[name])
        if name == outermost:
            # Translated code takes the first of a tuple of outputs.
            return lambda *args: (function(*_flat(args)),)
        return lambda *args: function(*_flat(args))

    def factory(**workspace: Any) -> Function:
        captured = {name: value[np.newaxis] if name in rows else value for name, value in workspace.items()}
        function = make(**captured, **{name: calling(name) for name in twins})
        return function if outermost else lambda *args: _flat(function(*args))

    return factory


def _flat(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_flat, value))
    if isinstance(value, np.ndarray) and value.ndim == 2 and 1 in value.shape:
        return value.item() if value.size == 1 else value.ravel()
    return value
