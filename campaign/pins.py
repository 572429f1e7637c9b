"""A pin as one value, so that a posting sets it whole: its two shares of the map, as text."""


def as_text(x: float | None, y: float | None) -> str:
    return "" if x is None or y is None else f"{x:.6f} {y:.6f}"


def from_text(text: str) -> tuple[float, float] | tuple[None, None]:
    if not text:
        return None, None
    x, y = map(float, text.split())
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise ValueError("Off the map")
    return x, y
