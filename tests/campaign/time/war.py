"""A small war, and what a referee does in it through the pages."""

from fractions import Fraction

from django.urls import reverse

from campaign.ledger.payments import balances
from campaign.ledger.strength import unit_counts
from campaign.ledger.wounded import batches
from campaign.models import Army, Place, Unit, UnitType
from campaign.places import marches
from campaign.places.finding import PlaceFinder
from tests import factories
from tests.table import form_data, parsed, submit, text_of


def settle(campaign, **settings):
    for name, value in settings.items():
        setattr(campaign, name, value)
    campaign.save(update_fields=settings)


def place(campaign, name, **values):
    return Place.objects.create(campaign=campaign, name=name, **values)


def send(army, name, days=0):
    return marches.march(army, PlaceFinder(army.campaign).find(name), days)


def host(campaign, name, at=None, **values):
    """A hundred levy."""
    army = factories.army_of(campaign, {"Levy": 100}, name=name, **values)
    if at:
        send(army, at)
    return army


def set_wage(campaign, wage, kind="Levy"):
    UnitType.objects.filter(campaign=campaign, name=kind).update(wage=Fraction(wage))


def today(campaign):
    campaign.refresh_from_db()
    return campaign.day


def where(army):
    """Its place; or where it left, where it is going and the day that it arrives."""
    army = Army.objects.get(pk=army.pk)
    at = army.place and army.place.name
    return (at, army.destination.name, army.position.arrives) if army.destination else at


def numbers(army):
    return [(unit.heads, unit.wounded) for unit in unit_counts(army=army, archived=False)]


def purse(domain):
    return balances(domain=domain)[domain.pk]


def state(campaign):
    """All that time can change."""
    return {
        "day": today(campaign),
        "armies": {army.pk: army.position for army in Army.objects.filter(campaign=campaign)},
        "units": unit_counts(campaign=campaign),
        "wounded": dict(batches(campaign)),
        "purses": {pk: n for pk, n in balances(domain__campaign=campaign).items() if n},
        "reminders": set(campaign.reminders.values_list("pk", "done", "day")),
        "to come": set(Unit.objects.filter(campaign=campaign).values_list("pk", "joins", "leaves")),
    }


def address(name, part, *more):
    return reverse(name, args=[part.campaign_id, part.pk, *more])


def edit(client, kind, part, **typed):
    return submit(client, reverse("edit", args=[part.campaign_id, kind, part.pk]), typed)


def home(client, campaign):
    return text_of(client.get(campaign.get_absolute_url()))


def preview(client, campaign, days):
    query = "next" if days == "next" else f"days={days}"
    return client.get(f"{reverse('let_time_pass', args=[campaign.pk])}?{query}", follow=True)


def lines(page):
    """Each line of a preview, without its date and buttons."""
    return [
        " ".join("".join(part.itertext()).split())
        for part in parsed(page).iterfind(".//ol[@class='due']/li/*")
        if part.get("class") in ("tick", "caution")
    ]


def confirm(client, page, typed=None):
    """Send a preview's form. None unticks a line."""
    action = list(parsed(page).iter("form"))[-1].get("action")
    data = {k: v for k, v in (form_data(page).dict() | (typed or {})).items() if v is not None}
    return client.post(page.request["PATH_INFO"] + action, data, follow=True)


def let_pass(client, campaign, days, typed=None):
    return confirm(client, preview(client, campaign, days), typed)


def take_time_back(client, campaign):
    """Press the home page's button."""
    forms = parsed(client.get(campaign.get_absolute_url())).iter("form")
    (action,) = [form.get("action") for form in forms if "take-back" in form.get("action", "")]
    return text_of(client.post(action, follow=True))
