"""The ported workflow on a user's own data: fit, save the model, and score new cases."""

from typing import TYPE_CHECKING

from port.lazy import exports

if TYPE_CHECKING:
    from port.fit.cases import CaseFile
    from port.fit.model import Model
    from port.fit.result import Settings
    from port.fit.store import load_model
    from port.fit.workflow import fit, predict

__all__ = ["CaseFile", "Model", "Settings", "fit", "load_model", "predict"]

# Loaded on use, so that the reports can import the result alone.
__getattr__ = exports(
    __name__,
    {
        "CaseFile": "cases",
        "Model": "model",
        "Settings": "result",
        "fit": "workflow",
        "load_model": "store",
        "predict": "workflow",
    },
)
