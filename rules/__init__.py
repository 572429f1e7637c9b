"""The two games and their odds: no Django, no I/O, and no dice but the ones handed in."""
