"""The shortest stories in which taking back was once not as if it had never happened."""

import pytest

from battles.play import survivors
from campaign import ledger
from campaign.ledger.strength import captives_held
from campaign.ledger.wounded import batches
from campaign.models import Army, Character, Domain, Place, Unit, UnitType
from campaign.roster import archiving, changes, editing
from campaign.roster.revising import unit_rows
from tests import factories, sheets, table
from tests.battles.test_aftermath import box, decided
from tests.battles.test_correcting import corrected
from tests.campaign.test_taking_back import address, take_back, take_back_with
from tests.campaign.time import war
from tests.table import in_grid, text_of


@pytest.fixture
def red(campaign):
    war.settle(campaign, day=1, recovery_days=5)
    return war.host(campaign, "Red", "Ash")


@pytest.fixture
def blue(campaign):
    return war.host(campaign, "Blue", "Elm")


@pytest.fixture
def latest(campaign):
    return lambda: campaign.postings.latest("pk")


def added(part):
    editing.add(part)
    return part.campaign.postings.latest("pk")


class TestRecovery:
    def test_it_rests_on_the_wounds_that_it_healed(self, owner, campaign, red):
        levy = red.units.get()
        slight = factories.correct(levy, 95, 5)
        factories.correct(levy, 90, 10, due=30)
        table.wait(campaign, 7)
        take_back_with(owner, slight, "Time passed")
        assert (war.today(campaign), batches(campaign)) == (8, {levy.pk: [(30, 5)]})

    def test_only_those_who_were_never_wounded_go(self, owner, campaign, red):
        levy = red.units.get()
        first = factories.correct(levy, 95, 5)
        factories.correct(levy, 92, 8)
        table.wait(campaign, 7)
        take_back_with(owner, first, "Part of 7 days")
        assert (war.today(campaign), war.numbers(red)) == (8, [(100, 0)])

    def test_it_is_kept_if_as_many_were_due_anyway(self, owner, campaign, red):
        levy = red.units.get()
        first = factories.correct(levy, 95, 5)
        factories.correct(levy, 90, 10)
        war.let_pass(owner, campaign, 7, {f"recovery-{levy.pk}-6": 5})
        take_back(owner, first)
        assert (war.today(campaign), war.numbers(red)) == (8, [(100, 0)])

    def test_it_rests_on_the_merger_that_brought_them(self, owner, campaign, red):
        levy, other = red.units.get(), factories.unit_of(red, 10, "Levy")
        factories.correct(other, 5, 5)
        factories.correct(levy, 95, 5, due=30)
        merger = changes.merge(other, levy)
        table.wait(campaign, 7)
        take_back_with(owner, merger, "Time passed")
        assert batches(campaign) == {levy.pk: [(30, 5)], other.pk: [(6, 5)]}

    def test_it_is_not_redone_without_them(self, owner, campaign, red):
        levy = red.units.get()
        slight = factories.correct(levy, 95, 5)
        factories.correct(levy, 90, 10, due=30)
        undone = ledger.reverse(table.wait(campaign, 7))
        take_back(owner, slight)
        assert "would not yet have recovered" in text_of(owner.post(address(undone)))
        assert war.today(campaign) == 1


class TestAMarchThatHasArrived:
    @pytest.fixture
    def march(self, campaign, red, blue, latest):
        war.send(red, "Oak", 3)
        march = latest()
        war.send(blue, "Yew", 2)
        self.week = table.wait(campaign, 7)
        factories.correct(red.units.get(), 120, 0)
        return march

    def test_the_week_stays(self, owner, campaign, red, blue, march):
        take_back_with(owner, march, "Red reached Oak", "Take both back")
        assert (war.today(campaign), war.where(red), war.where(blue)) == (8, "Ash", "Yew")
        assert war.numbers(red) == [(120, 0)]

    def test_looking_changes_nothing(self, owner, campaign, march):
        before = campaign.postings.count(), self.week.moves.count()
        assert "Red reached Oak" in text_of(owner.get(address(march)))
        assert (campaign.postings.count(), self.week.moves.count()) == before

    def test_redo_brings_back_all_that_went(self, owner, campaign, red, march, latest):
        war.send(red, "Fir", 4)
        take_back_with(owner, march, "Take all 3 back")
        assert "Red reached Oak" in text_of(owner.get(address(latest())))
        take_back(owner, latest())
        assert war.where(red) == ("Oak", "Fir", 12)

    def test_the_week_then_takes_its_line_unasked(self, owner, campaign, red, march, latest):
        take_back_with(owner, march)
        take_back(owner, latest())
        take_back(owner, self.week)
        assert (war.today(campaign), war.where(red)) == (1, ("Ash", "Oak", 4))
        take_back(owner, latest())
        assert (war.today(campaign), war.where(red)) == (8, "Oak")

    def test_redo_says_what_it_had_to_leave(self, owner, campaign, red, march, latest):
        take_back_with(owner, march)
        undone = latest()
        take_back(owner, self.week)
        page = text_of(owner.post(address(undone), follow=True))
        assert "Red reached Oak on Day 4, from Ash” could not be redone with it" in page
        assert (war.today(campaign), war.where(red)) == (1, ("Ash", "Oak", 4))
        take_back(owner, self.week.reversal)
        assert (war.today(campaign), war.where(red)) == (8, "Oak")

    def test_redoing_a_later_week_moves_no_day(self, owner, campaign, march, latest):
        later = table.wait(campaign, 7)
        take_back_with(owner, march)
        take_back(owner, latest())
        days = dict(campaign.postings.values_list("pk", "day"))
        take_back(owner, later)
        take_back(owner, latest())
        assert dict(campaign.postings.filter(pk__in=days).values_list("pk", "day")) == days


class TestACorrection:
    def test_fewer_wounded_rest_on_their_recovery(self, owner, campaign, red, blue):
        battle = decided(red, blue)
        lost, wounded = box(battle, "lost"), box(battle, "wounded")
        table.post_losses(battle, {lost: 20, wounded: 10})
        week = table.wait(campaign, 7)
        corrected(owner, battle, **{wounded: 6})
        assert war.numbers(red) == [(86, 0)]
        take_back_with(owner, week, "Losses corrected", "for you to post again", "Take all 3 back")
        battle.refresh_from_db()
        table.post_losses(battle)
        assert war.numbers(red) == [(80, 6)]

    def test_more_dead_do_not(self, owner, campaign, red, blue):
        battle = decided(red, blue)
        lost, wounded = box(battle, "lost"), box(battle, "wounded")
        table.post_losses(battle, {lost: 20, wounded: 10})
        week = table.wait(campaign, 7)
        corrected(owner, battle, **{lost: 25})
        take_back(owner, week)
        assert war.numbers(red) == [(75, 10)]

    def test_another_captor_rests_on_their_release(self, owner, campaign, red, blue):
        fen = factories.Domain(campaign=campaign, name="Fen")
        battle = decided(red, blue)
        table.post_losses(battle, {box(battle, "captured"): 6, "captor-0": blue.domain_id})
        release = changes.free_captives(captives_held(campaign).get(), "release", 6, red)
        corrected(owner, battle, captor_0=fen.pk)
        take_back_with(owner, release, "Losses corrected")
        battle.refresh_from_db()
        table.post_losses(battle)
        assert [(band.captor, band.heads) for band in captives_held(campaign)] == [(fen, 6)]


@pytest.mark.parametrize("imported", [False, True])
def test_a_later_order_of_units_stands_whole(owner, campaign, red, latest, imported):
    first = red.units.get()
    second, third = (factories.unit_of(red, heads) for heads in (2, 3))
    in_grid(owner, first, {"do": "down"}, tick="on")
    swap = latest()
    if imported:
        rows = "".join(
            f"\n{u.type},{n},{u.key}" for u, n in ((second, 2), (third, 3), (first, 100))
        )
        sheets.bring_in(owner, campaign, f"Type,Count,Unit id{rows}")
    else:
        in_grid(owner, first, {"do": "down"}, tick="on")
    take_back(owner, swap)
    assert [unit.pk for unit in unit_rows(army=red)] == [second.pk, third.pk, first.pk]


def test_captives_rest_on_their_captor(owner, campaign, red, blue):
    founding = added(fen := Domain(campaign=campaign, name="Fen", colour="forest"))
    battle = decided(red, blue)
    table.post_losses(battle, {box(battle, "captured"): 6, "captor-0": fen.pk})
    take_back_with(owner, founding, "held captive by Fen")
    assert not captives_held(campaign)


def test_a_battle_rests_on_a_place_that_was_archived_since(owner, campaign, red, blue):
    building = added(fort := Place(campaign=campaign, name="Fort"))
    battle = decided(red, blue, place="Fort")
    archiving.archive(fort)
    take_back_with(owner, building, "goes into the archive")
    battle.refresh_from_db()
    assert battle.archived


def test_a_conquest_rests_on_who_held_the_place(owner, campaign, red, blue, latest):
    fort = war.place(campaign, "Fort")
    war.edit(owner, "places", fort, domain=red.domain_id)
    gift = latest()
    table.post_losses(decided(red, blue, place="Fort"), {"taker": blue.domain_id})
    take_back_with(owner, gift, "Fort passes")
    assert Place.objects.get(name="Fort").domain is None


def test_a_corrected_retreat_that_has_ended_rests_on_the_time(owner, campaign, red, blue):
    battle = table.post_losses(decided(red, blue), {"ends-0": "", "ends-1": ""})
    week = table.wait(campaign, 7)
    corrected(owner, battle, ends_0="Elm", days_0=3)
    assert war.where(red) == "Elm"
    take_back_with(owner, week, "Elm")
    assert war.where(red) == "Ash"


@pytest.mark.parametrize(("days", "where"), [(2, ("Ash", "Elm", 5)), (9, "Elm")])
def test_losses_posted_again_do_not_restart_the_retreat(campaign, red, blue, days, where):
    battle = table.post_losses(decided(red, blue), {"ends-0": "Elm", "days-0": 4, "ends-1": ""})
    table.wait(campaign, days)
    table.take_back_losses(battle)
    battle.refresh_from_db()
    table.post_losses(battle)
    assert war.where(red) == where


def test_survivors_rest_on_their_type(owner, campaign, red):
    learning = added(UnitType(campaign=campaign, name="Trolls", value=9, worth=2))
    battle = table.post_losses(decided(red, "50 trolls"))
    survivors.save_survivors(battle, 1, "Horde")
    take_back_with(owner, learning, "Survivors")
    assert not Unit.objects.filter(archived=False, type__archived=True)
    assert Army.objects.get(name="Horde").archived


class TestArchiving:
    def test_it_rests_on_the_move_of_a_unit_that_went_with_it(self, owner, red, blue):
        move = changes.transfer(red.units.get(), blue)
        archiving.archive(blue)
        take_back_with(owner, move, "Archived")
        assert (war.numbers(red), war.numbers(blue)) == ([(100, 0)], [(100, 0)])

    def test_it_rests_on_the_move_of_a_unit_that_escaped_it(self, owner, campaign, red, blue):
        levy, third = red.units.get(), factories.Army(campaign=campaign)
        move = changes.transfer(levy, blue)
        archiving.archive(red)
        changes.transfer(levy, third)
        take_back_with(owner, move, "Archived")
        assert (Army.objects.get(pk=red.pk).archived, war.numbers(third)) == (False, [(100, 0)])

    def test_it_rests_on_the_defection_of_an_army_that_went_with_it(self, owner, red, blue, latest):
        war.edit(owner, "armies", red, domain=blue.domain_id)
        defection = latest()
        archiving.archive(blue.domain)
        take_back_with(owner, defection, "Archived")
        assert war.numbers(red) == [(100, 0)]

    def test_of_the_army_alone_it_does_not(self, owner, red, blue, latest):
        war.edit(owner, "armies", red, domain=blue.domain_id)
        defection, home = latest(), red.domain
        archiving.archive(red)
        take_back(owner, defection)
        red.refresh_from_db()
        assert (red.archived, red.domain) == (True, home)


def test_a_character_who_is_added_as_a_captive_rests_on_the_captor(owner, campaign):
    founding = added(fen := Domain(campaign=campaign, name="Fen", colour="forest"))
    added(Character(campaign=campaign, name="Osric", status="captive", captor=fen))
    assert Character.objects.get().fate == ("captive", fen.pk)
    take_back_with(owner, founding, "Osric")
    assert Character.objects.get().archived
