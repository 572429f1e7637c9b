"""The sample campaign. Its battles are played through the real rules, with the dice given here."""

from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import Any

from django.db import transaction
from msgspec.structs import replace

from battles.models import Battle
from battles.play import aftermath, steps
from battles.replay.decisions import Decisions, share_of_wounded, usual_captor
from battles.replay.record import Record
from battles.setup.beginning import begin
from battles.setup.keys import roster_ids
from battles.setup.plan import BattlePlan, ChosenForce, ChosenUnit, SidePlan
from battles.systems.options import Circumstances, Options
from battles.systems.table import SYSTEMS
from campaign import ledger
from campaign.display.calendar import FIRST_DAY
from campaign.ledger.strength import unit_counts
from campaign.messages import dealing
from campaign.models import Army, Campaign, Character, Domain, Place, Referee, UnitType
from campaign.pictures import store
from campaign.pictures.cleaning import CleanPicture, verified
from campaign.places import marches
from campaign.places.map import ROLE
from campaign.referees import found_campaign
from campaign.roster import editing, grid, purses
from campaign.roster.revising import UnitChange, UnitRow, unit_records, unit_rows
from campaign.time import passing
from campaign.time.due import falls_due
from rules.attrition.strength import TERRAIN
from rules.attrition.zones import LAYOUTS
from rules.forces import Modifier
from rules.twelve_d20.strength import FORT
from rules.values import SIDES

_WAGES = {"Levy": 1, "Light infantry": 3, "Medium infantry": 6, "Archers": 5, "Heavy infantry": 9}


class Sample:
    def __init__(self, referee: Referee) -> None:
        self.campaign = found_campaign(
            referee,
            Campaign(
                name="The Saltmere Marches",
                coin="silver",
                calendar_kind="own",
                months="Frost 30, Thaw 30, Seedtime 31, Midsummer 1, Harvest 31, Leaffall 30",
                day=FIRST_DAY,
                day_offset=871 * 153 + 30,  # 2 Thaw 871
                recovery_days=35,
                description="Two lords claim the marsh road, and the salt that goes along it.",
            ),
        )
        self.types = {kind.name: kind for kind in UnitType.objects.filter(campaign=self.campaign)}
        for name, wage in _WAGES.items():
            UnitType.objects.filter(pk=self.types[name].pk).update(wage=Fraction(wage))

    def add(self, model: Any, name: str, **values: Any) -> Any:
        return model.objects.create(campaign=self.campaign, name=name, **values)

    def army(self, name: str, domain: Domain, units: dict[str, int], **values: Any) -> Any:
        army = self.add(Army, name, domain=domain, **values)
        for kind, heads in units.items():
            self.unit(army, kind, heads)
        return army

    def unit(self, army: Army, kind: str, heads: int, name: str = "", hidden: bool = False) -> None:
        unit = UnitRow(army.pk, self.types[kind].pk, heads=heads).having(name=name, hidden=hidden)
        records = unit_records(army.campaign, [UnitChange(None, unit)])
        ledger.post(army.campaign, "muster", records)

    def session(self, number: int, note: str) -> None:
        self.campaign.sessions.create(number=number, day=self.campaign.day, note=note)

    def wait(self, days: int) -> None:
        today = self.campaign.today
        passing.let_time_pass(self.campaign, today, today + days, falls_due(self.campaign, days))

    def side(self, army: Army, system: str, circumstances: Circumstances) -> SidePlan:
        units = unit_counts(army=army, archived=False)
        chosen = [ChosenUnit.whole(unit, SYSTEMS[system].MEASURE) for unit in units]
        free = list(army.characters.filter(status="free").order_by("name"))
        return SidePlan(ChosenForce(chosen, [army], free), circumstances)

    def battle(
        self,
        system: str,
        first: tuple[Army, Circumstances],
        second: tuple[Army, Circumstances],
        site: Place,
        options: Options | None = None,
        **words: str,
    ) -> Battle:
        sides = self.side(first[0], system, first[1]), self.side(second[0], system, second[1])
        options = options or Options(self.campaign.house_rules())
        battle = begin(self.campaign, BattlePlan(system, sides, options, site=site))
        battle.update(shared=True, **words)
        return battle


@cache
def _map() -> CleanPicture:
    return verified((files("battles.sample") / "map.webp").read_bytes())


def _answer(battle: Battle, typed: dict[str, str], note: str = "") -> None:
    steps.answer(battle, battle.revision, typed, note)


def _turn(battle: Battle, encounter: int, *dice: int) -> None:
    _answer(battle, {"encounter": str(encounter)})
    _answer(battle, dict(zip(("d100-0", "d20-0", "d100-1", "d20-1"), map(str, dice), strict=True)))


def _post(battle: Battle, percent_wounded: int = 0) -> None:
    """The rolled losses, with some of the first side's only wounded."""
    record, domains = Record(battle), roster_ids(battle, "domain")
    rolled, keys = record.rolled(), [unit.key for unit in record.state.sides[0].units]
    shares = share_of_wounded([rolled.losses[key].lost for key in keys], percent_wounded)
    for key, wounded in zip(keys, shares, strict=True):
        rolled.losses[key] = replace(rolled.losses[key], wounded=wounded)
    first, second = (usual_captor(record.state, side, domains) for side in SIDES)
    aftermath.post(record, battle.revision, Decisions(rolled, (first, second)))


@transaction.atomic
def add_sample(referee: Referee, **_: Any) -> Campaign:
    sample = Sample(referee)
    sample.session(1, "The Nightjar Riders are in Ulfkell’s pay. Nobody knows yet.")
    ours = sample.add(
        Domain,
        "Saltmere",
        colour="azure",
        players=True,
        description="Salt pans, eel traps and stubborn people.",
    )
    theirs = sample.add(
        Domain,
        "Ulfkell’s March",
        colour="crimson",
        description="The high ground north of the marsh, held by the sword.",
        note="Ulfkell has hired the Nightjar Riders with next year’s salt.",
    )
    store.replace(sample.campaign, ROLE, _map())
    fort = sample.add(
        Place,
        "Ulfkell’s Fort",
        domain=theirs,
        defence=FORT,
        stronghold=True,
        income=Fraction(1100),
        x=0.79,
        y=0.22,
    )
    town = sample.add(Place, "Saltmere", domain=ours, income=Fraction(800), x=0.27, y=0.78)
    ford = sample.add(Place, "Wend ford", x=0.31, y=0.5)
    road = sample.add(Place, "The north road", x=0.43, y=0.27)
    sample.add(Place, "Nightjar Hollow", hidden=True, x=0.76, y=0.62)
    company = sample.army(
        "Wulfwaru’s company",
        ours,
        {"Medium infantry": 34, "Archers": 12},
        description="Sworn companions, and the best bows in the marsh.",
    )
    garrison = sample.army(
        "Ulfkell’s garrison",
        theirs,
        {"Medium infantry": 37, "Heavy infantry": 15},
    )
    fyrd = sample.army(
        "The Saltmere fyrd", ours, {"Levy": 140, "Light infantry": 48, "Archers": 30}
    )
    raiders = sample.army(
        "The northern raiders",
        theirs,
        {"Light infantry": 84, "Medium infantry": 42},
        morale=8,
    )
    sample.unit(raiders, "Light cavalry", 4, "Nightjar Riders", hidden=True)
    sample.add(Character, "Wulfwaru", army=company, dodge=7, player=True)
    sample.add(Character, "Osric", army=company, dodge=9, player=True)
    sample.add(
        Character, "Ulfkell", army=garrison, dodge=8, description="He has never lost a wall."
    )
    sample.add(Character, "Aldith the Reeve", army=fyrd, dodge=11, player=True)
    sample.add(Character, "Hrafn the Lame", army=raiders, dodge=6)
    for army, name in (
        (company, "Wulfwaru"),
        (garrison, "Ulfkell"),
        (fyrd, "Aldith the Reeve"),
        (raiders, "Hrafn the Lame"),
    ):
        army.commander = army.characters.get(name=name)
        editing.edit(army, ["commander"])
        marches.march(army, fort if army is garrison else town, 0)
    purses.pay(ours, Fraction(1500), reason="Last year’s salt")
    purses.pay(theirs, Fraction(900), reason="Tolls")
    sample.campaign.reminders.create(day=40, text="Ulfkell’s herald comes for an answer")

    sample.wait(1)
    _raid(sample, fyrd, raiders, town)
    marches.march(raiders, ford, 4)
    marches.march(fyrd, ford, 16)
    sample.wait(16)
    sample.session(2, "The Nightjar Riders scout the ford by night.")
    first = unit_rows(army=raiders)[0]
    more = [(first._replace(heads=first.heads + 38), None)]
    grid.revise(raiders, grid.Revision(more, reason="Two more ships from the north"))
    _ford(sample, fyrd, raiders, ford)
    marches.march(raiders, road, 2)
    marches.march(fyrd, road, 13)
    marches.march(company, fort, 18)
    sample.wait(13)
    sample.session(3, "Next: Wulfwaru’s company against the garrison, at the fort.")
    _pursuit(sample, fyrd, raiders, road)
    for domain in (None, ours):
        sample.campaign.links.create(domain=domain)
    _orders(sample, fyrd, fort)
    return sample.campaign


def _orders(sample: Sample, fyrd: Army, fort: Place) -> None:
    campaign = sample.campaign
    dealing.take_orders(campaign, True)
    order = campaign.messages.create(
        kind="order",
        sender=fyrd.domain,
        by_players=True,
        army=fyrd,
        words="Once the road is clear, join Wulfwaru at the fort. Light no fires.",
        day=campaign.today,
    )
    order.route.create(place=fort)
    dealing.write_letter(fyrd.domain, "Ulfkell", "Send Hrafn home, and we may talk of salt.", 8)


def _raid(sample: Sample, fyrd: Army, raiders: Army, site: Place) -> None:
    battle = sample.battle(
        "12d20",
        (fyrd, Circumstances(plan=Fraction(11, 10))),
        (raiders, Circumstances()),
        site,
        title="The Raid on the Salt Pans",
        description="They came at dawn for the salt, and found the fyrd standing on the dykes.",
        closing="The salt was saved, and **Hrafn** sits in the eel-house awaiting ransom.",
        note="The Nightjar Riders kept to the reeds, unseen.",
    )
    _answer(battle, {"d20-0": "16 4 11 9 17 2", "d20-1": "18 7 13 5 12"})
    _answer(battle, {"d20-0": "19 3 8 14 6 10", "d20-1": "19 2 15 9 11"})
    _answer(
        battle, {"scene": "success"}, "Aldith broke the sluice and let the tide in behind them."
    )
    _answer(battle, {"d20-0": "20 5 13 7 16 9 12", "d20-1": "16 8 3 14 10"})
    _answer(battle, {"morale": "3 4"})
    _answer(battle, {"casualties-0": "2 4 1", "casualties-1": "5 3 4 6"})
    _answer(battle, {Record(battle).state.sides[1].characters[0].key: "11"})
    _post(battle, percent_wounded=40)


def _ford(sample: Sample, fyrd: Army, raiders: Army, site: Place) -> None:
    battle = sample.battle(
        "attrition",
        (fyrd, Circumstances()),
        (raiders, Circumstances(ticked=(Modifier("Terrain", TERRAIN),))),
        site,
        Options(sample.campaign.house_rules(), party=0, zones=LAYOUTS["river crossing"]),
        title="The Crossing of the Wend",
        description="The raiders held the far bank, and the only way north was through the water.",
        closing="The road to Ulfkell’s fort lies open.",
        note="The Nightjar Riders slipped away upstream.",
    )
    _turn(battle, 5, 22, 6, 71, 11)
    steps.move(battle, battle.revision, "z2")
    _turn(battle, 3, 64, 9, 30, 14)
    steps.move(battle, battle.revision, "z5")
    _turn(battle, 2, 88, 4, 41, 17)
    _turn(battle, 5, 57, 8, 49, 9)
    steps.move(battle, battle.revision, "z7")
    _answer(battle, {"meeting": "fled"}, "Aldith came out of the reeds, and their captains ran.")
    _post(battle)


def _pursuit(sample: Sample, fyrd: Army, raiders: Army, site: Place) -> None:
    uphill = Circumstances(typed=(Modifier("high ground", Fraction(6, 5)),))
    battle = sample.battle(
        "12d20",
        (fyrd, Circumstances()),
        (raiders, uphill),
        site,
        title="The Fight on the North Road",
    )
    _answer(battle, {"d20-0": "17", "d20-1": "15"})
