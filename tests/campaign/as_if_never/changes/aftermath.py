"""Posting a battle's losses, correcting them, and saving its survivors."""

from functools import partial

from django.db.models import Q

from battles.models import Battle
from battles.replay.posted import standing_postings
from battles.replay.record import Record
from campaign.models import (
    Amendment,
    Army,
    Character,
    Domain,
    Place,
    Posting,
    Unit,
)
from rules.values import SIDES
from tests.campaign.as_if_never.browser import Refused
from tests.campaign.as_if_never.changes.by_hand import money
from tests.campaign.as_if_never.changes.values import live
from tests.campaign.as_if_never.referee import NothingToChange

_FIGURES = ("lost", "wounded", "captured", "fled", "share", "captor", "ends", "days", "taker")


def _since(battle, model):
    """Records of other changes since it began, whether they stand or not."""
    return model.objects.filter(posting__gt=int(battle.note)).exclude(posting__battle=battle.slug)


class Aftermath:
    """The boxes of its form, filled in afresh or corrected."""

    def __init__(self, referee, battle, page):
        self.referee, self.battle, self.record = referee, battle, Record(battle)
        self.form, self.typed = referee.open(page, battle.slug), {}

    def now(self, box):
        return self.typed.get(box, self.form.data.get(box))

    def save(self):
        if "shortfall" in self.form.boxes:
            self.typed["shortfall"] = self.form.offered["shortfall"][0]
        with money(self.referee):
            self.referee.save(self.form, self.typed)

    def _someone(self, model, cast, but=()):
        """The key of one from the rosters, or else of the last, who is typed."""
        ids = self.record.ids[model._meta.model_name]
        listed = model.objects.filter(pk__in=[ids.get(each.key) for each in cast[:-1]])
        if self.referee.kept(listed.exclude(pk__in=but).exists()) and self.referee.chance(0.7):
            chosen = self.referee.pick(listed.exclude(pk__in=but))
            if chosen not in listed:
                raise Refused(f"{chosen} was not in the battle.")
            return next(key for key, pk in ids.items() if pk == chosen.pk)
        if self.referee.kept(ids.get(cast[-1].key) in but):
            raise NothingToChange
        return cast[-1].key

    def losses(self, side):
        key = self._someone(Unit, self.record.state.sides[side].units)
        lost = self.referee.number(0, 6)
        self.typed |= {f"lost-{key}": lost, f"wounded-{key}": self.referee.number(0, lost)}
        if self.referee.chance(0.4):
            self.typed[f"captured-{key}"] = self.referee.number(0, 3)

    def fate(self, side):
        archived = _since(self.battle, Amendment).filter(field="archived")
        met = {each.character_id for each in archived} - {None}
        key = self._someone(Character, self.record.state.sides[side].characters, met)
        spared = ("escaped",) if self.now(f"fate-{key}") in ("captured", "dead") else ()
        self.typed[f"fate-{key}"] = self.referee.one_of(("captured", "dead", *spared))

    def captor(self, side):
        cast = self.record.state.sides[side]
        taken = any(int(self.now(f"captured-{unit.key}") or 0) for unit in cast.units)
        taken |= any(self.now(f"fate-{each.key}") == "captured" for each in cast.characters)
        if self.referee.kept(taken):
            self.typed[f"captor-{side}"] = self.referee.pick(live(Domain))

    def retreat(self, side):
        (key,) = (each.key for each in self.record.state.sides[side].armies)
        army = Army.objects.get(pk=self.record.ids["army"][key])
        if self.referee.kept(bool(army.place_id and not army.archived)):
            elsewhere = live(Place).exclude(pk__in=[army.place_id, army.destination_id or 0])
            self.typed[f"ends-{side}"] = self.referee.name_of(self.referee.pick(elsewhere))
            self.typed[f"days-{side}"] = self.referee.number(0, 4)

    def taker(self, side):
        if self.referee.kept("taker" in self.form.boxes):
            others = live(Domain).filter(pk__in=filter(None, self.form.offered["taker"]))
            if not self.referee.again:
                others = others.exclude(pk=self.form.data.get("taker") or 0)
            self.typed["taker"] = self.referee.pick(others)

    def plunder(self, side):
        amount = self.referee.number(1, 90)
        if "plunder" in self.form.boxes:
            self.typed["plunder"] = amount


def post_losses(referee):
    saved = Posting.objects.filter(kind="muster").values("battle")
    waiting = Battle.objects.filter(~Q(slug__in=saved), status="decided", archived=False)
    battle = referee.pick(waiting)
    if referee.again:
        referee.post(battle.url("archive_battle"), {"restore": ""})
    page = Aftermath(referee, battle, "aftermath")
    page.typed = {box: "" for box in page.form.boxes if box.startswith((*_FIGURES, "plunder"))}
    page.typed |= {box: "unharmed" for box in page.form.boxes if box.startswith("fate-")}
    page.typed["recovery_days"] = referee.one_of(("", "", 2, 9))
    for side in SIDES:
        page.losses(side)
        for part in (page.losses, page.fate, page.retreat, page.taker, page.plunder):
            if referee.chance():
                part(side)
        page.captor(side)
    page.save()


def correct(part, referee):
    battle, side = referee.pick(Battle.objects.filter(status="posted")), referee.one_of(SIDES)
    page = Aftermath(referee, battle, "correct_losses")
    referee.part_of = standing_postings(battle).earliest("pk").pk
    part(page, side)
    page.captor(side)
    try:
        page.save()
    except Refused as refusal:
        if not (referee.again and "That would change nothing" in str(refusal)):
            raise


def save_survivors(referee):
    battle, side = referee.pick(Battle.objects.filter(status="posted")), referee.one_of(SIDES)
    # Their type is found by the name that it had in the battle.
    if referee.kept(_since(battle, Amendment).filter(type__isnull=False).exists()):
        raise NothingToChange
    form = referee.open("survivors", battle.slug, side)
    typed = {box: 1 for box in form.boxes if box.startswith("worth-")}
    if referee.chance():
        typed["army"] = referee.pick(live(Army))
    else:
        typed |= {"name": referee.word(), "domain": referee.pick(live(Domain)).name}
    referee.save(form, typed)


_PARTS = Aftermath.losses, Aftermath.fate, Aftermath.retreat, Aftermath.taker, Aftermath.plunder
CHANGES = {
    "post losses": post_losses,
    "save survivors": save_survivors,
    **{f"correct the {part.__name__}": partial(correct, part) for part in _PARTS},
}
