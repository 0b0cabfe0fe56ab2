"""Runs the experiments: config -> plan -> session -> log."""
