"""Load data files as Octave does. `port.data.framing` turns what they hold into X and y."""

from port.data.dataset import Dataset
from port.data.loading import is_table, load, load_matrix, read_table
from port.data.table import Table

__all__ = ["Dataset", "Table", "is_table", "load", "load_matrix", "read_table"]
