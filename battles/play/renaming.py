"""Correcting the names in a battle, and carrying a roster's new names back to its battles."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from battles.models import Battle, Participant, Step
from battles.play.names import Named, names_in
from battles.replay.record import Record, as_stored, records
from battles.secrecy.audience import WHOLE_TABLE
from battles.secrecy.redaction import redact
from battles.values import storage
from battles.values.hiding import SITE
from battles.values.knowledge import matchup_of
from campaign import ledger
from campaign.display.words import MAX_NAME, folded, shortened
from campaign.models import Campaign
from campaign.roster.correcting_names import MODELS
from campaign.roster.renames import Rename
from rules.values import RuleError


def rename(battle: Battle, changes: Mapping[str, str]) -> None:
    """New names by key. The feed's date moves only if all can see why, so no secret moves it."""
    with ledger.locked(battle.campaign):
        battle.refresh_from_db(fields=["names", "place"])
        record = Record(battle)
        now, first = names_in(record), names_in(as_stored(battle))
        told = redact(record, WHOLE_TABLE) if battle.shared else None  # sharing will move it
        wanted = {key: named.name for key, named in now.items()}
        wanted |= _sides_following(now, changes) | dict(changes) | _types(now, changes)
        if SITE in changes:
            old = re.compile(rf"(?<!\w){re.escape(battle.site_called)}(?!\w)", re.IGNORECASE)
            battle.place = shortened(old.sub(lambda _: changes[SITE], battle.place), MAX_NAME)
        battle.names = {key: name for key, name in wanted.items() if name != first[key].name}
        matchup = matchup_of(Record(battle, ()).state)
        battle.update(names=battle.names, place=battle.place, matchup=matchup)
        if told and redact(Record(battle), WHOLE_TABLE) != told:
            battle.update(changed=timezone.now())


def _sides_following(now: Mapping[str, Named], changes: Mapping[str, str]) -> dict[str, str]:
    """A side called after an army or domain stays so, which is how it is hidden along with it."""
    owners = {
        (now[key].side, folded(now[key].name)): name
        for key, name in changes.items()
        if now[key].kind in ("army", "domain")
    }
    return {
        key: name
        for key, named in now.items()
        if named.kind in ("side", "short")
        for side in (None, named.side)
        if (name := owners.get((side, folded(named.name))))
    }


def _types(now: Mapping[str, Named], changes: Mapping[str, str]) -> dict[str, str]:
    """A type is renamed whole and joins no other, since losses are rounded and rolled by type."""
    keys = {key: named.name for key, named in now.items() if named.kind == "type"}
    types = {name: name for name in keys.values()}
    for key in keys.keys() & changes.keys():
        types[keys[key]] = changes[key]
    for key in filter(keys.__contains__, changes):
        if list(types.values()).count(changes[key]) > 1:
            raise RuleError(
                f"This battle has another type called {changes[key]}, and joining the two could "
                "change its losses. Give this one a name of its own.",
                key,
            )
    return {key: types[name] for key, name in keys.items()}


def left_on_the_roster(battle: Battle, before: Mapping[str, Named]) -> list[Rename]:
    """What has just been corrected here, where the roster has the name that it replaced."""
    now, first = names_in(Record(battle)), names_in(as_stored(battle))
    changed = {key for key, named in before.items() if named.name != now[key].name}
    renames = {}
    for kind, model in MODELS.items():
        keys = sorted(key for key in changed if now[key].kind == kind)
        if not keys:
            continue
        rows = model._default_manager.filter(campaign=battle.campaign_id)
        if kind == "type":
            types = dict(rows.values_list("name", "pk"))
            pks = {key: types.get(before[key].name) or types.get(first[key].name) for key in keys}
        elif kind == "place":
            pks = {SITE: battle.site_id}
        else:
            pks = dict(battle.participants.filter(key__in=keys).values_list("key", kind))
        names = dict(rows.filter(pk__in=pks.values()).values_list("pk", "name"))
        for key, pk in pks.items():
            if pk and names[pk] in {before[key].name, first[key].name} - {now[key].name}:
                renames[kind, pk] = Rename(kind, pk, names[pk], now[key].name)
    return list(renames.values())


def with_old_names(
    campaign: Campaign, renames: Sequence[Rename]
) -> Iterator[tuple[Battle, dict[str, str]]]:
    """Each battle that has any of the old names, and its changes by key."""
    battles, linked = Battle.objects.filter(campaign=campaign), _linked(campaign, renames)
    types = {each.was: each.now for each in renames if each.kind == "type"}
    likely = Q(pk__in=list(linked))
    for written in map(storage.write, types):
        joined = Step.objects.filter(battle__campaign=campaign, events__contains=written)
        likely |= Q(setup__contains=written) | Q(pk__in=joined.values("battle")) | ~Q(names={})
    for record in records(list(battles.filter(likely))):
        own, changes = linked.get(record.battle.pk, {}), {}
        for key, named in names_in(record).items():
            if named.kind == "type" and named.name in types:
                changes[key] = types[named.name]
            elif key in own and named.name == own[key].was:
                changes[key] = own[key].now
        if changes:
            yield record.battle, changes


def _linked(campaign: Campaign, renames: Sequence[Rename]) -> dict[int, dict[str, Rename]]:
    """By battle and key. Another army of the same name is another army."""
    rows: dict[str, dict[int, Rename]] = defaultdict(dict)
    for each in renames:
        rows[each.kind][each.pk] = each
    linked: dict[int, dict[str, Rename]] = defaultdict(dict)
    for kind in ("army", "domain", "character", "unit"):
        links = Participant.objects.filter(
            battle__campaign=campaign, **{f"{kind}__in": list(rows[kind])}
        )
        for battle, key, pk in links.values_list("battle", "key", kind):
            linked[battle][key] = rows[kind][pk]
    sited = Battle.objects.filter(campaign=campaign, site__in=list(rows["place"]))
    for battle, pk in sited.values_list("pk", "site"):
        linked[battle][SITE] = rows["place"][pk]
    return linked


def carry_back(campaign: Campaign, renames: Sequence[Rename]) -> tuple[int, list[Battle]]:
    """How many battles took the new names, and those that could not."""
    done, refused = 0, []
    with ledger.locked(campaign):
        for battle, changes in with_old_names(campaign, renames):
            battle.campaign = campaign
            try:
                with transaction.atomic():
                    rename(battle, changes)
                done += 1
            except RuleError:
                refused.append(battle)
    return done, refused
