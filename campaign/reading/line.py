"""One unit of a roster, as it was read or is to be written."""

from dataclasses import dataclass, field
from fractions import Fraction


@dataclass(frozen=True)
class Line:
    """One unit. Its type is as written; value, worth and wages are for one head.

    A download gives an army with no units one line, which has no type.
    """

    count: int
    type: str
    name: str = ""
    army: str = ""
    domain: str = ""
    value: Fraction | None = None
    worth: Fraction | None = None
    wounded: int = 0
    hidden: bool = False
    wage: Fraction | None = None
    type_wage: Fraction | None = None
    note: str = ""
    key: str = ""
    # Of its army and domain.
    commander: str = ""
    location: str = ""
    destination: str = ""
    morale: int | None = None
    army_note: str = ""
    army_hidden: bool | None = None
    domain_hidden: bool | None = None
    commander_hidden: bool | None = None
    location_hidden: bool | None = None
    # How it was read.
    exact: bool = field(default=False, compare=False)  # a download wrote it
    given: frozenset[str] = field(default=frozenset(), compare=False)  # blank on purpose, or filled
    coin: str = field(default="", compare=False)  # written beside its wage
    doubts: tuple[str, ...] = field(default=(), compare=False)  # about cells that were not used
