"""Parse Octave source, keeping positions and comments."""
