"""A module for each kind of thing that falls due."""
