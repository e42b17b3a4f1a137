import numpy as np
import pytest

from port.values import Handle, is_sparse


def describe(value):
    """A value as nested plain data, equal only for the same class, shape and bits (any NaN counts as one)."""
    if isinstance(value, str):
        return value
    if isinstance(value, Handle):
        return ("handle", value.text, describe(value.workspace))
    if isinstance(value, dict):
        return {name: describe(item) for name, item in value.items()}
    if is_sparse(value):
        return ("sparse", value.format, describe(value.toarray()))
    assert type(value) is np.ndarray
    if value.dtype.names is not None:
        return ("struct", value.shape, {name: describe(value[name]) for name in value.dtype.names})
    if value.dtype == object:
        return ("cell", value.shape, [describe(item) for item in value.ravel()])
    return (str(value.dtype), value.shape, repr(value.tolist()))


@pytest.fixture(scope="session")
def plain():
    return describe
