"""An army's grid, as a browser without JavaScript sends it."""

from fractions import Fraction

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from battles.replay.record import Record
from campaign import ledger
from campaign.ledger.payments import balances
from campaign.ledger.reversing import Reversal
from campaign.ledger.wounded import batches
from campaign.models import Army, Campaign, Unit, UnitType
from campaign.roster import archiving, changes, purses
from campaign.roster.revising import unit_rows
from tests import factories, table
from tests.table import archive, grid_of, heads, in_grid, rolled_back, submit, text_of


@pytest.fixture
def army(campaign):
    army = factories.army_of(campaign, {"Medium infantry": 34, "Archers": 12, "Levy": 50})
    factories.correct(army.units.latest("pk"), 50, 9)
    return army


@pytest.fixture
def units(army):
    return list(army.units.order_by("pk"))


def roster(campaign):
    rows = unit_rows(campaign=campaign, archived=False)
    return sorted((row._replace(position=None) for row in rows), key=lambda row: row.army)


def save(client, army, typed, form=None):
    form = form or grid_of(client.get(army.get_absolute_url()))
    return client.post(army.get_absolute_url(), form | typed, follow=True)


def test_cells_take_what_an_import_takes_but_no_other_coin(owner, army, units):
    unit = units[0]
    assert "Type it in gp" in text_of(save(owner, army, {f"wage-{unit.pk}": "2 sp"}))
    save(owner, army, {f"wage-{unit.pk}": "2 gp", f"heads-{unit.pk}": "1 200"})
    (row,) = unit_rows(pk=unit.pk)
    assert (row.heads, row.fields["wage"]) == (1200, 2)


def test_a_save_to_an_army_archived_meanwhile_says_so_and_what_was_typed(owner, army, units):
    form, before = grid_of(owner.get(army.get_absolute_url())), heads(army)
    archiving.archive(army)
    typed = {f"heads-{units[0].pk}": "+20", "type-new0": "Slingers"}
    said = text_of(save(owner, army, typed, form))
    assert "has been archived, so nothing was saved" in said
    assert "fit “+20” and type “Slingers”" in said
    archiving.restore(army)
    assert heads(army) == before


def ticked(action, *units):
    return {"do": action} | {f"tick-{unit.pk}": "on" for unit in units}


@pytest.mark.parametrize(
    ("typed", "fit"),
    [("41", 41), ("+20", 54), ("-5", 29), ("− 5", 29), ("34+6", 40), ("1,200", 1200), ("0", 0)],
)
def test_a_cell_takes_a_number_or_a_change(owner, army, units, typed, fit):
    in_grid(owner, units[0], heads=typed)
    assert heads(army) == [fit, 12, 50]


@pytest.mark.parametrize(
    ("cell", "typed", "said"),
    [
        ("heads", "-35", "It has 34, which is too few"),
        ("heads", "", "Say how many are fit"),
        ("heads", "lots", "Type a whole number"),
        ("heads", "+1,000,000", "at most 1,000,000"),
        ("wounded", "1.5", "Type a whole number"),
        ("wage", "-2", "Type a number from 0"),
        ("type", "", "Say what type"),
    ],
)
def test_a_bad_cell_saves_nothing_and_keeps_every_cell(owner, army, units, cell, typed, said):
    more = {f"heads-{units[1].pk}": "+1", "type-new0": "levy", "heads-new0": "3", "reason": "Why"}
    page = in_grid(owner, units[0], more, **{cell: typed})
    assert said in text_of(page)
    assert grid_of(page).items() >= (more | {f"{cell}-{units[0].pk}": typed}).items()
    assert heads(army) == [34, 12, 50]


def test_one_save_is_one_posting_and_one_undo(owner, campaign, army, units):
    before, postings = roster(campaign), campaign.postings.count()
    typed = {"name": "Huscarls", "type": "heavy foot", "heads": "+6", "wounded": "2"}
    more = {f"wage-{units[1].pk}": "2.5", f"hidden-{units[2].pk}": "on", "reason": "Harvest"}
    more |= {"type-new0": "Archers", "heads-new0": "5", "type-new1": "Levy", "heads-new1": "0"}
    in_grid(owner, units[0], more, **typed)
    after = roster(campaign)
    heavy = UnitType.objects.get(name="Heavy infantry").pk
    assert after[0] == before[0]._replace(type=heavy, heads=40, wounded=2).having(name="Huscarls")
    assert (after[1].fields["wage"], after[2].fields["hidden"]) == (Fraction(5, 2), True)
    assert (heads(army), campaign.postings.count()) == ([40, 12, 50, 5, 0], postings + 1)
    told = text_of(owner.get(reverse("army_history", args=[campaign.pk, army.pk])))
    assert all(words in told for words in ("Harvest", "wage none → 2.5", "Levy: hidden"))
    reversal = ledger.reverse(campaign.postings.latest("pk"))
    assert roster(campaign) == before
    ledger.reverse(reversal)
    assert roster(campaign) == after


def test_taking_back_leaves_a_later_edit_alone(owner, campaign, units):
    in_grid(owner, units[0], name="Huscarls", wage="3")
    first = campaign.postings.latest("pk")
    in_grid(owner, units[0], name="Housecarls")
    ledger.reverse(first)
    assert (roster(campaign)[0].name, roster(campaign)[0].fields["wage"]) == ("Housecarls", None)


def test_a_new_type_asks_for_its_values(owner, army):
    typed = {"type-new0": "Wolf riders", "heads-new0": "5"}
    asked = save(owner, army, typed | {"type-new1": "wolf rider", "heads-new1": "1"})
    assert (text_of(asked).count("A new type: Wolf riders"), len(heads(army))) == (1, 3)
    save(owner, army, {"value-new0": "14"}, grid_of(asked))
    assert UnitType.objects.get(name__istartswith="wolf").value == 14
    assert heads(army)[3:] == [5, 1]


@pytest.mark.parametrize(
    ("typed", "kind"), [("Monster (red dragon)", "Monster"), ("Levy, veteran", "Levy")]
)
def test_words_beyond_a_type_name_the_unit(owner, army, typed, kind):
    page = save(owner, army, {"type-new0": typed, "heads-new0": "1"})
    unit = army.units.latest("pk")
    assert (unit.name, unit.type.name) == (typed, kind)
    assert f"“{typed}” counts as {kind}" in text_of(page)


def test_for_a_unit_with_a_name_they_are_a_new_type(owner, army, units):
    asked = in_grid(owner, units[2], name="Old hands", type="Levy, veteran")
    assert "A new type: Levy, veteran" in text_of(asked)
    save(owner, army, {}, grid_of(asked))
    unit = Unit.objects.get(pk=units[2].pk)
    assert (unit.name, unit.type.name, unit.type.value) == ("Old hands", "Levy, veteran", 2)


def test_choosing_an_army_and_saving_moves_the_ticked_units(owner, campaign, army, units):
    ally = factories.Army(campaign=campaign)
    chosen = {"to": str(ally.pk), f"heads-{units[0].pk}": "+1"}
    for more, why in (({}, "Tick the units that move"), (ticked("hide", units[1]), "moves nobody")):
        refused = save(owner, army, chosen | more)
        assert why in text_of(refused)
        assert grid_of(refused).items() >= chosen.items()
    save(owner, army, chosen | {f"tick-{units[1].pk}": "on"})
    assert (heads(army), heads(ally)) == ([35, 50], [12])


def test_a_saved_grid_with_one_more_cell_is_not_added_again_unasked(owner, army, units):
    first, second = (f"heads-{unit.pk}" for unit in units[:2])
    old = grid_of(owner.get(army.get_absolute_url())) | {first: "+20"}
    save(owner, army, {}, old)
    asked = save(owner, army, {second: "+1"}, old)
    assert ("saved once already" in text_of(asked), heads(army)) == (True, [54, 12, 50])
    save(owner, army, {first: "54"}, grid_of(asked))
    assert heads(army) == [54, 13, 50]


def test_going_back_to_a_refusal_adds_nothing_twice(owner, army):
    sent = grid_of(owner.get(army.get_absolute_url())) | {"type-new0": "Wargs", "heads-new0": "5"}
    save(owner, army, {}, grid_of(save(owner, army, {}, sent)))
    assert "saved once already" in text_of(save(owner, army, {}, sent))
    assert heads(army) == [34, 12, 50, 5]


@pytest.mark.parametrize(
    ("own", "said"), [({"wage": 3}, "wage 3 a head"), ({"note": "Owed beer"}, "note “Owed beer”")]
)
def test_a_merge_asks_before_it_drops_a_wage_or_note(owner, campaign, army, own, said):
    unit = factories.unit_of(army, 5, "Levy", **own)
    address = reverse("change_unit", args=[campaign.pk, unit.pk, "merge"])
    asked = submit(owner, address)
    assert (said in text_of(asked), heads(army)) == (True, [34, 12, 50, 5])
    table.confirm(owner, address, asked)
    assert heads(army) == [34, 12, 55]


def test_a_merged_unit_says_where_it_went_and_has_no_restore(owner, campaign, army, units):
    into = factories.unit_of(army, 5, "Levy", name="Fyrd")
    submit(owner, reverse("change_unit", args=[campaign.pk, units[2].pk, "merge"]))
    page = save(owner, army, ticked("archive", units[1]))
    assert f"Archers Restore Archers Levy Merged into {into} Characters" in text_of(page)


def test_a_stale_grid_changes_only_what_was_typed(owner, army, units):
    old = grid_of(owner.get(army.get_absolute_url()))
    in_grid(owner, units[0], {"type-new0": "Levy", "heads-new0": "7"}, heads="50", hidden="on")
    clash = save(owner, army, {f"heads-{units[0].pk}": "38"}, old)
    assert "It now says 50" in text_of(clash)
    save(owner, army, {f"heads-{units[0].pk}": "+5", f"heads-{units[1].pk}": "13"}, old)
    assert (heads(army), Unit.objects.get(pk=units[0].pk).hidden) == ([55, 13, 50, 7], True)


def test_typing_for_a_unit_that_has_left_is_not_called_saved(owner, campaign, army, units):
    old = grid_of(owner.get(army.get_absolute_url()))
    changes.transfer(units[0], factories.Army(campaign=campaign))
    page = save(owner, army, {f"heads-{units[0].pk}": "38", f"heads-{units[1].pk}": "1"}, old)
    assert ("You had typed fit “38”" in text_of(page), heads(army)) == (True, [12, 50])
    save(owner, army, {}, grid_of(page))
    assert heads(army) == [1, 50]


def test_ticked_units_heal_hide_and_leave_together(owner, campaign, army, units):
    assert "Tick some units first" in text_of(save(owner, army, {"do": "heal"}))
    save(owner, army, ticked("heal", *units))
    assert (heads(army), campaign.postings.latest("pk").kind) == ([34, 12, 59], "recover")
    save(owner, army, ticked("hide", *units[:2]))
    assert [unit.fields["hidden"] for unit in roster(campaign)] == [True, True, False]
    save(owner, army, ticked("archive", *units[1:]))
    assert heads(army) == [34]


def test_a_unit_restored_by_itself_is_not_doubled_by_a_taking_back(owner, campaign, army, units):
    save(owner, army, ticked("archive", *units[1:]))
    archiving = campaign.postings.latest("pk")
    assert "is back, with 12 fit heads" in archive(owner, "units", units[1], "restore")
    ledger.reverse(archiving, agreed=Reversal(archiving).token)
    assert heads(army) == [34, 12, 50]


def test_moved_units_keep_their_keys_wounds_and_secrecy(owner, campaign, army, units):
    Campaign.objects.update(day=5, recovery_days=10)
    Army.objects.update(hidden=True)
    in_grid(owner, units[1], {"due": "Day 30"}, wounded="4")
    ally = factories.Army(campaign=campaign)
    assert "Choose the army" in text_of(save(owner, army, ticked("move", *units[1:])))
    save(owner, army, ticked("move", *units[1:]) | {"to": ally.pk, f"heads-{units[2].pk}": "+1"})
    arrived = unit_rows(army=ally)
    assert [(u.key, u.heads, u.wounded, u.fields["hidden"]) for u in arrived] == [
        (units[1].key, 12, 4, True),
        (units[2].key, 51, 9, True),
    ]
    campaign.refresh_from_db()
    assert batches(campaign)[arrived[0].pk] == [(30, 4)]
    assert [unit.pk for unit in arrived] == [units[1].pk, units[2].pk]


def test_losses_find_a_unit_that_moved_while_they_were_unposted(owner, campaign, army, units):
    battle, to = table.begin(campaign, army, "9 levy"), factories.Army(campaign=campaign)
    save(owner, army, ticked("move", units[0]) | {"to": to.pk})
    table.resolve(battle)
    table.post_losses(battle, {f"lost-{Record(battle).state.sides[0].units[0].key}": 4})
    assert (heads(to), Unit.objects.count()) == ([30], 3)


def test_units_are_reordered_and_new_ones_come_last(owner, army, units):
    save(owner, army, ticked("up", units[2]))
    assert heads(army) == [34, 50, 12]
    save(owner, army, ticked("down", units[0], units[1]))
    assert heads(army) == [50, 34, 12]
    save(owner, army, {"order": f"{units[1].pk} {units[2].pk} {units[0].pk} 99999 x"})
    factories.unit_of(army, 1)
    assert heads(army) == [12, 50, 34, 1]


def test_recruits_can_cost_money(owner, army, units):
    purses.pay(army.domain, 100)
    in_grid(owner, units[0], {"cost": "30"}, heads="+10")
    assert balances(domain=army.domain)[army.domain_id] == 70


def test_a_copy_of_a_secret_army_is_secret_and_can_be_taken_back(owner, campaign, army):
    army.domain.hidden = True
    army.domain.save()
    address = reverse("copy_army", args=[campaign.pk, army.pk])
    assert "Another army has that name" in text_of(submit(owner, address, {"name": army.name}))
    submit(owner, address, {"domain": factories.Domain(campaign=campaign).pk})
    copy = Army.objects.latest("pk")
    assert (copy.name, copy.hidden, heads(copy)) == (f"{army} (2)", True, [34, 12, 50])
    assert len({unit.key for unit in roster(campaign)}) == 6
    ledger.reverse(campaign.postings.latest("pk"))
    assert list(Army.objects.filter(archived=False)) == [army]


def test_saving_takes_as_many_queries_for_many_units_as_for_few(owner, campaign):
    def queries(size):
        army = factories.Army(campaign=campaign)
        units = [factories.unit_of(army, 9) for _ in range(size)]
        cells = {"heads": "+1", "name": "New", "type": "Levy"}
        typed = {f"{cell}-{u.pk}": value for u in units for cell, value in cells.items()}
        form = grid_of(owner.get(army.get_absolute_url()))
        with CaptureQueriesContext(connection) as made:
            assert owner.post(army.get_absolute_url(), form | typed).status_code == 302
        return len(made)

    assert queries(2) == queries(40)


CELLS = st.fixed_dictionaries(
    {},
    optional={
        "name": st.sampled_from(["", "Huscarls"]),
        "type": st.sampled_from(["Levy", "Monster"]),
        "heads": st.sampled_from(["0", "+3", "-12", "70"]),
        "wounded": st.sampled_from(["", "4"]),
        "wage": st.sampled_from(["0", "1/3"]),
        "hidden": st.just("on"),
        "tick": st.just("on"),
    },
)


def test_any_save_is_taken_back_exactly_and_redone(owner, campaign, army, units):
    ally, before = factories.Army(campaign=campaign), roster(campaign)
    form = grid_of(owner.get(army.get_absolute_url()))

    @settings(max_examples=40)
    @given(st.tuples(CELLS, CELLS, CELLS), st.sampled_from(["heal", "archive", "move", "up", ""]))
    def check(rows, action):
        typed = {
            f"{c}-{u.pk}": v for u, row in zip(units, rows, strict=True) for c, v in row.items()
        }
        with rolled_back():
            sent = form | typed | {"do": action, "to": ally.pk if action == "move" else ""}
            if owner.post(army.get_absolute_url(), sent).status_code == 302:
                after = roster(campaign)
                reversal = ledger.reverse(campaign.postings.latest("pk"))
                assert roster(campaign) == before
                ledger.reverse(reversal)
                assert roster(campaign) == after
            else:
                assert roster(campaign) == before

    check()
