"""Draws chapters as figures and as one page. Nothing here computes a result."""
