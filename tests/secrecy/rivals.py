"""A war of rival players, in which one reader is told the same whatever else goes on."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from random import Random

from django.core.exceptions import ValidationError
from django.test import Client
from django.urls import reverse

from battles.forms.aftermath import AftermathForm
from battles.replay.record import Record
from battles.secrecy.questions import own_throws
from battles.secrecy.recaps import recap_to_edit
from battles.secrecy.sharing import Sharing, share
from campaign import ledger, links, models, recap_lines
from campaign.hiding import all_but, told
from campaign.places import marches, sieges
from campaign.referees import found_campaign
from campaign.roster import alliances, changes, editing, grid, musters, purses
from campaign.roster.revising import UnitRow
from rules import battle as rules
from rules.state import Decided
from tests import factories, sheets, table
from tests.secrecy.worlds import CALENDAR, STRONG, World

RIVALS = ("Thar", "Agra", "Keld")


class Rivals(World):
    """The reader is one of `RIVALS`, or else the whole table."""

    def __init__(self, client, referee, reader, known, secret):
        self.client, self.known, self.secret = client, Random(known), Random(secret)
        self.now, self.battles, self.open_things = datetime(2027, 1, 1, tzinfo=UTC), [], []
        self.unshared, self.undoable, self.fought = ["f" * 10], [], []
        self.campaign = found_campaign(
            referee, models.Campaign(pk=10**6, name="The Marches", player_dice="type", **CALENDAR)
        )
        self.campaign.sessions.create(number=1, shared=True)
        self.picture("own-map", "players-map", shared=True)
        models.UnitType.objects.filter(campaign=self.campaign).update(wage=Fraction(1, 2))
        self.players = [self.domain(name, "teal", False) for name in RIVALS]
        self.foe = self.domain("Foe", "rust", False)
        self.cabal = self.add(models.Domain, self.word(), hidden=True, colour="plum")
        self.reader = next((each for each in self.players if each.name == reader), None)
        self.others = [each for each in self.players if each != self.reader]
        self.link = self.campaign.links.create(pk=10**6, token="t", domain=self.reader)
        for domain in self.others:  # nothing but a link makes them the players'
            links.make(self.campaign, domain)
        self.towns = [
            self.add(models.Place, f"{holder}ton", domain=holder, x=n / 6, y=0.2, income=9)
            for n, holder in enumerate([*self.players, self.foe], 1)
        ]
        self.armies = [self.host(domain) for domain in (*self.players, self.foe)]
        self.theirs = [army for army in self.armies if army.domain != self.reader]
        self.ours = next((a for a in self.armies if a.domain == self.reader), self.armies[0])
        self.lair = self.add(models.Army, self.word(), domain=self.cabal)
        factories.unit_of(self.lair, STRONG, "Monster")
        self.lay_in_stores()

    def lay_in_stores(self):
        """Hidden troops will eat from them too."""
        eats = factories.column(self.campaign, "Eats", "type", total="head", players=True)
        models.UnitType.objects.filter(campaign=self.campaign).update(own={eats.key: "1"})
        for part, holders in (("army", self.armies), ("place", self.towns)):
            fed = {"falls_by": eats.key, "players": True}
            store = factories.column(self.campaign, f"Food of the {part}", part, **fed)
            private = factories.column(self.campaign, self.word(), part, numeric=False)
            for holder in holders:
                held = 900_000 + (holder.domain != self.reader) * self.secret.randint(1, 999)
                holder.refresh_from_db()
                editing.edit(holder, (), {store.key: f"{held:,}", private.key: self.word()})

    def host(self, domain):
        army = self.add(models.Army, f"{domain} host", domain=domain)
        mine = domain == self.reader
        factories.unit_of(army, STRONG + 50 + (0 if mine else self.secret.randint(0, 9)), "Levy")
        factories.unit_of(army, 50, "Archers", name="Bows" if mine else self.word())
        self.add(models.Character, f"{domain} captain", army=army)
        self.set(
            army, commander=self.add(models.Character, self.word(), army=army, hidden=self.circle())
        )
        purses.pay(domain, Fraction(9000 if mine else self.secret.randint(1, 9000)))
        marches.march(army, self.towns[0], 0)
        return army

    # All that the reader has not been told.

    def circle(self):
        """Nobody, or some of the other players."""
        return all_but(each.key for each in self.others if self.secret.random() < 0.6)

    def levy_of(self, army):
        return army.units.earliest("pk")

    def latest(self):
        return self.campaign.postings.latest("pk")

    def recruit_in_secret(self):
        army = self.secret.choice(self.armies)
        unit = factories.unit_of(army, 1, "Monster", name=self.word(), hidden=self.circle())
        table.in_grid(self.client, unit, {"cost": self.secret.randint(1, 50)}, heads="+1")
        self.undoable.append(self.latest())

    def raise_a_secret_army(self):
        domain = self.secret.choice(self.players)
        army = self.add(models.Army, self.word(), domain=domain, hidden=self.circle())
        self.set(army, description=self.word())
        factories.unit_of(army, self.secret.randint(1, 99), "Levy")
        self.undoable.append(marches.march(army, self.secret.choice(self.towns), 0))

    def open_a_secret_mine(self):
        holder, income = self.secret.choice(self.players), self.secret.randint(1, 99)
        where = {"x": self.secret.random(), "y": 0.7, "hidden": self.circle()}
        mine = self.add(models.Place, self.word(), domain=holder, income=income, **where)
        self.campaign.sightings.create(words=self.word(), place=mine, day=self.campaign.day)

    def import_a_secret_army(self):
        domain, other = self.secret.choice(self.players), self.secret.choice(self.others)
        row = f"{domain},{self.word()},Levy,{self.secret.randint(1, 99)},known to {other}"
        sheets.bring_in(self.client, self.campaign, f"Domain,Army,Type,Count,Army hidden\n{row}")
        self.undoable.append(self.latest())

    def fight_in_private(self):
        """A hidden domain takes a town, and plunders whoever held it."""
        army = self.secret.choice(self.theirs)
        town = self.secret.choice([t for t in self.towns if t.domain != self.reader])
        taker = "" if models.Place.objects.get(pk=town.pk).domain == self.cabal else self.cabal.pk
        battle = table.begin(self.campaign, self.lair, army, site=town.pk, title=self.word())
        if not self.campaign.battles.filter(slug=self.unshared[0]).exists():
            battle.update(slug=self.unshared[0])
        self.client.post(battle.url("switch_sharing"), {"to": "live"})
        self.roll(battle, army.domain)
        self.end(battle, self.secret, {"taker": taker, "plunder": 5}, most=1)
        if self.secret.random() < 0.3:  # told to all, but nobody reads an archived one
            battle.update(hidden=False, archived=True)

    def roll(self, battle, domain):
        battle.refresh_from_db()
        link = self.campaign.links.filter(domain=domain).first()
        if link and (own := own_throws(Record(battle), domain)):
            address = reverse("player_roll", args=[link.token, battle.slug])
            Client().post(address, {"question": own.seen.token, "throw": "all"})

    def roll_for_another(self):
        for battle in self.battles:
            self.roll(battle, self.secret.choice(self.others))

    def tell_another(self):
        for battle in self.battles:
            battle.refresh_from_db()
            if battle.hidden:
                more = all_but([*told(battle.hidden), self.secret.choice(self.others).key])
                share(battle, Sharing(known_to=more))
        words, domain = self.word(), self.secret.choice(self.others)
        self.campaign.sightings.create(words=words, domain=domain, day=self.campaign.day)

    def change_other_links(self):
        domain = self.secret.choice(self.others)
        if link := self.campaign.links.filter(domain=domain).first():
            self.secret.choice([links.revoke, links.revoke, links.replace])(link)
        else:
            links.make(self.campaign, domain)

    def take_a_secret_back(self):
        if self.undoable:
            with suppress(ValidationError):
                undone = ledger.reverse(
                    self.undoable.pop(self.secret.randrange(len(self.undoable)))
                )
                self.undoable += [undone] * self.secret.randint(0, 1)

    def route_another(self):
        with suppress(ValidationError):
            army, (first, *onward) = (
                self.secret.choice(self.theirs),
                self.secret.sample(self.towns, 3),
            )
            marches.march(army, first, self.secret.randint(1, 4), onward=[(t, 3) for t in onward])

    def ally_others(self):
        first, second = self.secret.sample([*self.others, self.foe, self.cabal], 2)
        alliances.ally(first, [second.pk])

    def besiege_in_secret(self):
        """At the last town, where the reader has no army."""
        with suppress(ValidationError):
            marches.march(self.lair, self.towns[-1], 0)
        with suppress(ValidationError):
            self.undoable.append(sieges.besiege(self.towns[-1], blockade=True))

    def march_another(self):
        with suppress(ValidationError):  # it is there already
            army, goal = self.secret.choice(self.theirs), self.secret.choice(self.towns)
            self.undoable.append(marches.march(army, goal, self.secret.randint(0, 9)))

    def hire(self, army, heads, days, cost=None, **values):
        row = UnitRow(army.pk, self.levy_of(army).type_id, heads=heads).having(**values)
        self.campaign.refresh_from_db()
        later = grid.Revision([(row, None)], cost=cost, joins=self.campaign.today + days)
        return grid.revise(army, later)

    def hire_in_secret(self):
        army, (heads, days, cost) = self.secret.choice(self.armies), self.numbers(3)
        hired = self.hire(army, heads, days, Fraction(cost), name=self.word(), hidden=self.circle())
        self.undoable.append(hired)

    def dismiss_in_secret(self):
        """With back pay, today or on a day to come."""
        army, (heads, days) = self.secret.choice(self.armies), self.numbers(2)
        unit = factories.unit_of(army, heads, "Levy", name=self.word(), hidden=self.circle())
        if self.secret.random() < 0.3:
            self.undoable.append(grid.dismiss(unit, None, pay=True))
        else:
            self.campaign.refresh_from_db()
            self.undoable.append(musters.give_notice(unit, self.campaign.today + days, self.word()))

    def plan_far_ahead(self):
        """Even a domain's own players are told nothing until the day."""
        army, (heads, days) = self.secret.choice(self.armies), self.numbers(2)
        self.undoable.append(self.hire(army, heads, 50 + days, name=self.word()))
        with suppress(ValidationError):  # that is its day already
            self.undoable.append(musters.give_notice(self.levy_of(army), 60 + days))

    def pay_another(self):
        payee, payer = self.secret.sample([*self.others, self.foe], 2)
        (amount,) = self.numbers(1)
        self.undoable.append(purses.pay(payee, Fraction(amount), payer, self.word(), self.word()))

    def leave_out_anothers_line(self):
        theirs = {domain.name for domain in self.others}
        session, spare = self.spare_lines()
        keys = [
            each.told.key
            for each in spare
            if each.told.key not in recap_lines.public(session)
            and each.told.kind in ("numbers", "set out", "arrived")
            and theirs.issuperset(each.readers)
        ]
        recap_lines.choose(session, "leave_out", self.secret.sample(keys, min(2, len(keys))))

    def spare_lines(self):
        session = self.campaign.sessions.get()
        return session, recap_to_edit(session)[1]

    def numbers(self, count):
        return [self.secret.randint(1, 9) for _ in range(count)]

    def slip_away(self):
        """Those who will fight no more join what is hidden, or are renamed by their new lords."""
        for army in self.fought:
            army.refresh_from_db()
            draw = self.secret.randint(0, 2)
            if draw == 0:
                self.set(army, domain=self.cabal)
            elif draw == 1 and army.units.exists():
                changes.transfer(self.levy_of(army), self.lair)
                for character in army.characters.all():
                    self.set(character, army=self.lair)
            else:
                self.set(army, name=self.word())

    def secret_doings(self):
        self.now += timedelta(minutes=1)
        usual, self.now = self.now, self.now + timedelta(seconds=self.secret.randint(1, 59))
        moves = [
            *(self.recruit_in_secret, self.raise_a_secret_army, self.open_a_secret_mine),
            *(self.import_a_secret_army, self.fight_in_private, self.roll_for_another),
            *(self.tell_another, self.change_other_links, self.take_a_secret_back),
            *(self.march_another, self.slip_away),
            *(self.route_another, self.ally_others, self.besiege_in_secret),
        ]
        books = self.hire_in_secret, self.dismiss_in_secret, self.plan_far_ahead, self.pay_another
        chosen = self.secret.sample(moves, self.secret.randint(4, 8))
        for move in (*self.secret.sample(books, 2), *chosen):
            move()
        self.leave_out_anothers_line()
        self.now = usual

    # What the reader is told.

    def end(self, battle, dice, typed, most):
        """The first side wins, and only levy are lost."""
        battle.refresh_from_db()
        table.rule(battle, Decided(0, "retreat"))
        while question := rules.ask(Record(battle).state):
            table.answer(battle, {t.key: "pass" if t.verdicts else 9 for t in question.throws})
        form = table.aftermath_data(battle)
        typed = {box: 0 for box in form if box.startswith(("lost-", "captured-"))} | typed
        typed |= {box: "unharmed" for box in form if box.startswith("fate-") and box not in typed}
        typed |= {"ends-0": "", "ends-1": ""}
        for side in Record(battle).state.sides:
            typed[f"lost-{side.units[0].key}"] = dice.randint(1, most)
        typed["shortfall"] = AftermathForm(None, Record(battle)).shortfall
        table.post_losses(battle, typed)

    def begin(self, enemy):
        slug = f"{len(self.battles):010}"
        battle = table.begin(self.campaign, self.ours, enemy, slug=slug, site=self.towns[0].pk)
        share(battle, Sharing(known_to=self.reader is not None and (self.reader.key,)))
        self.battles.append(battle)
        return battle

    def fight_a_rival(self):
        self.begin(self.theirs[-2])

    def finish_it(self):
        self.end(self.battles[0], self.known, {"taker": ""}, most=9)

    def take_captives(self):
        band = self.add(models.Army, "The outriders", domain=self.foe)
        factories.unit_of(band, 50, "Light cavalry")
        self.add(models.Character, "Osric", army=band)
        battle = self.begin(band)
        side = Record(battle).state.sides[1]
        taken = {f"captured-{side.units[0].key}": 5, f"fate-{side.characters[0].key}": "captured"}
        self.end(battle, self.known, taken | {"taker": ""}, most=9)
        self.fought.append(band)

    def lose_an_army(self):
        turncoats = self.add(models.Army, "The turncoats", domain=self.ours.domain)
        factories.unit_of(turncoats, 30, "Archers", name="Slings")
        self.set(turncoats, domain=self.others[-1])
        self.fought.append(turncoats)

    def keep_a_secret_of_their_own(self):
        own = all_but([self.link.reader])
        factories.unit_of(self.ours, 7, "Heavy cavalry", name="Night Riders", hidden=own)
        self.add(models.Place, "Hollow", domain=self.reader, income=5, x=0.9, y=0.9, hidden=own)

    def change_the_guard(self):
        self.hire(self.ours, 12, 3, Fraction(30), name="Latecomers")
        leaving = factories.unit_of(self.ours, 28, "Levy", name="Homesick")
        musters.give_notice(leaving, self.campaign.today + 10)

    def trade(self):
        """Each side of a payment has its own reason, and the referee a third."""
        ours, theirs = self.ours.domain, self.others[-1]
        purses.pay(ours, Fraction(40), theirs, self.word(), "For the ferry")
        purses.pay(theirs, Fraction(15), ours, self.word(), self.word())

    def publish_some_lines(self):
        """Of another's army, whose secret unit is hired in the same change."""
        heralds = self.add(models.Army, "The heralds", domain=self.others[-1])
        units = [
            factories.unit_of(heralds, 1, "Archers"),
            factories.unit_of(heralds, 1, "Monster", name=self.word(), hidden=self.circle()),
        ]
        heads = 17, self.secret.randint(1, 999)
        hired = [models.Entry(unit=unit, heads=n) for unit, n in zip(units, heads, strict=True)]
        ledger.post(self.campaign, "recruit", hired)
        marches.march(heralds, self.add(models.Place, "Farhaven", x=0.1, y=0.9), 90)
        marches.halt(heralds)
        session, spare = self.spare_lines()
        keys = [
            each.told.key
            for each in spare
            if each.told.who == heralds.name
            or any(count[:3] == ("joined", "Archers", 17) for count in each.told.counts)
        ]
        recap_lines.choose(session, "make_public", keys)
        recap_lines.choose(session, "leave_out", keys[-1:])

    def take_the_road(self):
        """By way of a place that is hidden from them."""
        scouts = self.add(models.Army, "The scouts", domain=self.ours.domain)
        spots = {"Ash": 0.1, "Birch": 0.3, "Cedar": 0.7}
        first, second, last = (self.add(models.Place, n, x=x, y=0.7) for n, x in spots.items())
        where = {"x": self.secret.random(), "y": self.secret.random()}
        den = self.add(models.Place, self.word(), hidden=True, **where)
        marches.march(scouts, first, 0)
        marches.march(scouts, second, 1, onward=[(den, 1), (last, 1)])

    def wait(self):
        table.wait(self.campaign, 7)

    def moments(self):
        for doings in (
            [self.keep_a_secret_of_their_own, self.change_the_guard, self.wait, self.fight_a_rival],
            [
                self.finish_it,
                self.take_captives,
                self.lose_an_army,
                self.take_the_road,
                self.wait,
                self.trade,
                self.publish_some_lines,
                self.wait,
            ],
        ):
            for doing in doings:
                doing()
                self.secret_doings()
            yield
