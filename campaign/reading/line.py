"""One unit of a roster, as it was read or is to be written."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Line:
    """One unit. Its type is as written; value and worth are for one head."""

    count: int
    type: str
    name: str = ""
    army: str = ""
    domain: str = ""
    value: Fraction | None = None
    worth: Fraction | None = None
    wounded: int = 0
    hidden: bool = False
