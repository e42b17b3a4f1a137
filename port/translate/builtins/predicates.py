"""Questions about a value's class and shape."""

from port.translate.code import Py, apply
from port.translate.kinds import BOOL, TEXT
from port.translate.table import Call, builtin, helpers


@builtin("isequal", BOOL, helper=True, fresh=True)
def _isequal(call: Call) -> Py | None:
    if len(call.args) == 2 and all(kind.is_array for kind in call.kinds):
        return apply("np.array_equal", *call.args, kind=BOOL)
    return None


@builtin("isa", helper=True, fresh=True)
def _isa(call: Call) -> Py | None:
    return call.helper(BOOL) if len(call.args) == 2 and call.kinds[1].is_text else None


helpers("ischar iscell iscellstr isstruct islogical isnumeric isfloat isinteger isreal iscomplex", BOOL, fresh=True)
helpers("issparse is_function_handle isscalar isvector isrow iscolumn ismatrix issquare size_equal", BOOL, fresh=True)
helpers("isbool", BOOL, helper="islogical", fresh=True)
helpers("class", TEXT, helper="class_of", fresh=True)
