"""How each change reads: its heading, its lines, and the Histories and filters that find it."""

import json

import pytest
from django.urls import reverse

from battles.backup.write import write
from battles.views.finding import find
from campaign import ledger
from campaign.ledger import history
from campaign.models import Captives, Character, Entry, Place, Unit, UnitType
from campaign.places import marches
from campaign.roster import archiving, changes, editing
from campaign.upgrades_to_3 import note_the_past
from tests import factories, table
from tests.table import parsed, submit, text_of


@pytest.fixture
def host(campaign):
    return factories.army_of(campaign, {"Levy": 70, "Archers": 12}, name="The Host")


@pytest.fixture
def ally(campaign):
    return factories.Army(campaign=campaign, name="The Ally")


@pytest.fixture
def levy(host):
    return host.units.earliest("pk")


def address(subject):
    kind = type(subject).__name__.lower()
    if kind == "campaign":
        return reverse("history", args=[subject.pk])
    return reverse(f"{kind}_history", args=[subject.campaign_id, subject.pk])


def words(element):
    return " ".join("".join(element.itertext()).split())


def read(client, subject, **query):
    """Latest first, each change's heading and then its lines, without their armies."""
    page = parsed(client.get(address(subject), query))
    return [
        [
            words(change.find(".//strong")),
            *(words(next(iter(line), line)) for line in change.iterfind(".//ul/li")),
        ]
        for change in page.iterfind(".//ol[@class='listing']/li")
    ]


def filters(client, subject):
    options = parsed(client.get(address(subject))).iterfind(".//select[@name='kind']/option")
    return {words(each): each.get("value") for each in options if each.get("value")}


def edit(part, **values):
    part.refresh_from_db()
    for name, value in values.items():
        setattr(part, name, value)
    editing.edit(part, values)


MOVES = {
    "whole": "70 levy moved from the Host to the Ally",
    "in the grid": "70 levy moved from the Host to the Ally",
    "part": "5 levy moved from the Host to the Ally, as a new unit",
    "merger": "70 levy merged into “Fyrd”, from the Host to the Ally",
}
BACK = {
    "part": "5 levy moved from the Ally to the Host, back into their unit",
    "merger": "70 levy taken back out of “Fyrd”, from the Ally to the Host",
}


@pytest.mark.parametrize("way", MOVES)
def test_a_move_is_one_line_that_names_both_ends_everywhere(owner, campaign, host, ally, levy, way):
    fyrd = factories.unit_of(ally, 3, "Levy", name="Fyrd")
    {
        "whole": lambda: changes.transfer(levy, ally),
        "in the grid": lambda: table.in_grid(owner, levy, {"do": "move", "to": ally.pk}, tick="on"),
        "part": lambda: changes.transfer(levy, ally, 5),
        "merger": lambda: changes.merge(levy, fyrd),
    }[way]()
    moved, subjects = campaign.postings.latest("pk"), (campaign, host, ally, levy)
    subjects += host.domain, ally.domain
    heading = "Merged" if way == "merger" else "Transferred"
    assert [read(owner, each)[0] for each in subjects] == [[heading, MOVES[way]]] * 6
    page = owner.get(reverse("take_back_posting", args=[campaign.pk, moved.pk]))
    assert MOVES[way] in text_of(page)

    ledger.reverse(moved)
    back = BACK.get(way, "70 levy moved from the Ally to the Host")
    told = [f"Taken back ({heading.lower()})", back]
    assert [read(owner, each)[0] for each in subjects] == [told] * 6


def test_a_unit_with_no_heads_is_still_told_of(owner, campaign, host, ally):
    empty, other = (factories.unit_of(host, 0, "Levy", name=name) for name in ("Ghosts", "Shades"))
    changes.transfer(empty, ally)
    changes.merge(other, Unit.objects.get(pk=empty.pk))
    archiving.archive(empty)
    assert [told[1:] for told in read(owner, campaign)[:3]] == [
        ["Ghosts archived"],
        ["Shades merged into Ghosts"],
        ["Ghosts moved from the Host to the Ally"],
    ]


def test_marches_places_and_armies_name_both_ends(owner, campaign, host, ally):
    ash, birch = (Place.objects.create(campaign=campaign, name=n) for n in ("Ash", "Birch"))
    marches.march(host, ash, 0)
    marches.march(host, birch, 0)
    marches.march(host, ash, 4)
    table.wait(campaign, 1)
    marches.halt(host)
    marches.march_on(host)
    table.wait(campaign, 3)
    assert [told[1] for told in read(owner, host)[4::-1]] == [
        "The Host moved from Ash to Birch",
        "The Host marched from Birch to Ash (4 days)",
        "The Host halted on the way from Birch to Ash",
        "The Host went on from Birch to Ash (3 days)",
        "The Host reached Ash on Day 5, from Birch",
    ]
    ours, theirs = host.domain, ally.domain
    edit(ash, domain=ours)
    edit(ash, domain=theirs)
    edit(host, domain=theirs)
    both = [f"{what} passes from {ours} to {theirs}" for what in ("The Host", "Ash")]
    for subject in (campaign, ours, theirs):
        assert [told[1] for told in read(owner, subject)[:2]] == both


def test_what_is_archived_is_listed_once(owner, host):
    archiving.archive(host)
    archiving.restore(host)
    assert read(owner, host)[:2] == [
        ["Restored", "The Host restored", "70 levy restored", "12 archers restored"],
        ["Archived", "The Host archived", "70 levy archived", "12 archers archived"],
    ]


def test_a_correction_says_where_it_followed_its_unit(owner, campaign, host, ally, levy):
    loss = factories.change(levy, "desert", 10)
    first, second = (factories.unit_of(ally, 3, "Levy", name=name) for name in ("Fyrd", "Ban"))
    changes.merge(levy, first)
    changes.merge(first, second)
    ledger.reverse(loss)
    told = ["Taken back (deserted)", "+10 levy, now part of “Ban” in the Ally"]
    assert [read(owner, each)[0] for each in (campaign, host, ally, second)] == [told] * 4

    archers = host.units.get(type__name="Archers")
    loss = factories.change(archers, "desert", 2)
    archiving.archive(archers)
    ledger.reverse(loss)
    assert read(owner, host)[0][1:] == ["+2 archers, in the archive"]


@pytest.mark.parametrize(
    ("cells", "heading"),
    [
        ({"heads": "+20"}, "Recruited"),
        ({"heads": "-20"}, "Reduced"),
        ({"heads": "-2", "wounded": "2"}, "Wounded"),
        ({"name": "Fyrd"}, "Renamed"),
        ({"type": "Archers"}, "Changed type"),
        ({"wage": "3"}, "Wage changed"),
        ({"heads": "+20", "name": "Fyrd", "hidden": "on"}, "Recruited, renamed and hidden"),
    ],
)
def test_a_change_in_the_grid_is_called_what_it_is_and_found_so(
    owner, campaign, host, levy, cells, heading
):
    table.in_grid(owner, levy, **cells)
    parts = {each.capitalize() for each in heading.replace(" and", ",").split(", ")}
    for subject in (campaign, host.domain, host, levy):
        offered = filters(owner, subject)
        assert offered.keys() == {"Mustered", *parts}
        for part in parts:
            assert [told[0] for told in read(owner, subject, kind=offered[part])] == [heading]
    posting = campaign.postings.latest("pk")
    assert posting.kind == "revise"
    assert history.in_a_phrase(posting).startswith(f"“{heading}: ")
    ledger.reverse(posting)
    assert "Roster changed" not in text_of(owner.get(address(campaign)))
    assert read(owner, host)[0][0] == f"Taken back ({heading.lower()})"


def test_a_unit_is_headed_by_its_own_part_of_a_change(owner, host, levy):
    archers = host.units.latest("pk")
    table.in_grid(owner, levy, {f"name-{archers.pk}": "Bows"}, heads="+1")
    headings = [read(owner, each)[0][0] for each in (host, levy, archers)]
    assert headings == ["Recruited and renamed", "Recruited", "Renamed"]
    assert read(owner, archers, kind="recruit") == []


def test_names_are_those_of_their_time(owner, campaign, host, ally, levy):
    for cells in ({"name": "Fyrd"}, {"heads": "+1"}, {"wage": "2"}, {"name": "Ban"}):
        table.in_grid(owner, levy, **cells)
    before = read(owner, host)
    assert [told[1] for told in before[3::-1]] == [
        "Levy named “Fyrd”",
        "+1 levy “Fyrd”",
        "Fyrd: wage none → 2",
        "“Fyrd” renamed “Ban”",
    ]
    changes.transfer(levy, ally)
    table.in_grid(owner, Unit.objects.get(pk=levy.pk), name="Guard")
    assert read(owner, host)[1:] == before
    assert [told[0] for told in read(owner, ally)] == ["Renamed", "Transferred"]
    assert len(read(owner, campaign, q="fyrd")) == 2


def test_edits_in_panels_are_in_the_histories_of_their_time(owner, campaign, host, ally):
    ours, theirs = host.domain, ally.domain
    editing.add(Place(campaign=campaign, name="Mote", domain=ours))
    editing.add(osric := Character(campaign=campaign, name="Osric", army=host))
    submit(owner, reverse("edit", args=[campaign.pk, "armies", host.pk]), {"morale": 9})
    edit(host, commander=osric)
    edit(osric, dodge=12)
    edit(Place.objects.get(), name="Motte")
    edit(UnitType.objects.get(campaign=campaign, name="Levy"), name="Serfs")
    edit(host, domain=theirs)
    edit(host, name="The Horde")
    assert read(owner, ours)[1:7] == [
        ["Renamed", "“Mote” renamed “Motte”"],
        ["Dodge changed", "Osric: Dodge 10 → 12"],
        ["Commander changed", "Osric leads the Host"],
        ["Morale changed", "The Host: morale 7 → 9"],
        ["Added", "Osric added as a character", "Osric joined the Host"],
        ["Added", "Motte added as a place", f"Motte passes from nobody to {ours}"],
    ]
    assert [told[0] for told in read(owner, theirs)] == ["Renamed", "Changed domain"]
    assert len(read(owner, host)) == 8
    assert read(owner, campaign)[2] == ["Renamed", "“Levy” renamed “Serfs”"]


def test_the_upgrade_notes_the_past_as_posting_does(owner, campaign, host, ally, levy):
    editing.add(mote := Place(campaign=campaign, name="Mote", domain=host.domain))
    editing.add(osric := Character(campaign=campaign, name="Osric", army=host))
    table.in_grid(owner, levy, name="Fyrd", type="Archers", wage="2")
    edit(ally, commander=osric, morale=9)
    edit(mote, name="Motte", domain=ally.domain)
    edit(host.domain, name="Mercia")
    edit(host, name="The Horde", domain=factories.Domain(campaign=campaign))
    changes.transfer(Unit.objects.get(pk=levy.pk), ally)
    table.in_grid(owner, Unit.objects.get(pk=levy.pk), name="Guard", type="Levy")
    edit(ally, domain=host.domain)
    posted, upgraded = (json.loads(write(campaign)) for _ in range(2))
    noted = {
        "retypings": ("name", "army"),
        "assignments": ("giver", "taker"),
        "appointments": ("domain",),
        "amendments": ("unit_name", "unit_type", "in_army", "in_domain"),
    }
    for name, columns in noted.items():
        assert all(any(row[column] for row in posted[name]) for column in columns)
        upgraded[name] = [row | dict.fromkeys(columns) for row in upgraded[name]]
    note_the_past(upgraded)
    assert upgraded == posted


@pytest.mark.parametrize("units", [51, 300])
def test_the_rest_of_a_long_change_opens(owner, campaign, ally, units):
    kind = UnitType.objects.get(campaign=campaign, name="Levy")
    factories.muster(campaign, [(ally, kind, f"Band {n}", 1) for n in range(units)])
    page = parsed(owner.get(address(campaign)))
    (more,) = [e for e in page.iter() if e.text == f"and {units - 12} more"]
    if more.tag == "a":
        page = parsed(owner.get(more.get("href")))
    assert words(page).count("+1 levy “Band") == units


def test_the_list_of_captives_names_the_unit(owner, campaign, host):
    unit = factories.unit_of(host, 9, "Levy", name="Eel-men")
    band = Captives.objects.create(campaign=campaign, type="Levy", unit=unit)
    ledger.post(campaign, "battle", [Entry(unit=unit, heads=-5), Entry(captives=band, heads=5)])
    page = owner.get(reverse("captives", args=[campaign.pk]), {"q": "eel"})
    assert "5 levy “Eel-men” of the Host" in text_of(page)


def test_go_to_ranks_before_it_cuts(campaign, ally):
    for n in range(1, 20):
        factories.unit_of(ally, 1, name=f"Cohort {n}")
        factories.Army(campaign=campaign, name=f"The Legion {n}", domain=ally.domain)
    for text, name in (("cohort 1", "Cohort 1"), ("Legion 1", "The Legion 1")):
        assert find(campaign, text)[0].name == name


def test_an_army_is_told_only_of_its_own_people_and_its_captives(owner, campaign, host):
    enemy = factories.army_of(campaign, {"Levy": 70}, name="The Foe")
    for army, name in ((host, "Osric"), (enemy, "Edda"), (enemy, "Brun")):
        factories.Character(army=army, name=name)
    battle = table.begin(campaign, host, enemy, mode="paper")
    sides = table.answer(battle, {"victor": 0, "ending": "retreat"}).state.sides
    fates = {"Osric": "dead", "Edda": "captured", "Brun": "dead"}
    typed = {f"fate-{each.key}": fates[each.name] for side in sides for each in side.characters}
    table.post_losses(battle, typed | {f"lost-{side.units[0].key}": 1 for side in sides})

    def told(subject):
        (change,) = read(owner, subject, kind="battle")
        return {line for line in change if " is " in line}

    ours = {"Osric is dead", "Edda is captive"}
    assert told(host) == told(host.domain) == ours
    assert told(enemy) == {"Edda is captive", "Brun is dead"}
    assert told(campaign) == ours | told(enemy)
    edit(host, domain=factories.Domain(campaign=campaign))
    assert told(host) == ours


def test_armies_have_the_names_of_their_time(owner, campaign, host, ally, levy):
    editing.add(osric := Character(campaign=campaign, name="Osric", army=host))
    edit(host, commander=osric, morale=3, domain=ally.domain)
    table.in_grid(owner, levy, type="Archers", name="Fyrd")
    changes.transfer(levy, ally)
    archiving.archive(host)
    archiving.restore(host)
    postings = list(campaign.postings.all())
    before = history.lines_of(postings)
    edit(host, name="The Horde")
    edit(host, morale=4)
    edit(host, name="The Rabble")
    edit(ally, name="The Friend")
    assert history.lines_of(postings) == before
    assert read(owner, host)[1][1].startswith("The Horde: ")
    assert read(owner, campaign, q="the ally", kind="transfer")
