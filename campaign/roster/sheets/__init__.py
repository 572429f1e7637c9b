"""Rosters as the rows of a sheet, and a sheet as a difference from the rosters."""
