"""What a recap tells, in what order, and the referee's choices about its lines."""

import re
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from battles.backup.restore import restore
from battles.backup.write import write
from battles.chronicle.recaps import recap
from battles.secrecy.audience import REFEREE, WHOLE_TABLE, players_of
from battles.secrecy.recaps import redact_recaps
from campaign import ledger
from campaign.models import Captives, Character, Entry
from campaign.places import marches, sieges
from campaign.roster import changes
from tests import factories, table
from tests.battles.test_aftermath import box, decided
from tests.campaign.time import war
from tests.secrecy.conftest import agra, foe, host_of, thar  # noqa: F401
from tests.secrecy.scenes import SECRET, decide, put, read, side
from tests.table import parsed, text_of

# ruff: noqa: F811


def night(campaign, audience=WHOLE_TABLE):
    campaign.refresh_from_db()
    return recap(next(redact_recaps(campaign, [campaign.sessions.get()], audience)))


def told(campaign, audience=WHOLE_TABLE):
    story = night(campaign, audience)
    dated = [f"{day.date}: {line.text}" for day in story.days for line in day.lines]
    return dated + [line.text for line in story.also]


def press(client, campaign, label, words, number=1):
    page = parsed(client.get(reverse("recap", args=[campaign.pk, number])))
    (button,) = (
        each
        for each in page.iterfind(".//button[@form='lines']")
        if each.text.strip() == label and words in "".join(each.itertext())
    )
    action = page.find(".//form[@id='lines']").get("action")
    assert client.post(action, {button.get("name"): button.get("value")}).status_code == 302


def siege_of_oxford(campaign, army, foe):
    oxford = war.place(campaign, "Oxford", domain=foe.domain)
    war.send(army, "Oxford", 2)
    table.wait(campaign, 5)
    sieges.besiege(oxford, blockade=False)
    table.wait(campaign, 9)
    return oxford


def test_a_siege_is_told_in_order_and_its_end_is_the_headline(campaign, thar, foe):
    sieges.surrender(siege_of_oxford(campaign, thar, foe), thar.domain_id)
    assert told(campaign)[:-1] == [
        "Day 1: Thar host set out for Oxford.",
        "Day 3: Thar host reached Oxford.",
        "Day 6: Thar host laid siege to Oxford.",
        "Day 15: Oxford surrendered to Thar.",
    ]
    assert night(campaign).title == "Session 1: Oxford surrendered to Thar"
    assert "Oxford surrendered" in read(thar, "history")


@pytest.mark.parametrize("hidden", [False, True])
def test_the_besieged_know_only_of_besiegers_in_their_sight(campaign, thar, foe, hidden):
    put(foe, hidden=hidden)
    oxford = siege_of_oxford(campaign, foe, thar)
    war.send(foe, SECRET, 3)
    seen = [
        "Day 6: Foe host laid siege to Oxford.",
        "Day 15: Foe host gave up the siege of Oxford.",
    ]
    assert told(campaign)[:-1] == ([] if hidden else seen)
    war.send(foe, "Oxford")
    sieges.besiege(oxford, blockade=False)
    sieges.surrender(oxford, foe.domain_id)
    assert told(campaign)[-2] == "Day 15: Oxford surrendered to the besiegers."
    assert "Oxford surrendered to its besiegers" in read(thar, "history")


def test_a_place_changes_hands_unknown_to_others(owner, campaign, thar, agra, foe):
    oxford = war.place(campaign, "Oxford", domain=thar.domain)
    war.edit(owner, "places", oxford, domain=foe.domain_id)
    war.edit(owner, "armies", thar, domain=foe.domain_id)
    ours = told(campaign, players_of(thar.domain))
    assert ours[:2] == ["Day 1: Thar lost Oxford.", "Day 1: Thar host went over from Thar to Foe."]
    assert told(campaign, players_of(agra.domain)) == ["Also: 137 levy mustered in Agra host."]
    assert told(campaign, REFEREE)[0] == "Day 1: Oxford passed from Thar to Foe."


@pytest.mark.parametrize("shared", [True, False])
def test_a_ransom_is_told_only_if_its_battle_was(campaign, thar, foe, shared):
    factories.Character(army=thar, name="Osric")
    battle = decided(thar, foe, title="The Ford")
    fate = f"fate-{side(battle, 0).characters[0].key}"
    table.post_losses(battle, {box(battle, "captured"): 5, fate: "captured"}).update(shared=shared)
    changes.free_character(Character.objects.get(), "ransom")
    changes.free_captives(Captives.objects.get(unit__army=thar), "ransom", 4, thar.units.get())
    lines = told(campaign)[:-1]
    freed = ["Day 1: A ransom freed Osric.", "Day 1: A ransom freed 4 levy of Thar."]
    assert lines[1:] == (freed if shared else [])
    assert ["The Ford" in line for line in lines[:1]] == [True] * shared


def test_each_way_of_going_has_its_own_word(campaign, thar):
    levy, reserve = (
        thar.units.get(),
        factories.Army(campaign=campaign, domain=thar.domain, name="The Geese"),
    )
    changes.transfer(levy, reserve, 11)
    factories.disband(levy, 12)
    factories.change(levy, "desert", 13)
    factories.correct(levy, 999, 0)  # a slip, which is put right
    factories.correct(levy, 101, 0)
    assert told(campaign) == [
        "Also: 137 levy mustered in Thar host; 11 levy moved from Thar host to the Geese; "
        "Thar host dismissed 12 levy; 13 levy deserted from Thar host."
    ]


def test_the_referees_copy_has_every_domain_and_marks_secrets(owner, campaign, thar, foe):
    put(foe, hidden=True)
    war.send(foe, "Ash", 2)
    factories.unit_of(thar, 3, "Monster", hidden=True)
    address = reverse("export_recap", args=[campaign.pk, 1])
    text = owner.get(address, {"download": "", "referee": "on"}).text.replace("\\", "")
    assert "Foe host set out for Ash. (Secret.)" in text
    assert "3 monsters mustered in Thar host (secret)" in text
    assert not re.search("Foe|monster", owner.get(address, {"download": ""}).text)
    assert "Make public : Foe" not in text_of(owner.get(reverse("recap", args=[campaign.pk, 1])))


def test_the_referee_is_told_that_a_domain_reads_its_own_secret_lines(owner, campaign, thar, agra):
    address, said = reverse("recap", args=[campaign.pk, 1]), "reads what it knows in its own copy"
    war.send(thar, "Ash", 2)
    assert said not in text_of(owner.get(address))
    put(thar, hidden=(thar.domain.key,))
    assert "Thar host set out for Ash." in read(thar, "recap", 1)
    assert said in text_of(owner.get(address))


def test_a_public_line_lasts_and_hiding_reaches_back(owner, campaign, thar, agra):
    march = war.send(thar, "Ash", 2)
    assert told(campaign) == []
    press(owner, campaign, "Make public", "set out")
    war.edit(owner, "armies", thar, name="The Geese")
    ledger.reverse(ledger.reverse(march))
    table.wait(campaign, 3)
    assert told(campaign) == ["Day 1: The Geese set out for Ash."]
    assert "The Geese set out for Ash." in read(agra, "recap", 1)
    put(thar, hidden=(thar.domain.key,))
    assert "Geese" not in read(agra, "recap", 1) + read(campaign, "recap", 1)
    put(thar, hidden=False)
    press(owner, campaign, "Make private", "set out")
    assert told(campaign) == []


def test_a_line_that_is_left_out_is_nowhere_until_it_is_put_back(owner, campaign, thar, foe):
    war.edit(owner, "places", war.place(campaign, "Oxford"), domain=thar.domain_id)
    table.post_losses(decided(thar, foe, title="The Ford")).update(shared=True)
    whole = reverse("export_chronicle", args=[campaign.pk]) + "?download"
    assert "Oxford passed to Thar" in owner.get(whole).text
    for words in ("Oxford", "The Ford"):
        press(owner, campaign, "Leave out", words)
    for audience in (WHOLE_TABLE, REFEREE, players_of(thar.domain)):
        assert not re.search("Oxford|Ford", repr(night(campaign, audience)))
    assert "Oxford" not in owner.get(whole).text
    press(owner, campaign, "Put back all that was left out", "")
    assert re.search("Oxford passed.*The Ford", read(campaign, "recap", 1), re.DOTALL)


@pytest.mark.parametrize("shared", [True, False])
def test_choices_follow_the_lines_of_a_deleted_session(owner, campaign, thar, agra, shared):
    second = campaign.sessions.create(number=2, shared=shared)
    war.send(thar, "Ash", 2)
    war.send(agra, "Elm", 2)
    press(owner, campaign, "Leave out", "Ash", 2)
    press(owner, campaign, "Make public", "Elm", 2)
    table.submit(owner, war.address("delete_session", second))
    assert "Ash" not in read(thar, "recap", 1)
    assert told(campaign) == ["Day 1: Agra host set out for Elm."] * shared


@pytest.mark.parametrize("by_way_of_none", [False, True])
def test_choices_follow_a_battle_to_another_session(owner, campaign, thar, foe, by_way_of_none):
    battle = table.post_losses(decided(thar, foe, title="The Ford"))
    battle.update(shared=True)
    press(owner, campaign, "Leave out", "The Ford")
    second = campaign.sessions.create(number=2, shared=True)
    if by_way_of_none:
        table.submit(owner, battle.url("words"), {"session": ""})
        battle.refresh_from_db()
        assert battle.session is None
    table.submit(owner, battle.url("words"), {"session": second.pk})
    battle.refresh_from_db()
    assert battle.session == second
    assert "The Ford" not in read(campaign, "recap", 2)


def test_a_march_that_is_changed_at_once_is_told_once_and_turning_back_is_named(
    owner, campaign, thar
):
    for place, days in (("Ash", 0), ("Elm", 3), ("Oak", 3), ("Yew", 5)):
        war.send(thar, place, days)
    table.wait(campaign, 2)
    marches.turn_back(thar)
    turned = "Day 3: Thar host turned back towards Ash."
    assert told(campaign)[:-1] == ["Day 1: Thar host set out from Ash for Yew.", turned]
    press(owner, campaign, "Leave out", "Yew")
    assert told(campaign)[:-1] == [turned]


def test_no_army_goes_on_from_a_stop_that_the_reader_does_not_know(owner, campaign, thar):
    den, oak = war.place(campaign, "Den", hidden=True), war.place(campaign, "Oak")
    marches.march(thar, den, 2, onward=[(oak, 5)])
    table.wait(campaign, 3)
    assert told(campaign)[:-1] == ["Day 3: Thar host set out for Oak."]
    assert "went on towards Oak" in " ".join(told(campaign, REFEREE))
    press(owner, campaign, "Leave out", "Oak")
    assert "Oak" not in " ".join(told(campaign, REFEREE))


def test_a_private_change_of_orders_leaves_a_public_line_alone(owner, campaign, thar, agra):
    war.send(thar, "Elm", 3)
    press(owner, campaign, "Make public", "Elm")
    war.send(thar, "Oak", 3)
    assert told(campaign) == ["Day 1: Thar host set out for Elm."]


def test_an_army_comes_to_a_battlefield_before_it_fights(campaign, thar, foe):
    war.send(thar, "Ash")
    battle = decided(foe, thar, site=war.place(campaign, "Elm").pk, title="The Ford")
    table.post_losses(battle).update(shared=True)
    came, fought = told(campaign)[:2]
    assert came == "Day 1: Thar host moved from Ash to Elm."
    assert "The Ford" in fought


def test_a_place_that_held_and_then_fell_is_headed_by_its_fall(campaign, thar, foe):
    oxford = war.place(campaign, "Oxford", domain=foe.domain, defence=2)
    for victor, typed in ((1, {}), (0, {"taker": thar.domain_id})):
        battle = table.begin(campaign, thar, foe, site=oxford.pk, b_fort=2)
        decide(battle, victor, "surrender" if typed else "retreat")
        table.post_losses(battle, typed).update(shared=True)
    assert "Day 1: Foe host held Oxford." in told(campaign)
    assert night(campaign).title == "Session 1: Oxford fell to Thar host"
    assert "The toll was 0%" not in read(campaign, "battle", battle.slug)


def test_a_choice_moves_the_date_of_only_those_feeds_that_it_changes(
    owner, campaign, thar, agra, monkeypatch
):
    war.send(thar, "Ash", 2)
    address = reverse("player_feed", args=[campaign.links.get(domain=None).token])
    dates = []
    for label in ("Leave out", "Put back", "Make public", "Leave out", "Put back", "Make private"):
        later = timezone.now() + timedelta(minutes=1)
        monkeypatch.setattr(timezone, "now", lambda later=later: later)
        press(owner, campaign, label, "set out")
        dates.append(re.search("<updated>(.*?)<", Client().get(address).text)[1])
    assert dates[0] == dates[1] < dates[2] < dates[3] < dates[4] < dates[5]


def test_choices_survive_the_campaign_file(owner, referee, campaign, thar, agra):
    war.send(thar, "Ash", 2)
    table.wait(campaign, 3)
    for label, words in (("Make public", "reached"), ("Make public", "mustered in Agra")):
        press(owner, campaign, label, words)
    press(owner, campaign, "Leave out", "set out")
    copy = restore(write(campaign), referee)
    assert len(told(copy)) == 2
    for audience in (WHOLE_TABLE, REFEREE):
        assert told(copy, audience) == told(campaign, audience)


@pytest.mark.parametrize(
    "sent", [{}, {"leave_out": "<b>"}, {"leave_out": "a" * 16, "put_back": ""}]
)
def test_a_garbled_choice_changes_nothing(owner, campaign, thar, sent):
    page = owner.post(reverse("choose_lines", args=[campaign.pk, 1]), sent, follow=True)
    assert "nothing has changed" in text_of(page)
    assert campaign.sessions.get().lines == {}


@pytest.mark.parametrize("seed", range(6))
def test_every_number_happened_and_the_lines_are_in_order_of_date(campaign, thar, foe, seed):
    dice, levy = Random(seed), thar.units.get()
    factories.change(levy, "recruit", 5000)
    towns = [war.place(campaign, name, domain=foe.domain) for name in ("Ash", "Elm", "Oak")]
    reserve = factories.Army(campaign=campaign, domain=thar.domain, name="Reserve")
    done = Counter({"mustered": 137, "joined": 5000})

    def count(word, kind, sign):
        heads = dice.choice([1, 7, 40, 150])
        posting = ledger.post(campaign, kind, [Entry(unit=levy, heads=sign * heads)])
        if dice.random() < 0.3:
            ledger.reverse(posting)
        else:
            done[word] += heads

    def transfer():
        changes.transfer(levy, reserve, heads := dice.randint(1, 120))
        done["moved"] += heads

    def march():
        first, *onward = dice.sample(towns, dice.randint(1, 3))
        army = dice.choice([thar, reserve])
        marches.march(army, first, dice.randint(1, 5), onward=[(town, 2) for town in onward])

    def wait():
        table.wait(campaign, days := dice.randint(1, 9))
        done["days"] += days

    doings = [transfer, march, march, wait, wait, lambda: sieges.besiege(dice.choice(towns), False)]
    doings += [lambda: count("joined", "recruit", 1), lambda: count("deserted", "desert", -1)]
    doings += [lambda: count("dismissed", "disband", -1)]
    for _ in range(30):
        campaign.refresh_from_db()
        with suppress(ValidationError), transaction.atomic():
            dice.choice(doings)()

    story, said = night(campaign), Counter()
    lines = [*(line for day in story.days for line in day.lines), *story.also]
    for clause in "; ".join([*(line.text for line in lines), story.passed]).split("; "):
        for figure in re.findall(r"\d[\d,]*", clause):
            (word,) = (word for word in done if word in clause)
            said[word] += int(figure.replace(",", ""))
    assert said == done
    days = [int(day.date.removeprefix("Day ")) for day in story.days]
    assert days == sorted(set(days))
    arrivals = thar.domain.campaign.postings.filter(moves__day__isnull=False)
    reached = {line.day for line in lines if " reached " in line.text}
    assert reached == set(arrivals.values_list("moves__day", flat=True))
