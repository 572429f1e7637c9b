"""History shows what was true then. Archiving, taking back and freeing captives keep it so."""

from datetime import date

import pytest
from django.urls import reverse

from campaign import ledger
from campaign.ledger import charting
from campaign.models import Army, Captives, Entry, Unit
from campaign.roster import changes
from tests import factories, table
from tests.table import archive, heads, submit, text_of


@pytest.fixture
def army(campaign):
    return factories.army_of(campaign, {"Levy": 40, "Archers": 12}, name="Host")


def at(name, part, *args):
    return reverse(name, args=[part.campaign_id, *args, part.pk])


def strengths(domain):
    return [change for _, change in charting.changes_in_heads(domain)]


def test_a_new_type_or_domain_leaves_the_past_as_it_was(owner, campaign, army):
    unit, was, now = army.units.earliest("pk"), army.domain, factories.Domain(campaign=campaign)
    table.in_grid(owner, unit, type="monsters")
    submit(owner, at("edit", army, "armies"), {"domain": now.pk})
    factories.change(unit, "recruit", 3)
    old, new = (text_of(owner.get(at("domain_history", each))) for each in (was, now))
    assert all(words in old for words in ("+40 levy", "levy became monsters", f"to {now}"))
    assert ("+3 monsters" in new, "+3" in old, "+40" in new) == (True, False, False)
    assert (strengths(was), strengths(now)) == ([40, 12, -52], [52, 3])

    for kind in ("defect", "revise"):
        submit(owner, at("take_back_posting", campaign.postings.get(kind=kind)))
    unit.refresh_from_db()
    assert (unit.type.name, Army.objects.get().domain) == ("Levy", was)
    assert (sum(strengths(was)), sum(strengths(now))) == (55, 0)


def test_history_has_its_sessions_date_and_finds_names(owner, campaign, army):
    campaign.sessions.create(number=1, date=date(2020, 3, 4), world_date="3 Thaw")
    changes.split(army.units.earliest("pk"), 5, "Eel-men")
    address = reverse("history", args=[campaign.pk])
    found = text_of(owner.get(address, {"q": "eel-MEN"}))
    assert "Session 1 · 4 March 2020 · 3 Thaw" in found
    assert "+12 archers" not in found
    assert "+12 archers" in text_of(owner.get(address, {"q": "host"}))


def test_a_battles_losses_belong_to_its_own_session(campaign, army):
    first = campaign.sessions.create(number=1)
    battle = table.begin(campaign, army, "50 levy")
    campaign.sessions.create(number=2)
    table.resolve(battle)
    table.post_losses(battle)
    assert campaign.postings.get(kind="battle").session == first


def test_taking_back_says_what_it_touches_and_can_be_redone(owner, campaign, army):
    ally = factories.Army(campaign=campaign, name="Ally")
    moved = changes.transfer(army.units.earliest("pk"), ally)
    assert "touches 2 armies: Host and Ally" in text_of(owner.get(at("take_back_posting", moved)))
    submit(owner, at("take_back_posting", moved))
    assert (heads(army), heads(ally)) == ([40, 12], [])
    assert "Redo" in owner.get(at("army_history", army)).text
    submit(owner, at("take_back_posting", campaign.postings.latest("pk")))
    assert (heads(army), heads(ally)) == ([12], [40])


def test_an_archived_domain_takes_its_armies_and_brings_them_back(owner, campaign, army):
    earlier = factories.army_of(campaign, {"Levy": 5}, domain=army.domain)
    archive(owner, "armies", earlier)
    archive(owner, "domains", army.domain)
    assert not Army.objects.filter(archived=False).exists()
    assert "+40 levy" in text_of(owner.get(at("domain_history", army.domain)))
    archive(owner, "domains", army.domain, "restore")
    assert (list(Army.objects.filter(archived=False)), heads(army)) == ([army], [40, 12])


def test_archiving_saves_what_was_typed_in_the_panel(owner, army):
    submit(owner, at("edit", army, "armies"), {"note": "Gone north.", "archive": ""})
    assert list(Army.objects.values_list("note", "archived")) == [("Gone north.", True)]


def test_restoring_makes_no_twin_and_claims_no_heads(owner, campaign, army):
    archive(owner, "armies", army)
    twin = factories.Army(campaign=campaign, domain=army.domain, name="Host")
    assert "Host is back as Host (2)" in archive(owner, "armies", army, "restore")
    changes.merge(unit := army.units.earliest("pk"), factories.unit_of(army, 1, "Levy"))
    assert "was merged into Levy" in archive(owner, "units", unit, "restore")
    assert heads(army) == [12, 41]
    Army.objects.update(name="Host")
    assert submit(owner, at("edit", twin, "armies"), {"morale": 9}).status_code == 302


def captured(unit, kind="Levy"):
    band = Captives.objects.create(campaign=unit.campaign, type=kind, unit=unit)
    ledger.post(
        unit.campaign, "battle", [Entry(unit=unit, heads=-5), Entry(captives=band, heads=5)]
    )
    return band


def test_freed_captives_follow_their_unit(owner, campaign, army):
    band, ally = captured(army.units.earliest("pk")), factories.army_of(campaign, {"Levy": 1})
    changes.transfer(band.unit, ally)
    changes.merge(*ally.units.order_by("-pk"))
    assert f"Levy, in {ally}" in owner.get(at("free_captives", band)).text
    submit(owner, at("free_captives", band))
    assert (heads(army), heads(ally)) == ([12], [41])


def test_captives_of_an_archived_unit_form_a_new_one_as_secret_as_it_was(owner, army):
    band = captured(factories.unit_of(army, 9, "Levy", hidden=True))
    archive(owner, "units", band.unit)
    submit(owner, at("free_captives", band))
    assert (heads(army), Unit.objects.latest("pk").hidden) == ([40, 12, 5], True)


def test_captives_with_no_unit_go_where_the_referee_says(owner, army):
    band = captured(army.units.earliest("pk"), "Pikemen")
    Captives.objects.update(unit=None)
    assert "Say where they go" in text_of(submit(owner, at("free_captives", band)))
    typed = {"home": f"army-{army.pk}", "heads": 2, "value": 7, "worth": 1}
    submit(owner, at("free_captives", band), typed)
    submit(owner, at("free_captives", band), {"home": "nowhere"})
    assert (heads(army), Unit.objects.latest("pk").type.name) == ([35, 12, 2], "Pikemen")


def test_a_session_started_by_mistake_is_deleted(owner, campaign, army):
    first, second = (campaign.sessions.create(number=n) for n in (1, 2))
    posting, battle = (
        factories.change(army.units.first(), "recruit", 1),
        table.begin(campaign, army, "9 levy"),
    )
    submit(owner, at("delete_session", second))
    for each in (posting, battle):
        each.refresh_from_db()
    assert [*campaign.sessions.all(), posting.session, battle.session] == [first] * 3


@pytest.mark.parametrize("action", ["replace", "revoke"])
def test_an_old_link_can_be_brought_back(owner, campaign, action):
    link = campaign.links.create()
    for _ in range(2):
        owner.post(at("change_link", link), {action: "", "once": "a"})
    assert owner.get(link.get_absolute_url()).status_code == 404
    owner.post(at("bring_back_link", campaign.retired_links.get()))
    assert [each.token for each in campaign.links.all()] == [link.token]
