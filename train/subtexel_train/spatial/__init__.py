"""Trains the network of the `spatial` method."""
