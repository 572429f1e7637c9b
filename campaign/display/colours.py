"""Domains' colours on paper. The stylesheet has the same names, with shades for the dark theme."""

COLOURS = {
    "crimson": "#a3262a",
    "azure": "#1f5f9e",
    "forest": "#2c6a3b",
    "gold": "#8a6500",
    "violet": "#65449b",
    "teal": "#11696c",
    "rust": "#a4480f",
    "plum": "#8c2f66",
    "olive": "#5e651a",
    "navy": "#2b3a78",
    "umber": "#6b4a2f",
    "slate": "#505a66",
}


def colour_after(domains: int) -> str:
    """A colour that the campaign's earlier domains are unlikely to have."""
    return list(COLOURS)[domains % len(COLOURS)]
