"""Players roll their own dice, and their link can do nothing else."""

from fractions import Fraction
from random import Random

import pytest
from django.test import Client
from django.urls import reverse

from battles.backup.restore import restore
from battles.backup.write import write
from battles.models import Battle
from battles.play import steps
from battles.replay.record import Record
from battles.secrecy.sharing import Sharing, share
from battles.systems.table import SYSTEMS
from battles.views.player_table import ROLLS
from campaign.models import Campaign
from rules import battle as rules
from rules.forces import Modifier
from rules.state import Changed, Decided, Noted
from rules.unattended import resolve
from tests import factories, table
from tests.table import HTMX, form_data, parsed, submit, text_of


@pytest.fixture
def armies(campaign):
    both = [factories.army_of(campaign, {"Levy": 100}, domain__name=n) for n in ("Wend", "North")]
    for army in both:
        campaign.links.create(domain=army.domain)
    return both


@pytest.fixture
def battle(campaign, armies):
    Campaign.objects.update(sharing="live", player_dice="type")
    campaign.refresh_from_db()
    return table.begin(campaign, *armies)


def begin_before_everyone(campaign, *sides, **typed):
    """With rivals, only those who fight are told unasked."""
    battle = table.begin(campaign, *sides, **typed)
    share(battle, Sharing(known_to=False))
    return fresh(battle)


def page(domain, name="player_table"):
    return Client().get(reverse(name, args=[domain.links.get().token]))


def asked(army):
    """Each form on their phone: its address, and what it would send."""
    shown = page(army.domain)
    forms = enumerate(parsed(shown).iter("form"))
    return [(form.get("action"), form_data(shown, n).dict()) for n, form in forms]


def send(form, **typed):
    return Client(enforce_csrf_checks=True).post(form[0], form[1] | typed, headers=HTMX)


def fresh(battle):
    return Battle.objects.get(pk=battle.pk)


def results(battle):
    return [roll.result for roll in Record(fresh(battle)).steps[-1].events[0].rolls]


def test_it_is_off_unless_turned_on(owner, campaign, armies):
    battle = table.begin(campaign, *armies)
    assert (battle.sharing, asked(armies[0])) == ("private", [])
    owner.post(battle.url("switch_sharing"), {"to": "live"})
    assert asked(armies[0]) == []
    submit(owner, battle.url("share_battle"), {"player_dice": "tap"})
    (form,) = asked(armies[0])
    assert "not typed" in send(form, faces="20").text
    assert (send(form).status_code, list(fresh(battle).waiting)) == (200, ["d20-0"])
    table_link = campaign.links.create()
    assert "<form" not in Client().get(reverse("player_table", args=[table_link.token])).text


def test_the_first_roll_stands_and_the_log_says_whose_it_was(owner, battle, armies):
    (ours,), (theirs,) = map(asked, armies)
    send(ours, faces="12")
    assert "the first roll stands" in send(ours, faces="20").text
    send(theirs, faces="11")
    table.rule(fresh(battle), Noted(), note="A secret step changes nothing.")
    table.answer(fresh(battle))
    assert results(battle) == [12, 11]
    for shown in (owner.get(battle.get_absolute_url()), page(armies[1].domain)):
        assert "typed by Wend" in text_of(shown)
    assert "That question has passed" in send(ours, faces="20").text
    assert fresh(battle).waiting == {}


def test_the_referee_overrules_and_never_waits(battle, armies):
    send(asked(armies[0])[0], faces="20")
    table.fight(fresh(battle), 10, 11)
    assert results(battle) == [10, 11]


def test_a_roll_that_arrives_as_the_referee_answers_is_used(battle, armies):
    loaded = fresh(battle)
    send(asked(armies[0])[0], faces="12")
    table.answer(loaded, {"d20-1": 11})
    assert results(battle) == [12, 11]


def test_undo_takes_back_waiting_rolls_before_any_step(battle, armies):
    table.fight(battle, 10, 11)
    send(asked(armies[0])[0], faces="3")
    for steps_left in (2, 1):
        now = fresh(battle)
        assert (len(steps.undo(now, now.revision).steps), len(asked(armies[0]))) == (steps_left, 1)


def test_a_link_answers_for_nobody_else(campaign, battle, armies):
    (ours,), (theirs,) = map(asked, armies)
    bystander = campaign.links.create(domain=factories.Domain(campaign=campaign))
    for link in (bystander, campaign.links.create()):
        address = reverse("player_roll", args=[link.token, battle.slug])
        assert send((address, ours[1])).status_code == 409
    assert send((ours[0], theirs[1])).status_code == 409
    assert send(ours, throw="1").status_code == 409
    assert "cannot be 21" in send(ours, faces="21").text
    battle.update(shared=False)
    assert (send(ours).status_code, fresh(battle).waiting) == (409, {})


def test_only_their_own_characters_in_sight_are_asked_to_dodge(campaign, armies):
    ally = factories.army_of(campaign, {"Levy": 5})
    for army, name, hidden in (
        (armies[0], "Spy", True),
        (armies[0], "Edda", False),
        (ally, "Ulf", False),
    ):
        factories.Character(army=army, name=name, hidden=hidden)
    battle = table.begin(campaign, [armies[0], ally], armies[1])
    battle.update(shared=True, player_dice="type")
    table.rule(battle, Decided(1, "rout"))
    table.answer(battle)
    (form,) = asked(armies[0])
    question = text_of(page(armies[0].domain)).partition("Your roll: Dodge")[2][:60]
    assert ("Edda" in question, "Ulf" in question, asked(armies[1])) == (True, False, [])
    assert "whole numbers." in send(form, faces="pass").text
    assert "Spy" not in page(armies[0].domain).text


def test_attrition_rolls_both_dice_at_a_tap_and_they_are_backed_up(
    referee, campaign, battle, armies
):
    battle = table.begin(campaign, *armies, system="attrition")
    table.answer(battle, {"encounter": 1})
    send(asked(armies[1])[-1])
    assert set(fresh(battle).waiting) == {"d100-1", "d20-1"}
    assert (
        restore(write(campaign), referee).battles.get(slug=battle.slug).waiting
        == fresh(battle).waiting
    )


def test_the_tv_shows_the_manpower_that_is_left(campaign, battle, armies):
    battle = table.begin(campaign, *armies, system="attrition")
    table.turn(battle, 90, 7, 10, 3)
    shown = text_of(page(armies[0].domain, "player_screen"))
    assert "lost 7, leaving 93" in shown
    assert "93 of 100 left" in shown
    assert shown.count("of 100 left") == 1  # and not the enemy's


def test_tries_are_limited(battle, armies, monkeypatch):
    monkeypatch.setattr("battles.views.limiting.time", lambda: 0)
    (form,) = asked(armies[0])
    statuses = [send(form, faces="x").status_code for _ in range(ROLLS.most + 1)]
    assert (set(statuses[:-1]), statuses[-1]) == ({409}, 429)
    assert send(asked(armies[1])[0]).status_code == 200


@pytest.mark.parametrize(
    ("usual", "before", "after"),
    [("private", False, False), ("posted", False, True), ("live", True, True)],
)
def test_a_campaign_says_how_its_battles_are_shared(owner, campaign, armies, usual, before, after):
    submit(owner, reverse("edit_table", args=[campaign.pk]), {"sharing": usual})
    assert table.begin(campaign, *armies, mode="rehearsal").sharing == "private"
    battle = table.begin(campaign, *armies)
    table.resolve(battle)
    assert fresh(battle).shared == before
    assert table.post_losses(battle).shared == after


def test_switching_to_private_stops_a_battle_being_shared_once_posted(owner, battle):
    for wanted in ("posted", "private"):
        owner.post(battle.url("switch_sharing"), {"to": wanted})
        assert fresh(battle).sharing == wanted
    table.resolve(fresh(battle))
    assert not table.post_losses(fresh(battle)).shared


@pytest.mark.parametrize("name", ["player_table", "player_screen"])
def test_the_table_shows_the_battle_last_shared_or_played(campaign, battle, armies, name):
    def showing():
        return "".join(parsed(page(armies[0].domain, name)).find(".//h1").itertext()).strip()

    battle.update(title="First")
    second = begin_before_everyone(campaign, "5 levy", "5 levy", title="Second")
    assert showing() == "Second"
    table.fight(battle, 10, 11)
    assert showing() == "First"
    battle.update(shared=False)
    assert showing() == "Second"
    second.update(archived=True)
    assert showing() == "At the table"


@pytest.mark.parametrize("system", [name for name, each in SYSTEMS.items() if each.DECIDES])
def test_a_system_words_every_roll_that_can_be_a_players(campaign, armies, system):
    for army in armies:
        factories.Character(army=army)
    opening, topics = Record(table.begin(campaign, *armies, system=system)).state, set()
    for seed in range(50):
        state = opening
        for events in resolve(opening, Random(seed)):
            question, state = rules.ask(state), rules.apply(state, events)
            topics |= {question.topic for throw in question.throws if throw.side is not None}
    assert topics == set(SYSTEMS[system].PLAYERS_ROLLS)


@pytest.fixture
def two_dice(campaign, battle, armies):
    battle = table.begin(campaign, *armies, system="attrition")
    table.answer(battle, {"encounter": 1})
    return battle


def waiting(battle):
    return {key: (each["result"], each["typed"]) for key, each in fresh(battle).waiting.items()}


def test_roll_both_keeps_what_was_typed_and_rolls_the_rest(two_dice, armies):
    (form,) = asked(armies[0])
    assert "cannot show 21" in send(form, faces=["77", "21"]).text
    assert waiting(two_dice) == {}
    send(form, faces=["77", ""])
    assert (waiting(two_dice)["d100-0"], waiting(two_dice)["d20-0"][1]) == ((77, True), False)


def test_enter_sends_only_the_dice_that_are_typed(two_dice, armies):
    (form,) = asked(armies[0])
    assert "Type your dice" in send(form, throw="typed", faces=["", ""]).text
    send(form, throw="typed", faces=["", "7"])
    assert waiting(two_dice) == {"d20-0": (7, True)}
    send(form, throw="0", faces=["55", "8"])
    assert waiting(two_dice) == {"d20-0": (7, True), "d100-0": (55, True)}


def at_the_desk(owner, battle):
    return text_of(owner.get(battle.get_absolute_url()))


@pytest.mark.parametrize("where", ["home", "battles", "battle"])
def test_resuming_an_older_battle_brings_the_players_back(owner, campaign, battle, armies, where):
    begin_before_everyone(campaign, "5 levy", "5 levy", title="A later fight")
    assert "the TV show A later fight, so they do not see" in at_the_desk(owner, battle)
    assert asked(armies[0]) == []
    address = battle.url(where) if where == "battle" else reverse(where, args=[campaign.pk])
    actions = [form.get("action") for form in parsed(owner.get(address)).iter("form")]
    assert battle.url("resume") in actions
    said = text_of(owner.post(battle.url("resume"), follow=True))
    assert "links of North and Wend show this battle. Asked to roll: North and Wend." in said
    assert len(asked(armies[0])) == 1


def test_resuming_a_private_battle_shows_nothing(owner, campaign, battle, armies):
    private = table.begin(campaign, "5 levy", "5 levy")
    private.update(shared=False)
    before = page(armies[0].domain).text
    assert "the TV show" not in text_of(owner.post(private.url("resume"), follow=True))
    assert page(armies[0].domain).text == before


def test_a_typed_side_is_rolled_by_its_player_characters_domain(owner, campaign, battle, armies):
    edda = factories.Character(army=armies[0], name="Edda", player=True)
    battle = table.begin(campaign, "50 levy", "50 levy", a_characters="Edda")
    assert [battle.is_known_to(army.domain.key) for army in armies] == [True, False]
    share(battle, Sharing(known_to=False))
    assert asked(armies[1]) == []
    send(asked(armies[0])[0], faces="12")
    table.answer(fresh(battle), {"d20-1": 11})
    assert results(battle) == [12, 11]
    assert "typed by the players" in at_the_desk(owner, battle)
    table.check_battles(campaign)

    edda.hidden = True
    edda.save()
    assert list(map(asked, armies)) == [[], []]
    assert "No link rolls for the attackers" in at_the_desk(owner, battle)


def test_a_character_on_a_typed_side_rolls_their_own_dodge(campaign, battle, armies):
    factories.Character(army=armies[0], name="Edda", player=True)
    battle = table.begin(campaign, "50 levy", "50 levy", a_characters="Edda, Osric 9")
    table.rule(battle, Decided(1, "rout"))
    table.answer(battle)
    question = "".join(parsed(page(armies[0].domain)).find(".//form").itertext())
    assert ("Edda" in question, "Osric" in question) == (True, False)


def test_a_side_that_is_only_ticked_is_any_players_but_its_enemys(owner, campaign, battle, armies):
    battle = begin_before_everyone(campaign, "100 levy", armies[1], a_players="on")
    for army in armies:
        send(asked(army)[0])
        assert asked(army) == []
    assert [each["by"] == "players" for each in fresh(battle).waiting.values()] == [True, False]
    campaign.links.all().delete()
    said = at_the_desk(owner, battle)
    assert "No player is asked to roll. No link rolls for the attackers: that takes" in said


def test_both_are_told_when_a_ruling_drops_a_waiting_roll(owner, battle, armies):
    send(asked(armies[0])[0], faces="12")
    table.rule(fresh(battle), Noted(), note="Rain.")
    assert "no longer counts" not in at_the_desk(owner, battle)
    table.rule(fresh(battle), Changed(1, (Modifier("High ground", Fraction(3)),)))
    assert "the roll by Wend no longer counts: 12 on 6d20." in at_the_desk(owner, battle)
    told = ["so roll again" in text_of(page(army.domain)) for army in armies]
    assert told == [True, False]
    send(asked(armies[0])[0])
    assert "no longer counts" not in at_the_desk(owner, battle)


def test_the_referee_is_told_of_a_roll_that_an_ending_drops(owner, battle, armies):
    send(asked(armies[0])[0], faces="12")
    table.rule(fresh(battle), Decided(None, "called off"))
    assert "the roll by Wend no longer counts" in at_the_desk(owner, battle)
