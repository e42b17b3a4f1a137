"""Record a folder of coursework, translate it, and check the translation."""
