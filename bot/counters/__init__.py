"""Counters: an enemy's hit points, or the hits that a Danger takes."""
