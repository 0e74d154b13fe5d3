"""Turning a page's nodes and results into HTML."""
