"""A campaign small enough for changes to get in each other's way, with one of everything."""

from campaign import ledger
from campaign.models import Army, Campaign, Captives, Entry, Place, Reminder, UnitType
from campaign.places import marches
from campaign.roster import archiving, grid, musters
from campaign.roster.revising import UnitRow
from tests import factories

RIVALS = ("drival001", "drival002")


def furnish(campaign):
    UnitType.objects.exclude(name__in=("Levy", "Archers", "Monster")).delete()
    UnitType.objects.update(wage=1)
    Campaign.objects.update(day=1, recovery_days=4, period_days=3, takes_orders=True)
    campaign.refresh_from_db()
    own = {"campaign": campaign}
    wend = factories.Domain(**own, name="Wend", purse=True, players=True)
    mark = factories.Domain(**own, name="Mark", purse=True)
    ford = Place.objects.create(**own, name="Ford", domain=wend, income=30)
    keep = Place.objects.create(**own, name="Keep", domain=mark, income=20)
    Place.objects.create(**own, name="Moor")
    armies = [
        factories.Army(**own, name=name, domain=domain, place=place)
        for name, domain, place in (
            ("Host", wend, ford),
            ("Guard", wend, ford),
            ("Foe", mark, keep),
        )
    ]
    host, guard, foe = armies
    units = [factories.unit_of(army, 30, "Levy") for army in (host, host, guard, foe, foe)]
    for unit in units[::3]:
        factories.correct(unit, 26, 4)
    for army, name in ((host, "Edda"), (foe, "Brun")):
        army.commander = factories.Character(army=army, name=name)
        army.save()
    factories.Character(army=guard, name="Osric", status="captive", captor=mark)
    band = Captives.objects.create(**own, type="Levy", unit=units[0], captor=mark)
    ledger.post(campaign, "correct", [Entry(captives=band, heads=12)])
    marches.march(guard, keep, 4)
    factories.army_of(campaign, {"Levy": 12}, name="Raiders", domain=mark, place=ford)
    factories.army_of(campaign, {"Levy": 12}, name="Sappers", domain=wend, place=keep, siege=-4)
    campaign.sessions.create(number=1, world_date="Spring")
    Reminder.objects.create(**own, day=3, text="The thaw")
    Reminder.objects.create(**own, day=2, text="The market", every=2)
    musters.give_notice(factories.unit_of(foe, 6, "Archers"), 3)
    levy = UnitRow(guard.pk, units[0].type_id, heads=5)
    grid.revise(guard, grid.Revision([(levy, None)], joins=2))

    eats = factories.column(campaign, "Eats", "type", total="head")
    food = factories.column(campaign, "Food", "army", falls_by=eats.key)
    grain = factories.column(campaign, "Grain", "place", falls=5)
    factories.column(campaign, "Banner", "unit", numeric=False)
    factories.column(campaign, "Fame", "domain")
    UnitType.objects.update(own={eats.key: "1"})
    Army.objects.filter(pk__in=(host.pk, foe.pk)).update(own={food.key: "200"})
    Place.objects.filter(pk=keep.pk).update(own={grain.key: "12"})

    # Rivals whom no story can do away with, so that anything can be known to just one.
    for key in RIVALS:
        campaign.links.create(domain=factories.Domain(**own, name=key, key=key, archived=True))

    for army in armies:
        order = {"kind": "order", "sender": army.domain, "army": army, "by_players": True}
        campaign.messages.create(**order, words="March", day=1)
    campaign.messages.create(kind="letter", state="sent", reader=wend, day=1, arrives=3)

    fen = factories.Domain(**own, name="Fen")
    old = factories.army_of(campaign, {"Levy": 9}, name="Old guard", domain=mark)
    factories.army_of(campaign, {"Levy": 7}, name="Eel-men", domain=fen)
    for part in (
        fen,
        factories.column(campaign, "Omens", "army"),
        old,
        factories.unit_of(host, 8, "Levy"),
        factories.Character(army=foe, name="Wulf"),
        Place.objects.create(**own, name="Ruin"),
        UnitType.objects.get(name="Monster"),
    ):
        archiving.archive(part)
