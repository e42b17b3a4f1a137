"""Parse Octave source, keeping positions and comments.

>>> parse("y = -x^2;  % a parabola").body[0].comments
(' a parabola',)
"""

from port.syntax import nodes
from port.syntax.parser import parse, parse_expression, parse_file
from port.syntax.tokens import ParseError, UncoveredError
from port.syntax.walk import children, rebuild, walk

__all__ = [
    "ParseError",
    "UncoveredError",
    "children",
    "nodes",
    "parse",
    "parse_expression",
    "parse_file",
    "rebuild",
    "walk",
]
