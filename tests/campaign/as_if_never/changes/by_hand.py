"""A later change is kept as it was posted. Where its page would now do otherwise, these mend it."""

from contextlib import contextmanager

from campaign.amounts import signed_amount
from campaign.fields.own import packed, shifted
from campaign.forms.roster import FORMS
from campaign.ledger.payments import balances
from campaign.models import Character, Column, Domain, Posting, Unit
from tests.campaign.as_if_never.browser import Refused

PANELS = {form._meta.model: kind for kind, form in reversed(FORMS.items())}


def in_grid(referee, unit, cells, **more):
    typed = {f"{cell}-{unit.pk}": value for cell, value in cells.items()}
    save_grid(referee, referee.open("army", unit.army_id), typed | more)


def save_grid(referee, form, typed, **unlisted):
    try:
        referee.save(form, typed, **unlisted)
    except Refused as refusal:
        # With an earlier change gone, things may be so already.
        if not (referee.again and "That would change nothing" in str(refusal)):
            raise


def put(referee, part, field, value):
    part.refresh_from_db()
    if getattr(part, field) == value:
        return
    if isinstance(part, Unit) and field not in ("note", "hidden"):
        in_grid(referee, part, {field: value})
    else:
        referee.send("edit", PANELS[type(part)], part, **{field: value})


def put_cell(referee, part, column, text):
    if isinstance(part, Unit):
        in_grid(referee, part, {column: text})
    else:
        referee.send("edit", PANELS[type(part)], part, **{column: text})


def cells_as_they_were(referee, part):
    """Those that a new row took from another, the first time."""
    own = part.own
    columns = referee.same(Column.objects.filter(key__in=own, archived=False).order_by("pk"))
    texts = referee.kept([column and own.get(column.key) for column in columns])
    then = {column.key: text for column, text in zip(columns, texts, strict=True) if column}
    for key in Column.objects.filter(archived=False).values_list("key", flat=True):
        if part.own.get(key) != then.get(key):
            put_cell(referee, part, key, then.get(key, ""))


@contextmanager
def stores(referee):
    """Each falls by what it did the first time, whoever would now have been there to use it."""
    yield
    posting = Posting.objects.filter(kind="time").latest("pk")
    used = list(posting.amendments.exclude(by="").order_by("pk"))
    holders = referee.same([each.army or each.place for each in used])
    columns = referee.same([each.column for each in used])
    amounts = referee.kept([each.by for each in used])
    if not referee.again:
        return
    for each in used:
        _set_cell(each.army or each.place, each.field, each.was)
    for holder, column, by in zip(holders, columns, amounts, strict=True):
        if holder and column:
            holder.refresh_from_db()
            _set_cell(
                holder, column.key, shifted(holder.own.get(column.key, ""), signed_amount(by))
            )


def _set_cell(holder, key, text):
    holder.refresh_from_db()
    holder.own = packed(holder.own | {key: text})["own"]
    holder.save(update_fields=["own"])


@contextmanager
def side_effect(referee, parts, field):
    """Whatever the change did to this field the first time, and nothing if it did nothing."""
    before = [getattr(part, field) for part in parts]
    yield
    for part, was in zip(parts, before, strict=True):
        part.refresh_from_db()
        changed, now = referee.kept((getattr(part, field) != was, getattr(part, field)))
        put(referee, part, field, now if changed else was)


@contextmanager
def officers_hidden(referee, moving):
    """A character who leaves a hidden army is hidden, if that is what happened the first time."""
    before = {each: each.hidden for each in Character.objects.all()} if moving else {}
    yield
    changed = [
        each for each in Character.objects.all() if each.hidden != before.get(each, each.hidden)
    ]
    then = dict(zip(referee.same(changed), referee.kept([c.hidden for c in changed]), strict=True))
    for character, was in before.items():
        put(referee, character, "hidden", then.get(character, was))


@contextmanager
def money(referee, but=(), less=()):
    """Each purse gains or loses what it did the first time, but for those whose lines are gone.

    `less` has single payments that are gone, each as a domain's id and an amount.
    """
    before = balances()
    yield
    paid = {pk: amount - before[pk] for pk, amount in balances().items() if amount != before[pk]}
    domains = referee.same(Domain.objects.filter(pk__in=paid).order_by("pk"))
    if None in domains and None not in but:
        raise Refused("It paid a domain that was never made.")
    due = dict(zip(domains, referee.kept([paid[pk] for pk in sorted(paid)]), strict=True))
    for domain in {*due, *Domain.objects.filter(pk__in=paid)}:
        if domain is None or domain.pk in but:
            continue
        gone = sum(amount for pk, amount in less if pk == domain.pk)
        if short := due.get(domain, 0) - gone - paid.get(domain.pk, 0):
            referee.send("pay", domain, direction="in" if short > 0 else "out", amount=abs(short))
