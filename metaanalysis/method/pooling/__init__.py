"""Pooling effects, with the results of metafor and clubSandwich."""
