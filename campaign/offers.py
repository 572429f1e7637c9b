"""Offering a next step, such as taking a change back, on the page where the referee lands."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from campaign.display.words import within
from campaign.hiding import knows, told
from campaign.models import Army, Domain, Place, Posting, Unit


def reversal_address(posting: Posting, back: str) -> str:
    """Of the page that reverses this posting, and then leads to `back`."""
    args = [posting.campaign_id, posting.pk]
    return reverse("take_back_posting", args=args, query={"back": back})


def offer_to_reverse(request: HttpRequest, done: str, posting: Posting, back: str) -> None:
    verb = "Redo" if posting.kind == "reversal" else "Take it back"
    link = format_html('{} <a href="{}">{}</a>', done, reversal_address(posting, back), verb)
    messages.success(request, link)
    offer_to_tell_new_owners(request, posting)


def offer_to_tell_new_owners(request: HttpRequest, posting: Posting) -> None:
    """If it gave one domain's players something that only those of another know of."""
    if posting.kind not in ("revise", "transfer", "defect", "muster"):
        return
    armies = posting.defections.values("army")
    new = posting.archivals.filter(archived=False).values("army")
    moved = Q(pk__in=posting.assignments.values("unit")) | Q(army__in=armies) | Q(army__in=new)
    moved |= Q(pk__in=posting.entries.exclude(source=None).values("unit"))
    some = ~Q(hidden__in=(False, True)) | ~Q(army__hidden__in=(False, True))
    units = Unit.objects.filter(moved, some, archived=False).select_related("type", "army__domain")
    strangers: dict[Army | Unit, Domain] = {}
    for unit in units.order_by("pk"):
        domain = unit.army.domain
        for part in (unit.army, unit) if domain.run_by_players else ():
            if told(part.hidden) and not knows(domain.key, part.hidden):
                strangers[part] = domain
    for part, domain in list(strangers.items())[:5]:
        kind = "armies" if isinstance(part, Army) else "units"
        address = reverse("edit", args=[part.campaign_id, kind, part.pk])
        words = f"The players of {within(domain.name)} do not know of {within(str(part))}."
        messages.warning(
            request, format_html('{} <a href="{}">Choose who does</a>', words, address)
        )


def offer_to_tell(request: HttpRequest, army: Army, place: Place) -> None:
    """If players have just had an army of theirs sent to a place that they do not know."""
    domain = army.domain
    if (
        domain.run_by_players
        and knows(domain.key, army.secret)
        and not knows(domain.key, place.hidden)
    ):
        address = reverse("tell_of_place", args=[army.campaign_id, place.pk, domain.pk])
        words = f"The players of {within(domain.name)} do not know of {within(place.name)}."
        messages.warning(request, format_html('{} <a href="{}">Tell them</a>', words, address))
