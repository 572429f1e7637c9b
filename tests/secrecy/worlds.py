"""A campaign made by two sets of dice: one for what players may know, and one for the secrets."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from random import Random

from django.core.exceptions import ValidationError
from django.urls import reverse
from msgspec.structs import replace

from battles.forms.aftermath import AftermathForm
from battles.models import Battle
from battles.play import steps
from battles.play.survivors import save_survivors, unsaved_sides
from battles.replay.record import Record
from battles.secrecy.sharing import Sharing, share
from battles.setup.plan import ChosenForce, ChosenUnit
from campaign import ledger, models
from campaign.places import marches
from campaign.places.map import pin
from campaign.readers import has_rivals
from campaign.referees import found_campaign
from campaign.roster import editing, purses
from rules import battle as rules
from rules.attrition.events import FieldLaid
from rules.attrition.zones import Zone
from rules.forces import Modifier
from rules.state import Changed, Decided, Noted, PercentSet, Withdrew
from tests import factories, table

OPEN_ZONES = (
    Zone("camp", "Camp", ("ford",)),
    Zone("ford", "Ford", ("hill",), event="A horn sounds."),
    Zone("hill", "Hill", revealed=True),
)
SECRET = "Zz"  # every secret name starts so
CALENDAR = {"day": 1, "period": "week", "period_days": 7, "recovery_days": 10}
STRONG = 4000  # so that secrets, which are small, never change the dice that a side has


class World:
    def __init__(self, client, referee, known, secret, rivals, reveals):
        self.client, self.reveals = client, reveals
        self.known, self.secret = Random(known), Random(secret)
        self.now, self.battles, self.to_conceal = datetime(2027, 1, 1, tzinfo=UTC), [], []
        self.campaign = found_campaign(
            referee, models.Campaign(pk=10**6, name="The Marches", player_dice="type", **CALENDAR)
        )
        recap = {"shared": True, "title": "The ford", "words": "It rained.", "note": self.word()}
        self.campaign.sessions.create(number=1, world_date="Thaw", **recap)
        self.picture("map", "map", shared=False)
        self.picture("own-map", "players-map", shared=True)
        self.unshared, self.open_things, self.secret_units = ["f" * 10], [], []
        self.cabal = self.add(models.Domain, self.word(), hidden=True, colour="plum")
        self.home, self.foe = self.domain("Home", "teal", True), self.domain("Foe", "rust", False)
        self.rival = self.domain("Rival", "gold", rivals)
        self.fort = self.add(models.Place, "Mote", domain=self.foe, defence=Fraction(101, 100))
        pin(self.fort, 0.5, 0.5)
        self.armies = [self.army(each) for each in (self.home, self.foe, self.rival)]
        self.take_the_field()
        for number, domain in enumerate([None, self.home, *([self.rival] if rivals else [])], 1):
            self.campaign.links.create(pk=10**6 + number, token=f"t{number}", domain=domain)

    def word(self):
        return f"{SECRET}{self.secret.getrandbits(30):x}"

    def add(self, model, name, **values):
        return model.objects.create(campaign=self.campaign, name=name, **values)

    def picture(self, key, role, shared, seen=None):
        # A secret one is no picture, so that any use of it fails or shows its word.
        content = (
            factories.picture() if (shared if seen is None else seen) else self.word().encode()
        )
        kind = {"media_type": "image/png", "width": 60, "height": 40, "content": content}
        return self.campaign.pictures.create(key=key, role=role, shared=shared, **kind)

    def described(self, model, name, **values):
        part = self.add(model, name, description=f"Of {name}.", note=self.word(), **values)
        self.open_things.append(part)
        return part

    def domain(self, name, colour, players):
        pk = 10**6 + len(self.open_things)  # an export for it has this in its address
        return self.described(models.Domain, name, pk=pk, colour=colour, players=players)

    def army(self, domain):
        army = self.described(models.Army, f"{domain} host", domain=domain)
        # The referee's own numbers are secrets too, within their estimate, until revealed.
        unknown = not (domain.players or self.reveals)
        factories.unit_of(army, STRONG + (self.secret.randint(0, 9) if unknown else 0), "Levy")
        named = factories.unit_of(army, 50, "Archers", name=self.word() if unknown else "Bows")
        self.open_things.append(named)
        dodge = self.secret.randint(5, 9) if unknown else 7
        self.set(
            army,
            commander=self.described(models.Character, f"{domain} captain", army=army, dodge=dodge),
        )
        return army

    def take_the_field(self):
        models.UnitType.objects.filter(campaign=self.campaign).update(wage=Fraction(1, 2))
        self.towns = [
            self.add(models.Place, name, x=n / 5, y=0.2, domain=self.home, income=Fraction(90))
            for n, name in enumerate(("Ash", "Birch", "Cedar"), 1)
        ]
        mine = {"hidden": True, "income": Fraction(self.secret.randint(1, 99)), "y": 0.8}
        self.mine = self.add(
            models.Place, self.word(), domain=self.home, x=self.secret.random(), **mine
        )
        for army in self.armies:
            sum_held = 9000 if army.domain.players else self.secret.randint(1, 9000)
            purses.pay(army.domain, Fraction(sum_held), reason=self.word())
            marches.march(army, self.towns[0], 0)

    def set(self, part, **values):
        for name, value in values.items():
            setattr(part, name, value)
        editing.edit(part, values)

    # Secrets. Each may start in plain sight, and is concealed before the players next look.

    def conceal(self, part):
        self.to_conceal.append(lambda: self.set(part, hidden=True))
        if self.secret.random() < 0.5:
            self.to_conceal.pop()()

    def secret_army(self, domain):
        if self.secret.random() < 0.5:
            domain = self.add(models.Domain, self.word(), colour="olive", description=self.word())
        army = self.add(models.Army, self.word(), domain=domain, description=self.word())
        self.secret_units.append(factories.unit_of(army, self.secret.randint(1, 5), "Monster"))
        chief = self.add(models.Character, self.word(), army=army, description=self.word())
        self.set(army, commander=chief)
        self.add(models.Character, self.word(), army=army, status="captive", captor=self.home)
        self.conceal(domain if domain.name.startswith(SECRET) else army)
        return army

    def secret_allies(self, army):
        for _ in range(self.secret.randint(0, 1)):
            unit = factories.unit_of(army, self.secret.randint(1, 3), "Monster", name=self.word())
            self.secret_units.append(unit)
            self.conceal(unit)
            self.conceal(self.add(models.Character, self.word(), army=army))
        return [self.secret_army(army.domain) for _ in range(self.secret.randint(0, 2))]

    def hide_in(self, battle, *keys):
        self.to_conceal.append(lambda: share(battle, Sharing(hide=dict.fromkeys(keys, True))))

    def secret_doings(self):
        self.now += timedelta(minutes=1)
        usual, self.now = self.now, self.now + timedelta(seconds=self.secret.randint(1, 59))
        for _ in range(self.secret.randint(0, 3)):
            self.secret.choice([self.edit_note, self.change_secret_unit, self.fight_unseen])()
            for battle in self.battles:
                self.secret_step(Battle.objects.get(pk=battle.pk))
        self.manoeuvre()
        self.now = usual

    def edit_note(self):
        part = self.secret.choice(self.open_things)
        if isinstance(part, models.Unit):
            ledger.reverse(factories.change(part, "recruit", 3, reason=self.word()))
        else:
            self.set(part, note=self.word(), hidden=not part.hidden)
            self.set(part, hidden=not part.hidden)
        for battle in self.battles:
            table.submit(self.client, battle.url("words"), {"note": self.word()})

    def manoeuvre(self):
        """Where the referee's armies are, and what is in their purses, are secrets."""
        for army in (army for army in self.armies if not army.domain.players):
            goal = self.secret.choice([*self.towns, self.fort, self.mine])
            with suppress(ValidationError):  # it is there already
                marches.march(army, goal, self.secret.randint(0, 9), self.word())
            purses.pay(army.domain, Fraction(self.secret.randint(1, 99)), reason=self.word())
        for where in ({"domain": self.foe}, {"place": self.mine}):
            self.campaign.sightings.create(words=self.word(), day=self.campaign.day, **where)

    def change_secret_unit(self):
        for unit in self.secret_units[-1:]:
            factories.change(unit, "recruit", 1, reason=self.word())

    def fight_unseen(self):
        mode, sides = self.secret.choice(["battle", "rehearsal"]), ("9 levy", "8 levy")
        battle = table.begin(self.campaign, *sides, title=self.word(), mode=mode)
        if not Battle.objects.filter(campaign=self.campaign, slug=self.unshared[0]).exists():
            battle.update(slug=self.unshared[0])
            if mode == "battle":
                battle.photos.create(picture=self.picture("unseen-photo", "photo", True, False))
        table.resolve(battle)
        archived = self.secret.random() < 0.5
        table.post_losses(battle).update(shared=archived or mode == "rehearsal", archived=archived)

    def secret_step(self, battle):
        record = Record(battle)
        if battle.status == "posted":
            return
        state, side, why = record.state, self.secret.randint(0, 1), {"note": self.word()}
        lurking = [u.key for u in state.sides[side].fighting if u.type == "Monster"]
        own, draw = state.sides[side], self.secret.randint(0, 5)
        if state.outcome or draw == 0:
            table.rule(battle, Noted(), **why)
        elif draw == 1:
            table.resolve(battle)
            steps.undo(battle, battle.revision)
        elif draw == 2:
            force = ChosenForce([ChosenUnit("Monster", 2, Fraction(1), name=self.word())])
            steps.reinforce(battle, battle.revision, side, force, True, steps.Reason(**why))
        elif draw == 3 and lurking[1:]:
            table.rule(battle, Withdrew(side, (lurking[0],)), **why, private=False)
        elif draw == 4 and lurking and battle.system == "12d20":
            doubled = Changed(side, own.modifiers, own.plan, {lurking[0]: Fraction(2)})
            table.rule(battle, doubled, **why)
        elif draw == 5 and getattr(state, "zones", ()):
            shown = [z for z in state.zones if not z.name.startswith(SECRET)]
            lair = Zone(self.word().lower(), self.word(), ("camp",), event=self.word())
            for revealed in (True, False):
                table.rule(battle, FieldLaid((*shown, replace(lair, revealed=revealed))), **why)

    # What players may know.

    def begin(self, system):
        first, second = self.known.sample(self.armies, 2)
        sides = [[army, *self.secret_allies(army)] for army in (first, second)]
        typed = {"slug": f"{len(self.battles):010}", "system": system, "scale": 10, "party": 0}
        typed |= {"a_troops": "7 light infantry", "b_characters": f"{self.word()} 1"}
        if self.known.random() < 0.5:
            typed |= {"site": self.fort.pk, "defender": 1}
        else:
            lair = self.add(
                models.Place,
                self.word(),
                domain=self.secret.choice([self.cabal, None]),
                hidden=True,
                x=self.secret.random(),
                y=0.5,
            )
            typed |= {"site": lair.pk, "defender": 1}
        battle = table.begin(self.campaign, *sides, **typed)
        self.hide_in(battle, Record(battle).state.sides[1].characters[-1].key)
        if system == "attrition":
            table.rule(battle, FieldLaid(OPEN_ZONES))
        if not self.battles:
            for key, shared in (("private-photo", False), ("open-photo", True)):
                picture, caption = (
                    self.picture(key, "photo", shared),
                    "Dusk" if shared else self.word(),
                )
                battle.photos.create(picture=picture, caption=caption, moment="Round 1")
        share(battle, Sharing(shared=True))
        self.battles.append(battle)

    def ambush(self):
        """By a side that is wholly hidden."""
        slug, sides = f"{len(self.battles):010}", (self.armies[0], self.secret_army(self.cabal))
        battle = table.begin(self.campaign, *sides, slug=slug, b_name=sides[1].name)
        table.rule(battle, Decided(0, "retreat"))
        share(battle, Sharing(shared=True, enemy_figures="exact" if self.reveals else "rough"))
        self.battles.append(battle)
        self.finish(battle)

    def play(self):
        for battle in self.battles:
            battle.refresh_from_db()
            state = Record(battle).state
            if state.outcome:
                continue
            side, draw = self.known.randint(0, 1), self.known.randint(0, 5)
            if draw == 0:
                force = ChosenForce([ChosenUnit("Siege engine", 2, Fraction(1))])
                steps.reinforce(battle, battle.revision, side, force, why=steps.Reason(self.word()))
            elif draw == 1:
                mud = Modifier(f"Mud {len(state.sides[side].modifiers)}", Fraction(1))
                table.rule(battle, Changed(side, (*state.sides[side].modifiers, mud)))
            elif draw == 2:
                table.rule(battle, Noted(), note="Rain.", private=False)
            if battle.system == "12d20":
                table.fight(battle, 10, self.known.choice([9, 11, 12]))
                continue
            steps.move(battle, battle.revision, "camp" if state.party_at == "ford" else "ford")
            for dice in [(100, 3, 1, 3), (1, 3, 100, 3)] * self.known.randint(1, 3):
                table.answer(battle, {"encounter": self.known.randint(1, 5)})
                table.turn(battle, *dice)

    def finish(self, battle):
        battle.refresh_from_db()
        if not Record(battle).state.outcome:
            table.rule(battle, Decided(self.known.randint(0, 1), "retreat"))
        while question := rules.ask(Record(battle).state):
            table.answer(battle, {t.key: "fail" if t.verdicts else 9 for t in question.throws})
        table.rule(battle, PercentSet(0, 30), note=self.word() * self.secret.randint(0, 1))
        typed, state = {}, Record(battle).state
        for unit in (unit for side in state.sides for unit in side.units):
            lost = 0 if unit.type == "Monster" else self.known.randint(1, 2)
            typed[f"lost-{unit.key}"] = lost
        # What is offered for a retreat comes from secret marches and roads. The referee decides.
        for index, side in enumerate(state.sides):
            ours = any(army.name == self.armies[0].name for army in side.armies)
            typed |= {f"ends-{index}": "Birch" if ours else "", f"days-{index}": 2 if ours else ""}
        typed |= {f"fate-{c.key}": "escaped" for side in state.sides for c in side.characters}
        table.post_losses(
            battle, typed | {"shortfall": AftermathForm(None, Record(battle)).shortfall}
        )
        typed_units = {unit.type for unit in state.sides[1].units if not unit.army}
        if typed_units == {"Monster"} and 1 in unsaved_sides(Record(battle)):
            save_survivors(battle, 1, self.word(), self.cabal.name)

    def edit(self):
        part, battle = self.known.choice(self.open_things), self.known.choice(self.battles)
        kind = {"Army": "armies"}.get(type(part).__name__, f"{type(part).__name__.lower()}s")
        part.hidden = not part.hidden
        tick = {"hidden": "on" if part.hidden else None}
        if kind == "units":
            table.in_grid(self.client, part, **tick)
        else:
            if has_rivals(self.campaign.pk):
                tick = {"hidden": None if part.hidden else "everyone"}
            table.submit(self.client, reverse("edit", args=[self.campaign.pk, kind, part.pk]), tick)
        table.submit(self.client, battle.url("words"), {"closing": f"{self.known.random()}"})
        if self.reveals:
            domains = [a.domain.key for side in Record(battle).state.sides for a in side.armies]
            everyone = {(key, ""): True for key in domains} if self.known.random() < 0.5 else {}
            share(
                battle,
                Sharing(
                    enemy_figures="exact" if self.known.random() < 0.8 else "close",
                    disclose=everyone,
                ),
            )

    def march(self):
        """Of a march to a hidden place, they know only that the army has gone."""
        ours, theirs = self.armies[0], self.armies[2]
        marches.march(ours, self.towns[self.known.randint(1, 2)], self.known.randint(5, 12))
        if theirs.domain.players:
            marches.march(theirs, self.mine, self.secret.randint(0, 30))
        factories.correct(ours.units.earliest("pk"), STRONG - 9, 9, self.word())
        captor = self.secret.choice([self.cabal, None])
        self.add(models.Character, "Herald", army=ours, status="captive", captor=captor)

    def tell(self):
        for domain in (None, self.home):
            told = {"words": "Riders", "place": self.known.choice(self.towns), "size": 200}
            self.campaign.sightings.create(domain=domain, day=self.campaign.day, **told)

    def wait(self):
        while self.to_conceal:  # what is still in sight on a payday is paid for openly
            self.to_conceal.pop()()
        table.wait(self.campaign, 7)

    def take_back(self):
        battle = Battle.objects.get(pk=self.battles[0].pk)
        table.take_back_losses(battle)

    def moments(self):
        """Plays the campaign, and stops wherever the players look."""
        for doings in (
            [lambda: self.begin("12d20"), lambda: self.begin("attrition"), self.play],
            [self.march, self.tell, self.edit, self.play, self.edit, self.play],
            [self.ambush, *(lambda n=n: self.finish(self.battles[n]) for n in (0, 1)), self.edit],
            [self.take_back, self.edit, self.wait, self.tell, self.edit],
        ):
            for doing in doings:
                doing()
                self.secret_doings()
            while self.to_conceal:
                self.to_conceal.pop()()
            yield
