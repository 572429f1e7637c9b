"""Payments: money into a purse, or out of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from django.core.exceptions import ValidationError
from django.db.models import QuerySet, Sum

from campaign.amounts import MAX_MONEY
from campaign.display.words import signed
from campaign.ledger.records import Line, Subject, may_hold
from campaign.models import Domain, Payment, Posting
from campaign.models.prepared import prepared

NAMES: tuple[str, ...] = ("domain__name", "purpose")
_FINEST = 10_000


def payment(domain: int, amount: Fraction, purpose: str = "", day: int | None = None) -> Payment:
    if abs(amount) > MAX_MONEY:
        raise ValidationError(f"One payment is at most {MAX_MONEY:,}.")
    # Only a sum of several odd fractions is finer, and the purse's column could not hold it.
    top, bottom = Fraction(amount).limit_denominator(_FINEST).as_integer_ratio()
    return Payment(domain_id=domain, numerator=top, denominator=bottom, purpose=purpose, day=day)


def balances(**filters: object) -> dict[int, Fraction]:
    """What is in each purse."""
    sums = prepared(
        lambda **filters: (
            Payment.objects.filter(**filters)
            .values_list("domain", "denominator")
            .annotate(Sum("numerator"))
        ),
        **filters,
    )
    purses: dict[int, Fraction] = defaultdict(Fraction)
    for domain, denominator, numerator in sums:
        purses[domain] += Fraction(int(numerator), denominator)
    return purses


def stamp(records: Sequence[Payment]) -> None:
    """They already name their domain."""


def apply(posting: Posting, records: Sequence[Payment]) -> None:
    """A purse is their sum, and may go below zero."""


def opposites(posting: Posting) -> list[Payment]:
    return [
        payment(p.domain_id, -p.amount, p.purpose, p.day) for p in posting.payments.order_by("pk")
    ]


def about(subject: Subject) -> QuerySet[Payment] | None:
    return Payment.objects.filter(domain=subject) if isinstance(subject, Domain) else None


def _told(pks: list[int], subject: Subject | None) -> QuerySet:
    payments = Payment.objects.filter(posting__in=pks)
    if subject:
        # Of a whole week's, only the subject's own domain's.
        others = payments.exclude(domain=subject) if isinstance(subject, Domain) else payments
        payments = payments.exclude(pk__in=others.exclude(purpose="").values("pk"))
    return payments.order_by("pk").values_list("posting", *NAMES, "numerator", "denominator")


def lines(postings: Sequence[Posting], subject: Subject | None) -> Iterator[Line]:
    pks = may_hold(postings, "payment", "time", "battle", "ransom", "revise", "recover")
    # A year of paydays is one line.
    sums: dict[tuple[int, str, str], Fraction] = defaultdict(Fraction)
    for posting, name, purpose, top, bottom in prepared(_told, pks, subject):
        sums[posting, name, purpose] += Fraction(top, bottom)
    for (posting, name, purpose), amount in sums.items():
        text = f"{name}: {signed(amount)} {postings[0].campaign.coin}"
        yield Line(posting, f"{text} in {purpose}" if purpose else text)
