"""Translate Octave source into readable Python. docs/translation.md describes the output and the passes."""

# These fill the table of built-ins.
import port.translate.builtins
import port.translate.sizes  # noqa: F401
from port.translate.names import python_name
from port.translate.result import HandleText, Module, Observed, Sample, Unsupported
from port.translate.translation import Translation, translate

__all__ = ["HandleText", "Module", "Observed", "Sample", "Translation", "Unsupported", "python_name", "translate"]
