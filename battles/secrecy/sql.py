"""For queries on players' pages, which the ORM takes longer to write than they take to run."""

from collections.abc import Iterable
from typing import Any

from django.db import connection


def run(sql: str, *values: object) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)  # type: ignore[arg-type]
        return list(cursor.fetchall())


def numbers(pks: Iterable[int]) -> str:
    return ", ".join(f"{pk:d}" for pk in pks)


def open_place(alias: str) -> str:
    return f"""NOT {alias}.hidden AND NOT EXISTS (
        SELECT 1 FROM campaign_domain WHERE id = {alias}.domain_id AND hidden
    )"""


def open_member(alias: str) -> str:
    """A character or a unit."""
    return f"""NOT {alias}.hidden AND NOT EXISTS (
        SELECT 1 FROM campaign_army its JOIN campaign_domain lord ON lord.id = its.domain_id
        WHERE its.id = {alias}.army_id AND (its.hidden OR lord.hidden)
    )"""
