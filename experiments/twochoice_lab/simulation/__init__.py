"""Simulated participants, who go through the same trial loop as people do."""
