"""News of a battle that takes days to reach a domain.

`Battle.hidden` stays the one statement of who knows. A message only changes it, on its day.
"""

from collections.abc import Mapping

from django.db.models import Q, QuerySet
from django.utils import timezone

from battles.models import Battle
from campaign.groups import grouped
from campaign.hiding import Hidden, all_but, knows, told
from campaign.models import Campaign, Message
from campaign.models.messages import setting_out
from campaign.places import marches


def _news_of(battle: Battle) -> QuerySet[Message]:
    return Message.objects.filter(campaign=battle.campaign_id, battle=battle.slug, state="sent")


def days_to_go(battle: Battle) -> dict[int, int]:
    """By the domain that it is on its way to."""
    today = battle.campaign.today
    riding = _news_of(battle).filter(arrives__gt=today).values_list("reader", "arrives")
    return {reader: (arrives or today) - today for reader, arrives in riding}


def send(battle: Battle, days: Mapping[int, int | None]) -> None:
    """To each of these domains, under the campaign's lock. With None, it is called back."""
    campaign = battle.campaign
    today = marches.today(campaign) if any(days.values()) else campaign.today
    for domain, span in days.items():
        riding = _news_of(battle).filter(reader=domain, arrives__gt=today)
        if span is None:
            riding.delete()
        elif not riding.update(**setting_out(today, today + span)):
            campaign.messages.create(
                kind="news",
                state="sent",
                reader_id=domain,
                battle=battle.slug,
                day=today,
                arrives=today + span,
            )
    follow_the_news(campaign)
    battle.refresh_from_db()


def follow_the_news(campaign: Campaign) -> None:
    """Those whom it has reached know of a battle, and those whom it has not know no longer."""
    today = campaign.today
    news = campaign.messages.filter(kind="news").exclude(battle="").exclude(reader=None)
    arrived = Q(state="sent", arrives__lte=today)
    changing = news.filter(arrived & Q(revealed=False) | ~arrived & Q(revealed=True))
    # What is undone comes first, so that other news of the same battle can take its place.
    rows = changing.order_by("-revealed", "arrives", "pk")
    by_battle = grouped(rows.values_list("battle", "pk", "reader__key", "revealed"), lambda r: r[0])
    for battle in campaign.battles.filter(slug__in=by_battle) if by_battle else ():
        hidden, turned = battle.secret, {}
        for _, pk, reader, revealed in by_battle[battle.slug]:
            if revealed:
                hidden, turned[pk] = hidden and all_but(set(told(hidden)) - {reader}), False
            elif not knows(reader, hidden):
                hidden, turned[pk] = all_but([*told(hidden), reader]), True
        for pk, revealed in turned.items():
            news.filter(pk=pk).update(revealed=revealed)
        if hidden != battle.secret:
            # `shown` is left alone, so that nobody's Table page or TV turns to it.
            first = {} if battle.shared else {"changed": timezone.now()}
            battle.update(hidden=hidden, shared=hidden is not True, **first)


def known_only_by_news(battle: Battle) -> bool:
    """It would otherwise be private."""
    if not (readers := set(told(battle.secret))):
        return False
    return readers <= set(
        _news_of(battle).filter(revealed=True).values_list("reader__key", flat=True)
    )


def call_back(battle: Battle) -> None:
    """It has been made private, so news that is on its way never arrives."""
    _news_of(battle).update(state="lost", revealed=False)


def give_way(battle: Battle, was: Hidden, chosen: Hidden) -> None:
    """To the referee's new choice of who knows, which no news may undo as the days change.

    `chosen` has those who are to know of it even if time is taken back.
    """
    now, news = battle.secret, _news_of(battle)
    for pk, reader, revealed in news.values_list("pk", "reader__key", "revealed"):
        if knows(reader, was) and not knows(reader, now):
            news.filter(pk=pk).update(state="lost", revealed=False)
        elif revealed and knows(reader, chosen):
            news.filter(pk=pk).update(revealed=False)
