"""Messages are no postings, so their days must follow when time is taken back or redone."""

from django.db.models import Case, F, Q, When
from django.db.models.functions import Coalesce

from campaign.display.words import counted, listed
from campaign.models import Campaign, Domain, Message, Posting

_NOTED = Q(kind="order", by_players=False)  # for a date, which it keeps
_SET_OUT = Coalesce("given_on", "day")


def redate(passage: Posting, was: int, today: int) -> None:
    """One written or sent on after that time passed keeps its days on the road."""
    campaign = passage.campaign_id
    messages = Message.objects.filter(campaign=campaign)
    timed = messages.exclude(_NOTED).alias(at=Coalesce("given", "written"), on=_SET_OUT)
    timed.filter(Q(at__gte=passage.posted, on=was) | Q(on__gt=today)).update(
        arrives=F("arrives") - _SET_OUT + today,
        given_on=Case(When(given__isnull=False, then=today)),
    )
    # A third domain's reading has the day of its letter.
    after = Q(copy_of=None, written__gte=passage.posted) | Q(copy_of__written__gte=passage.posted)
    messages.filter(Q(after, day=was) | Q(day__gt=today)).update(day=today)
    Domain.objects.filter(campaign=campaign, ready_on__gt=today).update(ready_on=today)


def on_their_way_again(campaign: Campaign, day: int) -> str:
    """In words, what its readers would no longer have if it were that earlier day."""
    arrived = campaign.messages.delivered(campaign.today).filter(arrives__gt=day)
    # What took no days takes none then either, and a sighting of those days is removed.
    riding = arrived.filter(arrives__gt=_SET_OUT).exclude(sighting__day__gt=day)
    kinds = list(riding.values_list("kind", flat=True))
    letters, news = kinds.count("letter"), kinds.count("news")
    parts = [counted(letters, "letter")] * bool(letters)
    parts += [f"{counted(news, 'piece')} of news"] * bool(news)
    if not parts:
        return ""
    has, its, it = ("has", "its", "it") if letters + news == 1 else ("have", "their", "them")
    return (
        f"{listed(parts)} that {has} arrived will be on {its} way again. "
        f"Players may have read {it} already."
    )
