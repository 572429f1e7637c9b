"""Whose exact figures a reader may have. One player's reach another only if the referee says so."""

from collections.abc import Collection, Mapping

from battles.models import Battle
from battles.secrecy.audience import Audience
from battles.values.hiding import RosterStatus
from rules.forces import Side
from rules.values import SIDES, Pair, SideIndex, other

EVERYONE = ""
_NAMED_SIDE: dict[str, SideIndex | None] = {"first": 0, "second": 1, "neither": None}


class Exactness:
    def __init__(
        self,
        battle: Battle,
        sides: Pair[Side],
        statuses: Mapping[str, RosterStatus],
        hidden: Collection[str],
        players_domains: set[int],
    ) -> None:
        self.battle, self.sides, self.hidden = battle, sides, hidden
        self.statuses, self.players_domains = statuses, players_domains
        domains = [army.domain for side in sides for army in side.armies]
        self.pks = {domain.key: statuses[domain.key].pk for domain in domains}
        self.run_by_players = {
            d.key: d.name for d in domains if d.players or self.pks[d.key] in players_domains
        }
        # With two players' domains, the whole table is no longer one party.
        self.rivals = len(players_domains | {self.pks[key] for key in self.run_by_players}) > 1

    def usual_players_side(self) -> SideIndex | None:
        """Neither, when players fight each other. Nothing hidden makes a side theirs."""
        openly, at_all = [], []
        for side in self.sides:
            heroes = [each.key for each in side.characters if each.player]
            runs = [army.key for army in side.armies if army.domain.key in self.run_by_players]
            seen = any(key not in self.hidden for key in (*heroes, *runs))
            openly.append(seen or (side.players and not heroes))
            at_all.append(openly[-1] or bool(runs))
        return next((i for i in SIDES if openly[i] and not at_all[other(i)]), None)

    def estimated(self, audience: Audience) -> set[str]:
        """The keys of the units and characters whose figures this audience does not get exactly."""
        public = self._estimated_by(None)
        if audience.passed_on or audience.domain is None:
            return public
        return public & self._estimated_by(audience.domain)

    def _estimated_by(self, reader: int | None) -> set[str]:
        keys = {key for index in SIDES for key in self._estimated_on(index, reader)}
        known = {reader, *(pk for key, pk in self.pks.items() if self._is_disclosed(key, reader))}
        others = self.players_domains - known if self.rivals else set()
        theirs = {
            a.key for side in self.sides for a in side.armies if self.pks[a.domain.key] in others
        }
        keys |= {k for k, s in self.statuses.items() if s.kind == "character" and s.home in others}
        return keys | {c.key for side in self.sides for c in side.characters if c.army in theirs}

    def _estimated_on(self, index: SideIndex, reader: int | None) -> list[str]:
        side, battle = self.sides[index], self.battle
        owners = {army.key: army.domain.key for army in side.armies}
        present = {
            owners[unit.army] for unit in side.units if unit.army and unit.key not in self.hidden
        }
        disclosed = {d for d in present if self._is_disclosed(d, reader)}
        withheld = (present & self.run_by_players.keys()) - disclosed if self.rivals else set()
        if reader is None:
            chosen = battle.players_side
            theirs = _NAMED_SIDE[chosen] if chosen else self.usual_players_side()
            own_side = index == theirs and not withheld
        else:
            own_side = reader in (self.pks[domain] for domain in present)

        def is_exact(owner: str | None) -> bool:
            if owner in disclosed | withheld:
                return owner in disclosed
            if owner is None and not own_side and disclosed | withheld:
                return not withheld  # typed troops beside a player's army are that player's
            return own_side or battle.enemy_figures == "exact"

        exact = {owner: is_exact(owner) for owner in (None, *owners.values())}
        return [unit.key for unit in side.units if not exact[owners.get(unit.army)]]

    def _is_disclosed(self, domain: str, reader: int | None) -> bool:
        readers = [to for owner, to in self.battle.disclosed if owner == domain]
        named = [self.pks[domain], *(self.pks[to] for to in readers if to in self.pks)]
        return EVERYONE in readers or reader in named
