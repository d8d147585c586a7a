"""Trains Subtexel's networks, and fits the constants of its `temporal` method."""
