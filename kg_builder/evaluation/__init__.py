"""Measures, statistics, agreement and the imitation game."""
