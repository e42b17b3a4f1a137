"""Parse Octave source, keeping positions and comments.

>>> parse("y = -x^2;  % a parabola").body[0].comments
(' a parabola',)
"""

from port.syntax import nodes
from port.syntax.parser import parse, parse_expression, parse_file
from port.syntax.tokens import ParseError
from port.syntax.walk import children, rebuild, walk

__all__ = ["ParseError", "children", "nodes", "parse", "parse_expression", "parse_file", "rebuild", "walk"]
