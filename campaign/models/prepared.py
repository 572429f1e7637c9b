"""Queries whose SQL is written once. Django takes longer to write most than they take to run."""

from collections.abc import Callable, KeysView, ValuesView
from copy import copy
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connections
from django.db.models import Model, QuerySet

T = TypeVar("T")

_FIRST_STAND_IN = 2_000_000_000  # still an integer to every database, and nobody's real constant
_MOST_IDS = 512


class Text(str):
    """A word, such as a slug, that differs from call to call and is matched exactly."""


class _Slot(NamedTuple):
    kind: type  # int, Text, list or a model
    size: int = 1


def prepared(build: Callable[..., QuerySet[Any, T]], *values: Any, **named: Any) -> list[T]:
    """The rows of `build(*values, **named)`, which is called only once for each shape of values.

    Whole numbers, models, lists of either and `Text` may differ from call to call, so `build` may
    only pass them to filters, and of a model may use only its class and id. Any other value, such
    as a word or a flag, is part of the shape.
    """
    assert isinstance(build, FunctionType)
    assert not build.__closure__, "What it closes over would be remembered from the first call."
    ids: list[Any] = []
    shape = tuple(_shape(value, ids) for value in (*values, *named.values()))
    if len(ids) > _MOST_IDS or QuerySet in shape or not all(map(_is_ordinary, ids)):
        return list(build(*values, **named))
    _BUILDERS.setdefault(build.__code__, build)
    written = _written(build.__code__, shape, tuple(named))
    if written is None:
        return []
    rows, compiler, sql, params, places = written
    filled = [ids[places[p]] if p in places else p for p in params]
    # Django still runs it and makes the rows, so they are just as it would have given them.
    compiler, rows = copy(compiler), rows.all()
    compiler.connection, compiler.as_sql = connections["default"], lambda: (sql, filled)
    rows.query.get_compiler = lambda *_, **__: compiler
    return list(rows)


_BUILDERS: dict[CodeType, FunctionType] = {}


def _shape(value: Any, ids: list[Any]) -> Any:
    if isinstance(value, Text):
        ids.append(str(value))
        return _Slot(Text)
    if type(value) is int or isinstance(value, Model):
        ids.append(getattr(value, "pk", value))
        return _Slot(type(value))
    if isinstance(value, list | set | KeysView | ValuesView):
        own = [getattr(each, "pk", each) for each in value]
        # Padded, so that lists of every length do not each need their own SQL.
        size = 1 << (len(own) - 1).bit_length() if own else 0
        ids += own + own[-1:] * (size - len(own))
        return _Slot(list, size)
    return QuerySet if isinstance(value, QuerySet) else value


def _is_ordinary(value: object) -> bool:
    """Only Django knows what to make of a number that is too great for its column."""
    return isinstance(value, str) or (isinstance(value, int) and abs(value) < _FIRST_STAND_IN)


@lru_cache(maxsize=1024)
def _written(code: CodeType, shape: tuple, names: tuple[str, ...]) -> tuple | None:
    places: dict[int | str, int] = {}

    def next_one(kind: type = int) -> Any:
        value = kind(_FIRST_STAND_IN + len(places))
        places[value] = len(places)
        return value

    def stand_in(slot: Any) -> Any:
        if not isinstance(slot, _Slot):
            return slot
        if slot.kind is list:
            return [next_one() for _ in range(slot.size)]
        return slot.kind(pk=next_one()) if issubclass(slot.kind, Model) else next_one(slot.kind)

    values = list(map(stand_in, shape))
    first_named = len(values) - len(names)
    named = dict(zip(names, values[first_named:], strict=True))
    rows = _BUILDERS[code](*values[:first_named], **named)
    assert not rows._known_related_objects, "Its rows would be given a stand-in as their owner."
    compiler = rows.query.get_compiler("default")
    try:
        return rows, compiler, *compiler.as_sql(), places
    except EmptyResultSet:
        return None
