"""Numerical methods, kept apart so that the statistics read like the lesson."""
