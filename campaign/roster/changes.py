"""What happens to units and captives between battles, each as one posting."""

from typing import TypedDict, Unpack

from django.core.exceptions import ValidationError

from campaign import ledger
from campaign.ledger.fates import fate_of
from campaign.ledger.strength import unit_count
from campaign.models import Army, Captives, Character, Entry, Posting, Unit

# What one head of each change does to a unit's fit and wounded.
EFFECTS = {
    "muster": (1, 0),
    "recruit": (1, 0),
    "recover": (1, -1),
    "succumb": (0, -1),
    "desert": (-1, 0),
}
FREEINGS = ("ransom", "release", "escape", "perish")


class Why(TypedDict, total=False):
    key: str
    reason: str


def change(unit: Unit, kind: str, count: int, **why: Unpack[Why]) -> Posting:
    fit, wounded = EFFECTS[kind]
    entry = Entry(unit=unit, heads=fit * count, wounded=wounded * count)
    return _post(unit, kind, [entry], why)


def correct(unit: Unit, heads: int, wounded: int, **why: Unpack[Why]) -> Posting:
    with ledger.locked(unit.campaign):
        now = unit_count(unit)
        entry = Entry(unit=unit, heads=heads - now.heads, wounded=wounded - now.wounded)
        return _post(unit, "correct", [entry], why)


def disband(unit: Unit, count: int | None = None, **why: Unpack[Why]) -> Posting:
    """Send some home, or with no count the whole unit and its wounded."""
    with ledger.locked(unit.campaign):
        return _post(unit, "disband", [_leaving(unit, count)], why)


def split(unit: Unit, count: int, name: str, **why: Unpack[Why]) -> Posting:
    return _move("split", unit, _like(unit, unit.army, name), count, why)


def merge(unit: Unit, into: Unit, **why: Unpack[Why]) -> Posting:
    if into.type_id != unit.type_id or into == unit:
        raise ValidationError("A unit merges into another of the same type.")
    if unit.hidden and not into.hidden:
        raise ValidationError(f"{unit} is hidden from players and {into} is not. Make them alike.")
    return _move("merge", unit, into, None, why)


def transfer(unit: Unit, army: Army, count: int | None = None, **why: Unpack[Why]) -> Posting:
    return _move("transfer", unit, _like(unit, army, unit.name), count, why)


def free_captives(band: Captives, kind: str, count: int, **why: Unpack[Why]) -> Posting:
    entries = [Entry(captives=band, heads=-count)]
    if band.unit_id and kind != "perish":
        entries.append(Entry(unit_id=band.unit_id, heads=count))
    return _post(band, kind, entries, why)


def free_character(character: Character, kind: str, **why: Unpack[Why]) -> Posting:
    if character.status != "captive":
        raise ValidationError(f"{character} is not a captive.")
    fate = fate_of(character, "dead" if kind == "perish" else "free")
    return ledger.post(character.campaign, kind, [fate], **why)


def archive(unit: Unit) -> None:
    """An archived unit has no heads, so that totals and histories always agree."""
    with ledger.locked(unit.campaign):
        now = unit_count(unit)
        if now.heads or now.wounded:
            disband(unit, reason="Archived")
        Unit.objects.filter(pk=unit.pk).update(archived=True)


def restore(unit: Unit) -> None:
    with ledger.locked(unit.campaign):
        last = Posting.objects.filter(entries__unit=unit).order_by("pk").last()
        restored = Unit.objects.filter(pk=unit.pk, archived=True).update(archived=False)
        if restored and last and last.kind == "disband":
            ledger.reverse(last, "Restored")


def _like(unit: Unit, army: Army, name: str) -> Unit:
    # Marching out of a hidden army must not give a secret away.
    hidden = unit.hidden or (unit.army.secret and not army.secret)
    return Unit(campaign=unit.campaign, army=army, type=unit.type, name=name, hidden=hidden)


def _leaving(unit: Unit, count: int | None) -> Entry:
    if count is not None:
        return Entry(unit=unit, heads=-count)
    now = unit_count(unit)
    return Entry(unit=unit, heads=-now.heads, wounded=-now.wounded)


def _move(kind: str, unit: Unit, to: Unit, count: int | None, why: Why) -> Posting:
    with ledger.locked(unit.campaign):
        if to.pk is None:
            to.save()
        out = _leaving(unit, count)
        return _post(unit, kind, [out, Entry(unit=to, heads=-out.heads, wounded=-out.wounded)], why)


def _post(of: Unit | Captives, kind: str, entries: list[Entry], why: Why) -> Posting:
    if not any(entry.heads or entry.wounded for entry in entries):
        raise ValidationError("That would change nothing.")
    return ledger.post(of.campaign, kind, entries, **why)
