"""`name__folded` for searching and `name__natural` for ordering, alike on both databases.

SQLite calls the Python functions. PostgreSQL gets the same steps as SQL that needs no extension,
and that asks nothing of the database's locale.
"""

import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Any

from django.db.models import CharField, TextField, Transform

from campaign.display.words import ACCENTS, DIGITS, folded, natural

Sql = tuple[str, list[Any]]


@cache
def _letters() -> dict[str, str]:
    """What folding changes once accents are off, in the alphabets from Latin to Armenian."""
    letters = map(chr, (*range(0x590), *map(ord, "ẞ’‘′")))
    whole = (each for each in letters if unicodedata.is_normalized("NFKD", each))
    return {each: folded(each) for each in whole if folded(each) not in (each, "")}


class Folded(Transform):
    lookup_name = function = "folded"
    bilateral = True

    def as_postgresql(self, compiler: Any, connection: Any) -> Sql:
        text, params = compiler.compile(self.lhs)
        single = {was: now for was, now in _letters().items() if len(now) == 1}
        sql = f"regexp_replace(normalize(replace({text}, '´', '`'), NFKD), %s, '', 'g')"
        sql = f"translate({sql}, %s, %s)"
        for was, now in _letters().items():
            if was not in single:
                sql = f"replace({sql}, '{was}', '{now}')"
        # Most text is ASCII, and translate is slow with so long a table.
        plain = f"replace(lower({text} COLLATE \"C\"), '`', '''')"
        return (
            f"(CASE WHEN octet_length({text}) = length({text}) THEN {plain} ELSE {sql} END)",
            [*params] * 4 + [ACCENTS.pattern, "".join(single), "".join(single.values())],
        )


class Natural(Transform):
    lookup_name, function = "natural", "natural_order"

    def as_postgresql(self, compiler: Any, connection: Any) -> Sql:
        sql, params = compiler.compile(Folded(self.lhs))
        padded = rf"regexp_replace({sql}, '[0-9]+', '{'0' * DIGITS}\&', 'g')"
        return (
            rf"""regexp_replace({padded}, '0*([0-9]{{{DIGITS},}})', '\1', 'g') COLLATE "C" """,
            params,
        )


def register_lookups() -> None:
    for field in (CharField, TextField):
        field.register_lookup(Folded)
        field.register_lookup(Natural)


def _or_null(function: Callable[[str], str]) -> Callable[[str | None], str | None]:
    return lambda text: None if text is None else function(text)


def teach_sqlite(connection: Any, **_: object) -> None:
    if connection.vendor == "sqlite":
        for lookup, function in ((Folded, folded), (Natural, natural)):
            connection.connection.create_function(
                lookup.function, 1, _or_null(function), deterministic=True
            )
