"""Payments: money into a purse, or out of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet, Sum

from campaign.amounts import MAX_MONEY
from campaign.display.words import signed
from campaign.ledger.effects import Effect, Key, Needs, on_the_rosters
from campaign.ledger.records import Line, Subject, held_by
from campaign.models import Domain, Payment, Posting

NAMES: tuple[str, ...] = ("domain__name", "purpose", "told")
BACK_PAY = "back pay"  # the purpose of wages for those who leave between paydays
_FINEST = 10_000


def payment(
    domain: int, amount: Fraction, purpose: str = "", day: int | None = None, **what_for: int | None
) -> Payment:
    if abs(amount) > MAX_MONEY:
        raise ValidationError(f"One payment is at most {MAX_MONEY:,}.")
    # Only a sum of several odd fractions is finer, and the purse's column could not hold it.
    top, bottom = Fraction(amount).limit_denominator(_FINEST).as_integer_ratio()
    return Payment(
        domain_id=domain, numerator=top, denominator=bottom, purpose=purpose, day=day, **what_for
    )


def balances(**filters: object) -> dict[int, Fraction]:
    """What is in each purse."""
    return summed(Payment.objects.filter(**filters))


def summed(payments: QuerySet[Payment]) -> dict[int, Fraction]:
    sums = payments.values_list("domain", "denominator")
    purses: dict[int, Fraction] = defaultdict(Fraction)
    for domain, denominator, numerator in sums.annotate(Sum("numerator")):
        purses[domain] += Fraction(int(numerator), denominator)
    return purses


def stamp(records: Sequence[Payment]) -> None:
    """They already name their domain."""


def apply(posting: Posting, records: Sequence[Payment]) -> None:
    """A purse is their sum, and may go below zero."""


def effects(record: Payment) -> list[Effect]:
    purse = Needs(Key(Domain, record.domain_id, "purse"), lambda now, then: now or not then)
    return [purse, *on_the_rosters(Domain, record.domain_id)]


def repeated(record: Payment, sign: int) -> Payment:
    return payment(record.domain_id, sign * record.amount, record.purpose, record.day)


def about(subject: Subject) -> Q | None:
    return Q(domain=subject) if isinstance(subject, Domain) else None


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    made = Payment.objects.all()
    if subject:
        # Of a whole week's, only the subject's own domain's.
        made = made.filter(
            Q(purpose="") | (Q(domain=subject) if isinstance(subject, Domain) else Q())
        )
    rows = held_by(made, postings, *NAMES[:2], "day", "numerator", "denominator", "told")
    # A year of paydays is one line.
    sums: dict[tuple[int, str, str, str], Fraction] = defaultdict(Fraction)
    for posting, name, purpose, _, top, bottom, told in rows:
        if top:
            sums[posting, name, purpose, told] += Fraction(top, bottom)
    for (posting, name, purpose, told), amount in sums.items():
        text = f"{name}: {signed(amount)} {postings[0].campaign.coin}"
        text += f", told to its players as “{told}”" if told else ""
        yield Line(posting, f"{text} in {purpose}" if purpose else text)
    yield from _skipped(postings, rows)


def _skipped(postings: Sequence[Posting], rows: list[tuple]) -> Iterator[Line]:
    """Paydays on which nothing was paid: to anyone, or else to those of one line."""
    paid = {row[:4] for row in rows if row[4]}
    turned = {each.pk for each in postings if each.kind == "reversal"}
    for key in dict.fromkeys(row[:4] for row in rows if not row[4]):
        posting, name, purpose, day = key
        what = f"some {purpose}" if key in paid else purpose
        verb = "no longer skipped" if posting in turned else "skipped"
        yield Line(posting, f"{name}: {what} {verb} on {postings[0].campaign.calendar.write(day)}")
