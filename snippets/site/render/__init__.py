"""Rendering: each mark in a page's HTML gives way to its value, formula, block or container."""
