"""Results, shown in the terminal or written as HTML, Markdown, JSON or JUnit XML."""
