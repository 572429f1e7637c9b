"""The referee's choices of who may see what of one battle."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.utils import timezone

from battles.models import Battle
from battles.replay.record import Record
from battles.secrecy import tellings
from battles.secrecy.audience import players_domains
from battles.secrecy.exactness import Exactness
from battles.secrecy.participants import roster_statuses
from battles.values.hiding import SIDE_NAMES, SITE, Hiding
from campaign import ledger
from campaign.display.words import labelled, listed, troops, within
from campaign.hiding import TABLE, Hidden, all_but, told
from campaign.readers import run_by_players


class Secrets:
    """What a battle could hide and whose figures it could give, as they stand."""

    def __init__(self, record: Record) -> None:
        battle, sides = record.battle, record.state.sides
        self.record, statuses = record, roster_statuses([battle])[battle.pk]
        self.hiding = Hiding(statuses, dict(battle.overrides), sides, TABLE)
        self.own = record.system.REDACTOR.hideable(record.steps)
        self.exactness = Exactness(
            battle, sides, statuses, self.hiding.keys(), players_domains(battle.campaign_id)
        )

    def labels(self) -> dict[str, str]:
        """Owners come before what they own."""
        sides, labels = self.record.state.sides, dict[str, str]()
        for side, name_key in zip(sides, SIDE_NAMES, strict=True):
            labels |= {army.domain.key: f"{army.domain.name} (domain)" for army in side.armies}
            labels |= {army.key: f"{army.name} (army)" for army in side.armies}
            if side.name:
                labels[name_key] = f"The name “{side.name}”"
            labels |= {u.key: labelled(u.name, troops(u.heads, u.type)) for u in side.units}
            labels |= {each.key: each.name for each in side.characters}
        if SITE in self.hiding.statuses:
            labels[SITE] = f"{self.record.battle.site_called or self.record.battle.place} (place)"
        return labels | {key: label for key, (label, _) in self.own.items()}

    def labels_with_who_knows(self) -> dict[str, str]:
        """The rosters may let some domains know of what they hide from the table."""
        battle, labels = self.record.battle, self.labels()
        statuses, sides = self.hiding.statuses, self.record.state.sides
        hidden, knowing = self.hiding.keys(), defaultdict(list)
        for domain in run_by_players(battle.campaign_id) if hidden else ():
            for key in hidden - Hiding(statuses, battle.overrides, sides, domain.key).keys():
                knowing[key].append(within(domain.name))
        but = {key: f", but for {listed(names)}" for key, names in knowing.items()}
        return {key: label + but.get(key, "") for key, label in labels.items()}

    def inherits(self, key: str) -> bool:
        return self.own[key][1] if key in self.own else self.hiding.inherits(key)

    def is_hidden(self, key: str) -> bool:
        return self.hiding.overrides.get(key, self.inherits(key))


class Sharing(NamedTuple):
    """What to change. None leaves a thing as it is."""

    shared: bool | None = None
    when_posted: bool = False  # with `shared` False
    known_to: Hidden | None = None  # in place of `shared`, which tells those who fought
    player_dice: str | None = None
    players_side: str | None = None
    enemy_figures: str | None = None
    odds: bool | None = None
    hide: Mapping[str, bool] = {}
    disclose: Mapping[tuple[str, str], bool] = {}  # a player's domain, to another or to everyone
    news: Mapping[int, int | None] = {}  # by domain, the days until it hears; or that it will not


def share(battle: Battle, chosen: Sharing) -> None:
    with ledger.locked(battle.campaign):
        battle.refresh_from_db()
        record = Record(battle)
        hidden = chosen.known_to
        if hidden is not None:
            chosen = chosen._replace(shared=hidden is not True)
        names = "shared", "player_dice", "players_side", "enemy_figures"
        plain = {name: getattr(chosen, name) for name in names}
        changes: dict[str, object] = {name: v for name, v in plain.items() if v is not None}
        was = battle.secret
        outright: Hidden = hidden is not False  # a tick that is merely left in place tells nobody
        if chosen.shared and not battle.shared:
            changes["changed"] = timezone.now()
        sharing = chosen.shared and hidden is None
        if sharing and (not battle.shared or tellings.known_only_by_news(battle)):
            outright = all_but_its_own(record)  # and any who were told before it was made private
            changes["hidden"] = outright and all_but([*told(outright), *told(battle.hidden)])
        # Telling one more must change nothing for those who were told before.
        if chosen.shared and (hidden is None or not battle.shared):
            changes["shown"] = timezone.now()
        if hidden is not None:
            changes["hidden"] = hidden
        if chosen.shared is not None:
            changes["share_when_posted"] = chosen.when_posted and battle.status != "posted"
        if chosen.odds is not None:
            changes["chances"] = battle.chances or _chances(record) if chosen.odds else []
        disclosed = dict.fromkeys(map(tuple, battle.disclosed), True) | dict(chosen.disclose)
        changes["disclosed"] = [list(pair) for pair in sorted(disclosed) if disclosed[pair]]
        battle.update(overrides=_overrides(Secrets(record), chosen.hide), **changes)
        if battle.secret != was or outright is not True:
            tellings.give_way(battle, was, outright)
        if was is not True and hidden is None and not battle.shared:
            tellings.call_back(battle)
        if chosen.news:
            tellings.send(battle, chosen.news)


def all_but_its_own(record: Record) -> Hidden:
    """Whom sharing it leaves out: with rivals, all but those who know that they fought."""
    battle, sides = record.battle, record.state.sides
    players = dict(run_by_players(battle.campaign_id).values_list("pk", "key"))
    if len(players) < 2:
        return False
    statuses = roster_statuses([battle])[battle.pk]
    there = [(army.key, statuses[army.domain.key].pk) for side in sides for army in side.armies]
    # A character on a typed side is there without their army.
    there += [(key, s.home) for key, s in statuses.items() if s.kind == "character" and s.home]
    return all_but(
        reader
        for key, domain in there
        if (reader := players.get(domain))
        if not Hiding(statuses, battle.overrides, sides, reader).is_hidden(key)
    )


def _chances(record: Record) -> Sequence[float]:
    return [min(1.0, side.victory) for side in record.system.odds(record.opening, {}).sides]


def _overrides(secrets: Secrets, hide: Mapping[str, bool]) -> dict[str, bool]:
    """A choice that agrees with the roster needs no override, and so goes on following it."""
    overrides = secrets.hiding.overrides = dict(secrets.hiding.overrides)
    for key in filter(hide.__contains__, secrets.labels()):
        overrides.pop(key, None)
        if hide[key] != secrets.inherits(key):
            overrides[key] = hide[key]
    return overrides
