"""Places as a sheet: their download, and what importing one would change."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import Any

from django.core.exceptions import ValidationError

from campaign import ledger, pins
from campaign.columns import Columns
from campaign.display.colours import colour_after
from campaign.display.words import MAX_NAME, counted
from campaign.fields.kinds import change
from campaign.fields.own import MAX_COLUMNS, is_own, packed, value_of
from campaign.fields.table import FIELDS
from campaign.groups import grouped
from campaign.hiding import Hidden, all_but, in_words, inside
from campaign.models import Campaign, Column, Domain, Place, Posting
from campaign.places.finding import NAMING_ORDER, distinct_names
from campaign.places.sieges import BESIEGERS, endings_by_handover
from campaign.readers import names_by_key
from campaign.reading.download import as_written, own_cell, table_csv
from campaign.reading.own_headings import OwnHeading, own_heading
from campaign.reading.places import PLACE_HEADINGS, PlaceLine
from campaign.reading.secrecy import OWN
from campaign.roster.sheets.lines import by_name
from campaign.roster.sheets.own_columns import figure_in
from campaign.roster.sheets.plans import Choices, Findings, tag
from campaign.roster.sheets.present import Named, identity, plain
from campaign.rule_sets import uses


def _by_their_names(campaign: Campaign) -> dict[str, Place]:
    """Archived ones too, since a new place of such a name would not be hidden as it is."""
    every = Place.objects.filter(campaign=campaign).select_related("domain")
    places = {place.pk: place for place in every.order_by(*NAMING_ORDER)}
    names = distinct_names((pk, place.name) for pk, place in places.items())
    return {name: places[pk] for pk, name in names.items()}


def places_csv(campaign: Campaign) -> bytes:
    known = {label: name for label, name in PLACE_HEADINGS.items() if uses(campaign, name)}
    columns, domains = Columns(campaign.pk), names_by_key(campaign.pk)
    own = columns.of("place")

    def cells(name: str, place: Place) -> Iterator[tuple[str, object]]:
        owner, key = place.domain, place.domain.key if place.domain else ""
        derived: dict[str, object] = {
            "name": name,
            "owner": owner and owner.name,
            "hidden": by_name(place.hidden, key, domains),
            "owner_hidden": owner and by_name(owner.hidden, key, domains),
        }
        for side, share in (("x", place.x), ("y", place.y)):
            derived[side] = None if share is None else Fraction(f"{share:.6f}") * 100
        for each in known.values():
            yield each, derived[each] if each in derived else getattr(place, each)
        for column in own.values():
            yield column.name, own_cell(column, value_of(place, column.name))

    marked = (OwnHeading(own[k].label, "place", not columns.by_key[k].numeric) for k in own)
    places = _by_their_names(campaign).items()
    rows = (cells(name, place) for name, place in places if not place.archived)
    return table_csv([*known, *map(str, marked)], rows)


@dataclass
class PlacePlan:
    place: Place  # one that is new has no pk
    owner: Domain | None
    amended: dict[str, Any] = field(default_factory=dict)
    told: list[str] = field(default_factory=list)


class PlacesDifference:
    """`dropped` are the tags of the new columns to leave out."""

    def __init__(
        self,
        campaign: Campaign,
        lines: Sequence[PlaceLine],
        dropped: Collection[str],
        reveal: bool,
        move_pins: bool,
    ) -> None:
        self.campaign, self.lines, self.move_pins = campaign, lines, move_pins
        self.findings = Findings(Choices(reveal=reveal))
        self.pinned: list[str] = []  # those whose pins the sheet would move or remove
        self.new_columns: dict[str, Column] = {}  # by tag, kept or not
        self.columns = self._columns(dropped)  # by heading
        self.domains = list(Domain.objects.filter(campaign=campaign).order_by("archived", "pk"))
        self._named = Named(each for each in self.domains if not each.archived)
        self.new_domains: dict[str, Domain] = {}
        found = list(self._places())
        owners = [self._owner(line, place) for line, place in found]
        self._hide_new_domains(owners)
        self.plans = [self._plan(*each, owner) for each, owner in zip(found, owners, strict=True)]
        self.changed = [plan for plan in self.plans if plan.told or not plan.place.pk]

    @property
    def added_columns(self) -> list[Column]:
        return [column for column in self.columns.values() if not column.pk]

    def _columns(self, dropped: Collection[str]) -> dict[str, Column]:
        headings = dict.fromkeys(heading for line in self.lines for heading in line.own)
        present, columns = Named(Columns(self.campaign.pk).by_key.values()), {}
        room = MAX_COLUMNS - len(present.all)
        for heading in headings:
            name, marked, words, _ = own_heading(heading)
            if any(each.part != "place" for each in present.find(name)[:1]):
                name += " (places)"  # no two columns have one name
            cells = [cell for line in self.lines if (cell := line.own.get(heading))]
            fits = max(map(len, [name, *cells])) <= MAX_NAME
            if found := [each for each in present.find(name) if each.part == "place"]:
                columns[heading] = found[0]
            else:
                numeric = not words if marked else all(map(figure_in, cells))
                column = Column(campaign=self.campaign, name=name, part="place", numeric=numeric)
                self.new_columns[tag(heading)] = column
                if tag(heading) not in dropped:
                    columns[heading], room = column, room - 1
            if heading in columns and not fits:
                self.findings.problems.append(
                    f"“{name[:MAX_NAME]}” has text of over {MAX_NAME} characters. "
                    "Shorten it, head it Note, or leave it out."
                )
        if room < 0:
            self.findings.problems.append(
                f"A campaign can have {MAX_COLUMNS} columns of its own. Leave out {-room} more."
            )
        return columns

    def _places(self) -> Iterator[tuple[PlaceLine, Place]]:
        places = _by_their_names(self.campaign)
        exactly = {identity(name, True): place for name, place in places.items()}
        # A sheet may leave out an accent, unless it also has the name with it.
        named = {identity(line.name, True) for line in self.lines}
        alike = grouped((n for n in places if identity(n, True) not in named), plain)
        seen: dict[object, int] = {}
        for line in self.lines:
            place, like = exactly.get(identity(line.name, True)), alike.get(plain(line.name), [])
            place = place or (places[like[0]] if len(like) == 1 else None)
            first = seen.setdefault(place or identity(line.name, True), line.number)
            if first != line.number:
                self.findings.problems.append(
                    f"Lines {first} and {line.number} are both “{line.name}”. "
                    "Remove one, or give it another name."
                )
            yield line, place or Place(campaign=self.campaign, name=line.name)

    def _owner(self, line: PlaceLine, place: Place) -> Domain | None:
        name, held = line.said.get("owner"), place.domain
        if held and held.archived and place.archived:
            held = None  # it does not come back with the place
        if name is None or (held and identity(held.name, True) == identity(name, True)):
            return held
        if not name or (found := self._named.find(name)):
            return found[0] if name else None
        if plain(name) not in self.new_domains:
            colour = colour_after(len(self.domains) + len(self.new_domains))
            self.new_domains[plain(name)] = Domain(campaign=self.campaign, name=name, colour=colour)
        return self.new_domains[plain(name)]

    def _hide_new_domains(self, owners: Sequence[Domain | None]) -> None:
        """One that holds only secrets is a secret, and so is one that was before."""
        held = grouped(zip(self.lines, owners, strict=True), lambda each: each[1] and each[1].key)
        for name, domain in self.new_domains.items():
            said = [line.said for line, _ in held[domain.key]]
            secrets = [each.hidden for each in self.domains if plain(each.name) == name]
            stated = [each["owner_hidden"] for each in said if "owner_hidden" in each]
            secrets += [self._by_key(each, domain) for each in stated]
            if not stated and all(each.get("hidden") for each in said):
                secrets += [self._by_key(each["hidden"], domain) for each in said]
            domain.hidden = reduce(inside, secrets, domain.hidden)

    def _by_key(self, said: Hidden, owner: Domain | None) -> Hidden:
        """From the names in a cell. One that is no domain's tells nobody."""
        if isinstance(said, bool):
            return said
        if said == (OWN,):
            return (owner.key,) if owner else True
        names, domains = set(map(plain, said)), [*self.domains, *self.new_domains.values()]
        # A name with a semicolon in it comes in pieces.
        pieces = {each.key: set(map(plain, each.name.split(";"))) - {""} for each in domains}
        return all_but(key for key, own in pieces.items() if own and own <= names)

    def in_words(self, hidden: Hidden) -> str:
        domains = [*self.domains, *self.new_domains.values()]
        return in_words(hidden, {each.key: each.name for each in domains})

    def _plan(self, line: PlaceLine, place: Place, owner: Domain | None) -> PlacePlan:
        plan = PlacePlan(place, owner)
        said = {name: value for name, value in line.said.items() if name in FIELDS["place"]}
        if "hidden" in said:
            wanted = self._by_key(said["hidden"], owner)
            said["hidden"] = self.findings.hidden(place.name, place.hidden, wanted)
        elif owner and not place.pk:
            said["hidden"] = owner.hidden
        if said.get("note") == as_written(place.note):
            del said["note"]
        if place.pin and said.get("pin", place.pin) != place.pin:
            self.pinned.append(place.name)
            said["pin"] = said["pin"] if self.move_pins else place.pin
        names = {}
        for heading in (each for each in line.own if each in self.columns):
            column, cell = self.columns[heading], line.own[heading]
            said[column.key] = (column.numeric and figure_in(cell)) or cell
            names[column.key] = column.name
        plan.amended = {name: now for name, now in said.items() if now != value_of(place, name)}
        if place.archived:
            plan.told.append("restored from the archive")
        if (owner and owner.key) != (place.domain and place.domain.key):
            was, now = (each.name if each else "nobody" for each in (place.domain, owner))
            plan.told.append(f"passes from {was} to {now}" if place.pk else f"held by {now}")
        for name, value in plan.amended.items():
            plan.told.append(self._told(place, name, value, names.get(name, "")))
        return plan

    def _told(self, place: Place, name: str, now: Any, column: str) -> str:
        was = value_of(place, name)
        if is_own(name):
            return change(column, was, now) if place.pk else f"{column} {now}"
        if name == "hidden":
            return self.in_words(now)
        if name == "pin" and now:
            spot = ", ".join(f"{100 * (share or 0):g}%" for share in pins.from_text(now))
            return f"{'pin moved to' if was else 'pinned at'} {spot}"
        row = FIELDS["place"][name]
        return row.told(was, now) if place.pk else row.stated(now)

    def digest(self) -> str:
        """Of all that the preview shows, but for the ticks that are chosen in it."""
        return tag(self.lines, self.pinned, self.findings.secrets, self._present())

    def _present(self) -> list[object]:
        names = [name for name in FIELDS["place"] if name != "name"] + ["own", "domain_id", "pk"]
        places = [[getattr(plan.place, name) for name in names] for plan in self.plans]
        return [places, list(self.new_domains), list(self.new_columns)]

    def outcome(self) -> str:
        new = sum(not plan.place.pk for plan in self.changed)
        return f"Imported: {counted(new, 'place')} added, {len(self.changed) - new:,} changed."

    def save(self) -> Posting:
        """Call it under the same lock that the difference was worked out under."""
        if not (self.changed or self.added_columns):
            raise ValidationError("That would change nothing.")
        columns = Column.objects.bulk_create(self.added_columns)
        domains = Domain.objects.bulk_create(self.new_domains.values())
        new = [plan for plan in self.changed if not plan.place.pk]
        for plan in new:
            plan.place.x, plan.place.y = pins.from_text(plan.amended.pop("pin", ""))
            for name, value in packed(plan.amended).items():
                setattr(plan.place, name, value)
        places = Place.objects.bulk_create(plan.place for plan in new)
        places += [plan.place for plan in self.changed if plan.place.archived]
        records = ledger.arrivals(*columns, *domains, *places)
        besieged = set(BESIEGERS.filter(campaign=self.campaign).values_list("place", flat=True))
        for plan in self.changed:
            place, owner = plan.place, plan.owner and plan.owner.pk
            if owner and owner != place.domain_id and place.pk in besieged:
                records += endings_by_handover(place, owner)
            records += ledger.changes_to(place, **plan.amended, domain_id=owner)
        return ledger.post(self.campaign, "revise", records, reason="Imported")
