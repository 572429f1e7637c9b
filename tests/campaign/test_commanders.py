"""A doubtful commander is appointed only once the referee has been told."""

import pytest
from django.urls import reverse

from campaign import ledger
from campaign.models import Army, Character
from tests import factories
from tests.table import confirm, form_data, submit, text_of


@pytest.fixture
def army(campaign):
    return factories.army_of(campaign, {"Levy": 10}, name="Red")


@pytest.fixture
def osric(campaign, army):
    """Free, and in another army of the same domain."""
    blue = factories.Army(campaign=campaign, domain=army.domain, name="Blue")
    return factories.Character(army=blue, name="Osric")


def panel(army, kind):
    if kind == "new":
        address = reverse("add", args=[army.campaign_id, "armies"])
        return address, {"name": "Green", "domain": army.domain_id, "commander": "osric"}
    return reverse("edit", args=[army.campaign_id, kind, army.pk]), {"commander": "osric"}


def preview(client, army, rows="Red,Osric,Levy,10"):
    address = reverse("import", args=[army.campaign_id])
    page = submit(client, address, {"text": f"Army,Commander,Type,Count\n{rows}"})
    return page, lambda: client.post(address, form_data(page).dict() | {"confirm": ""})


def led_by(who):
    return [army.name for army in Army.objects.filter(commander=who)]


@pytest.fixture(params=["dead", "captive", "enemy", "leading"])
def warning(request, campaign, osric):
    enemy, him = factories.Domain(campaign=campaign, name="Mercia"), Character.objects.all()
    blue = Army.objects.filter(pk=osric.army_id)
    rows, facts, words = {
        "dead": (him, {"status": "dead"}, "is dead"),
        "captive": (him, {"status": "captive", "captor": enemy}, "is a captive of Mercia"),
        "enemy": (blue, {"domain": enemy}, "serves Mercia"),
        "leading": (
            blue,
            {"commander": osric},
            "leads Blue, which would be left with no commander",
        ),
    }[request.param]
    rows.update(**facts)
    return f"Osric {words}."


@pytest.mark.parametrize("kind", ["new", "armies", "commanders"])
def test_a_panel_asks_first(owner, campaign, army, osric, warning, kind):
    (address, typed), postings = panel(army, kind), campaign.postings.count()
    asked = submit(owner, address, typed)
    assert warning in text_of(asked)
    assert warning in text_of(owner.post(address, form_data(asked).dict()))
    assert campaign.postings.count() == postings
    confirm(owner, address, asked)
    assert led_by(osric) == ["Green" if kind == "new" else "Red"]


def test_an_imports_preview_says_the_same(owner, army, osric, warning):
    page, go_on = preview(owner, army)
    assert f"Red: {warning}" in text_of(page)
    go_on()
    assert led_by(osric) == ["Red"]


def test_an_army_that_is_given_another_commander_is_not_left_without(owner, army, osric):
    Army.objects.filter(pk=osric.army_id).update(commander=osric)
    page, _ = preview(owner, army, "Red,Osric,Levy,10\nBlue,Edith,Levy,5")
    assert "Osric → Edith" in text_of(page)
    assert "all the same" not in text_of(page)


@pytest.mark.parametrize("name", ["Edith", "Osric"])
def test_one_who_is_named_for_two_armies_leads_only_the_first(owner, army, osric, name):
    Army.objects.filter(pk=osric.army_id).update(commander=osric)
    page, go_on = preview(owner, army, f"Red,{name},Levy,10\nGreen,{name},Levy,5")
    assert f"{name} is named for Red and Green, and will lead only the first" in text_of(page)
    assert f"Commander {name}" not in text_of(page).rpartition("Green")[2]
    assert ("leads Blue, which would be left" in text_of(page)) == (name == "Osric")
    go_on()
    assert led_by(Character.objects.get(name=name)) == ["Red"]


def test_what_has_happened_since_needs_confirming_too(owner, army, osric):
    Army.objects.filter(pk=osric.army_id).update(commander=osric)
    address, typed = panel(army, "commanders")
    asked, (_, go_on) = submit(owner, address, typed), preview(owner, army)
    Character.objects.update(status="dead")
    for page in (confirm(owner, address, asked), go_on()):
        assert "Osric is dead and leads Blue" in text_of(page)
    assert led_by(osric) == ["Blue"]


@pytest.mark.parametrize("way", ["new", "armies", "commanders", "import", "character"])
def test_an_officer_from_a_hidden_army_stays_secret(owner, campaign, army, osric, way):
    Army.objects.filter(pk=osric.army_id).update(hidden=True)
    if way == "import":
        preview(owner, army)[1]()
    elif way == "character":
        submit(
            owner, reverse("edit", args=[campaign.pk, "characters", osric.pk]), {"army": army.pk}
        )
    else:
        submit(owner, *panel(army, way))
    osric.refresh_from_db()
    assert (osric.army.hidden, osric.hidden) == (False, True)
    ledger.reverse(campaign.postings.latest("pk"))
    osric.refresh_from_db()
    assert (osric.army.name, osric.hidden) == ("Blue", False)


@pytest.mark.parametrize("hidden", ["on", None])
def test_it_goes_by_whether_the_new_army_stays_hidden(owner, army, osric, hidden):
    Army.objects.update(hidden=True)
    address, typed = panel(army, "armies")
    submit(owner, address, typed | {"hidden": hidden})
    osric.refresh_from_db()
    assert (osric.army, osric.hidden) == (army, not hidden)


@pytest.mark.parametrize("to_another", [True, False])
def test_moving_a_commander_asks_first(owner, campaign, army, osric, to_another):
    Army.objects.filter(pk=osric.army_id).update(commander=osric)
    address = reverse("edit", args=[campaign.pk, "characters", osric.pk])
    assert submit(owner, address, {"dodge": 11}).status_code == 302
    asked = submit(owner, address, {"army": army.pk if to_another else ""})
    assert "Osric leads Blue, which would be left with no commander." in text_of(asked)
    assert led_by(osric) == ["Blue"]
    confirm(owner, address, asked)
    osric.refresh_from_db()
    assert (osric.army, led_by(osric)) == (army if to_another else None, [])
