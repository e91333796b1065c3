"""Designs, assignment, exclusions, tests and power, on plain values."""
