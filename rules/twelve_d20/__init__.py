"""Roll Up to 12d20 for Mass Combat."""
