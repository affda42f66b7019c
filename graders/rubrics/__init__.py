"""Rubrics and grade scales, and reading them from a file."""
