"""Which army each row joins, and what the rows say about that army and its domain."""

from collections.abc import Sequence
from functools import reduce
from itertools import count
from typing import Any, cast

from campaign.display.colours import colour_after
from campaign.display.words import MAX_NAME, listed
from campaign.fields.kinds import change
from campaign.groups import grouped
from campaign.hiding import Hidden, all_but, in_words, inside, on_leaving
from campaign.models import Army, Character, Domain, Place
from campaign.reading import as_written
from campaign.reading.secrecy import OWN
from campaign.roster import commanders
from campaign.roster.finding import UNALIGNED
from campaign.roster.sheets.plans import NEW, ArmyPlan, DomainPlan, Findings, RowPlan, tag
from campaign.roster.sheets.present import Rosters, closest, identity, plain, spelling

_HEADINGS = {
    "army_note": "the army’s note",
    "army_hidden": "whether the army is hidden",
    "domain_hidden": "whether the domain is hidden",
}


class Armies:
    def __init__(self, rosters: Rosters, rows: Sequence[RowPlan], findings: Findings) -> None:
        self.rosters, self.findings, self.exact = rosters, findings, any(r.line.exact for r in rows)
        self.domains: dict[object, DomainPlan] = {}
        self.new_characters: dict[str, tuple[Character, ArmyPlan]] = {}
        self.new_places: dict[str, Place] = {}
        self._plans: dict[object, ArmyPlan] = {}
        # By identity, since a new character has no key yet.
        self._named_for: dict[int, tuple[Character, list[Army]]] = {}
        self._told: dict[tuple[str, ...], Hidden] = {}
        self._colours = count(len(rosters.domains.all))
        self.outdated = set(filter(self._tells_of_a_former_army, rows))
        self._place(rows)
        for row in rows:
            row.army.rows.append(row)
        self.plans = list(grouped(rows, lambda row: row.army))
        for plan in self.plans:
            if plan.army.pk and (name := self._said(plan, "domain")):
                plan.domain = self._domain(name)
        for home, its in grouped(rows, lambda row: row.army.domain).items():
            self._hide_domain(home, its)
        for plan in self.plans:
            self._describe(plan)
            self._appoint(plan)
            self._station(plan)
        self._warn_of_commanders()

    def _tells_of_a_former_army(self, row: RowPlan) -> bool:
        """A row that moved its unit in an earlier import still has its old army's cells."""

        def tells_of(army: int) -> bool:
            cells = self.rosters.cells[army]
            about = ("domain", "commander", "location", "morale")
            return all(_same(getattr(row.line, field), cells[field]) for field in about)

        if not row.source or tells_of(row.source.army):
            return False
        return any(map(tells_of, self.rosters.former_armies(row.source.pk)))

    def _place(self, rows: Sequence[RowPlan]) -> None:
        choices, rosters = self.findings.choices, self.rosters
        # An army's domain may be written on only one of its rows.
        above = {plain(r.line.army): r.line.domain for r in reversed(rows) if r.line.domain}
        named: dict[tuple[str, str], list[RowPlan]] = {}
        for row in rows:
            line, home = row.line, rosters.army[row.source.army] if row.source else None
            if line.domain:
                above[plain(line.army)] = line.domain
            if not (line.army or line.domain) and (choices.army or (home and not choices.new_army)):
                row.army = self._existing(rosters.army.get(choices.army or 0) or home)
            elif home and (line.army, line.domain) == (home.name, home.domain.name):
                row.army = self._existing(home)
            else:
                domain = line.domain or (line.army and above.get(plain(line.army)))
                domain = domain or choices.new_domain
                army = line.army or choices.new_army or (domain and f"Army of {domain}")
                named.setdefault(((army or "New army")[:MAX_NAME], domain), []).append(row)
        self._named = rosters.armies_named(name for name, _ in named)
        found = {names: self._find(*names) for names in named}
        taken = {*self._plans, *(army.pk for armies in found.values() for army in armies)}
        for (name, domain), its in named.items():
            chosen = self._choose(name, domain, found[name, domain], its, taken)
            plan = self._existing(chosen) if chosen else self._new(name, domain)
            for row in its:
                row.army = plan

    def _find(self, name: str, domain: str) -> list[Army]:
        homes = self.rosters.domains.find(domain)
        alike = self._named.alike(name)
        return closest([army for army in alike if not domain or army.domain in homes], name)

    def _choose(
        self, name: str, domain: str, found: list[Army], rows: list[RowPlan], taken: set[object]
    ) -> Army | None:
        if len(found) == 1:
            return found[0]
        alike = found or self._named.find(name)
        sources = {row.source.army for row in rows if row.source}
        if own := [army for army in alike if army.pk in sources]:
            return own[0]
        if sources and len(alike) == 1:
            return alike[0]  # rows that were given another army, and kept their old domain
        if not (alike := found or [army for army in alike if army.pk not in taken]):
            return None
        options = {str(army.pk): f"{army}, now of {army.domain}" for army in alike[:20]}
        if not (found and domain):
            options[NEW] = "A new army"
        prompt = f"Which army is {name}{f' of {domain}' if domain else ''}?"
        answer = self.findings.ask(tag("army", plain(name), plain(domain)), prompt, options)
        return next((army for army in alike if str(army.pk) == answer), None)

    def _existing(self, army: Any) -> ArmyPlan:
        if army.pk not in self._plans:
            home = self.domains.setdefault(army.domain_id, DomainPlan(army.domain))
            self._plans[army.pk] = ArmyPlan(army, home)
        return self._plans[army.pk]

    def _new(self, name: str, domain: str) -> ArmyPlan:
        home = self._domain(domain or UNALIGNED)
        if (key := (identity(name, self.exact), home)) not in self._plans:
            self._plans[key] = ArmyPlan(Army(campaign=self.rosters.campaign, name=name), home)
        return self._plans[key]

    def _domain(self, name: str) -> DomainPlan:
        if found := self.rosters.domains.find(name):
            return self.domains.setdefault(found[0].pk, DomainPlan(found[0]))
        if (key := identity(name, self.exact)) not in self.domains:
            colour = colour_after(next(self._colours))
            domain = Domain(campaign=self.rosters.campaign, name=name, colour=colour)
            self.domains[key] = DomainPlan(domain)
        return self.domains[key]

    def _agreed(self, owner: Army | Domain, rows: list[RowPlan], field: str) -> Any:
        """A downloaded cell that was left as it was gives way to one that was edited."""
        left: list[Any] = []
        edited: list[Any] = []
        for row in rows:
            if (value := getattr(row.line, field)) not in (None, ""):
                stale = row.source and _same(value, self.rosters.cells[row.source.army][field])
                (left if stale or row in self.outdated else edited).append(value)
        values = edited or ([] if owner.pk else left[:1])
        return self.findings.agreed(owner.name, _HEADINGS.get(field, f"its {field}"), values)

    def _said(self, plan: ArmyPlan, field: str) -> Any:
        return self._agreed(plan.army, plan.rows, field)

    def _name(self, plan: ArmyPlan, field: str) -> str | None:
        """Another commander or place: "" if a download's cells were emptied, None if no other."""
        name: str | None = self._said(plan, field)
        if not plan.army.pk:
            return name
        own = (
            r for r in plan.rows if not r.line.type or (r.source and r.source.army == plan.army.pk)
        )
        if not any(getattr(row.line, field) for row in plan.rows):
            name = "" if any(field in row.line.given for row in own) else None
        present = self.rosters.cells[plan.army.pk][field]
        return None if name is None or plain(name) == plain(present) else name

    def by_key(self, said: Hidden | None, owner: DomainPlan) -> Hidden | None:
        """From the names in a cell. One that is no domain's tells nobody."""
        if not isinstance(said, tuple):
            return said
        if said == (OWN,):
            return (owner.domain.key,)
        if said not in self._told:
            self._told[said] = self._domains_named(said)
        return self._told[said]

    def _domains_named(self, names: tuple[str, ...]) -> Hidden:
        domains = [*(plan.domain for plan in self.domains.values()), *self.rosters.every_domain]
        # A name with a semicolon in it comes in pieces.
        pieces = {each.key: set(map(plain, each.name.split(";"))) - {""} for each in domains}
        found = {key: own for key, own in pieces.items() if own and own <= set(map(plain, names))}
        if unknown := [n for n in names if not any(plain(n) in own for own in found.values())]:
            self.findings.remarks.append(
                f"No domain is called {listed(unknown)}, so nothing is made known to it."
            )
        return all_but(found)

    def by_name(self, hidden: Hidden) -> str:
        planned = {plan.domain.key: plan.domain.name for plan in self.domains.values()}
        return in_words(hidden, self.rosters.names | planned)

    def _hidden(self, part: Army | Domain, said: Hidden | None, owner: DomainPlan) -> Hidden:
        was = part.hidden if part.pk else self.rosters.was_secret(type(part), part.name)
        return self.findings.hidden(part.name, was, self.by_key(said, owner))

    def _newly_hidden(self, part: Character | Place, plan: ArmyPlan, cell: str) -> Hidden:
        """One that the import makes is as hidden as any row says."""
        said = (self.by_key(getattr(row.line, cell), plan.domain) or False for row in plan.rows)
        return reduce(inside, said, cast(Hidden, part.hidden))

    def _hide_domain(self, plan: DomainPlan, rows: list[RowPlan]) -> None:
        domain = plan.domain
        said = self._agreed(domain, rows, "domain_hidden")
        if (hidden := self._hidden(domain, said, plan)) != domain.hidden:
            plan.amended["hidden"] = hidden
            rows[0].army.told.append(f"{domain} is {self.by_name(hidden)}")

    def _describe(self, plan: ArmyPlan) -> None:
        army, home = plan.army, plan.domain
        hidden = self._hidden(army, self._said(plan, "army_hidden"), home)
        if army.pk and home.domain.pk != army.domain_id:
            plan.told.append(change("Domain", army.domain.name, home.domain.name))
            hidden = on_leaving(hidden, army.domain.hidden, home.hidden)
        if hidden != army.hidden:
            plan.amended["hidden"], words = hidden, self.by_name(hidden)
            plan.told.append(words[0].upper() + words[1:])
        if (morale := self._said(plan, "morale")) not in (None, army.morale):
            plan.amended["morale"] = morale
            plan.told.append(self._change(plan, "morale", morale))
        if (note := self._said(plan, "army_note")) not in (None, as_written(army.note)):
            plan.amended["note"] = note
            plan.told.append("Note changed" if army.note else "Note added")

    def _appoint(self, plan: ArmyPlan) -> None:
        if (name := self._name(plan, "commander")) is None:
            return
        told = self._change(plan, "commander", name)
        if found := self.rosters.characters.find(name):
            plan.commander = min(found, key=lambda each: each.army_id != plan.army.pk)
        elif name:
            new = Character(campaign=self.rosters.campaign, name=name)
            leader, _ = self.new_characters.setdefault(identity(name, self.exact), (new, plan))
            hidden = self._newly_hidden(leader, plan, "commander_hidden")
            leader.hidden = inside(hidden, self.rosters.was_secret(Character, name))
            plan.commander = leader
            told += " (a new character)"
        if who := plan.commander:
            named = self._named_for.setdefault(id(who), (who, []))[1]
            named.append(plan.army)
            if named[1:]:  # nobody leads two
                plan.commander = None
                return
        plan.appoints = True
        plan.told.append(told)

    def _warn_of_commanders(self) -> None:
        appointing = [plan for plan in self.plans if plan.appoints]
        for leader, armies in self._named_for.values():
            if armies[1:]:
                self.findings.warnings.append(
                    f"{leader} is named for {listed(army.name for army in armies)}, "
                    "and will lead only the first."
                )
        known = [(p.commander, p) for p in appointing if p.commander and p.commander.pk]
        if not known:
            return
        ids = [who.pk for who, _ in known]
        officers = Character.objects.select_related("captor", "army__domain").in_bulk(ids)
        # An army to which the file gives another commander loses nothing.
        replaced = {plan.army.pk for plan in appointing}
        led = Army.objects.filter(commander__in=ids, archived=False).order_by("pk")
        commands = grouped((a for a in led if a.pk not in replaced), lambda a: a.commander_id)
        for who, plan in known:
            leaves = commands.get(who.pk, ())
            if warning := commanders.warning(officers[who.pk], plan.domain.domain, leaves):
                self.findings.warnings.append(f"{plan.army}: {warning}")

    def _station(self, plan: ArmyPlan) -> None:
        army, name = plan.army, self._name(plan, "location")
        own = (
            row for row in plan.rows if not (army.pk and row.source and row.source.army != army.pk)
        )
        if goal := next((row.line.destination for row in own if row.line.destination), ""):
            marching = army.destination and plain(army.destination.name) == plain(goal)
            if name is not None or not marching:
                self.findings.remarks.append(
                    f"The file has {army} on the march to {goal}, and an import starts no march. "
                    + (
                        "To place it, empty its Marching to cells."
                        if army.pk
                        else "Set it off later."
                    )
                )
            if army.pk:
                return
        if name is None:
            return
        plan.moves = True
        plan.told.append(self._change(plan, "location", name))
        if found := self.rosters.places.find(name):
            plan.place = found[0]
        elif name:
            new = Place(campaign=self.rosters.campaign, name=name)
            plan.place = self.new_places.setdefault(identity(name, self.exact), new)
            plan.place.hidden = self._newly_hidden(plan.place, plan, "location_hidden")
            plan.told[-1] += " (a new place)"
        if army.destination:
            plan.told.append(f"Its march to {army.destination} ends")

    def _change(self, plan: ArmyPlan, field: str, now: object) -> str:
        if plan.army.pk:
            return change(field.title(), self.rosters.cells[plan.army.pk][field], now)
        return f"{field.title()} {now}"


def _same(written: object, present: object) -> bool:
    if isinstance(written, str) and isinstance(present, str):
        return spelling(written) == spelling(present)
    return written == present
