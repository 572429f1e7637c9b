"""What a well-formed file could still get wrong. A restored campaign must open on every page."""

from collections import Counter, defaultdict
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from django.core.exceptions import ValidationError
from msgspec import convert
from msgspec.structs import asdict

from battles.backup import format
from battles.backup.format import CampaignFile, Settings
from battles.backup.tables import DOCUMENTS
from battles.models import Battle
from battles.replay.record import Record
from battles.reports import narration
from battles.reports.build import report
from battles.reports.forces import forces
from battles.secrecy.redaction import WHOLE, Extent, visible_battle
from battles.systems.table import prompt
from battles.values.hiding import Hiding
from battles.values.knowledge import Knowledge, labels_of
from campaign import rule_sets
from campaign.amounts import MAX_AMOUNT
from campaign.display.calendar import Calendar
from campaign.display.colours import COLOURS
from campaign.display.months import read_months, read_weekdays
from campaign.fields.kinds import Words
from campaign.fields.own import is_own
from campaign.fields.table import FIELDS
from campaign.hiding import TABLE
from campaign.house_rules import read_encounters
from campaign.ledger import amendments
from campaign.models.ledger import POSTING_KINDS
from campaign.pictures.cleaning import verified
from campaign.position import STRAIGHT, Course, Position
from rules import battle as rules
from rules.attrition.zones import check_field
from rules.dice import Roll
from rules.values import MAX_HEADS


class Unsound(ValueError):
    pass


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Unsound(otherwise)


def _check_calendar(own: Settings) -> None:
    lists = [(each["kind"], each["months"]) for each in own.past_calendars]
    try:
        for kind, months in (*lists, (own.calendar_kind, own.months)):
            require(read_months(months) or kind != "own", "Its calendar has no months.")
    except ValidationError as error:
        raise Unsound("Its calendar's months cannot be read.") from error
    try:
        read_weekdays(own.weekdays)
    except ValidationError as error:
        raise Unsound("Its calendar's weekdays cannot be read.") from error
    ends = [each["until"] for each in own.past_calendars]
    require(ends == sorted(set(ends)), "Its earlier calendars are out of order.")


def _check_rule_sets(file: CampaignFile) -> None:
    systems = file.campaign.systems
    require(set(systems) <= rule_sets.NAMES.keys(), "It uses rules that are unknown here.")
    require(len(set(systems)) == len(systems), "It lists the same rules twice.")
    # One that has since been archived, or is no longer totalled, is only passed over.
    keys = (column.key for column in file.columns if column.part in ("type", "unit"))
    require(
        file.campaign.strength in {"", rule_sets.HEADS, *keys},
        "Its strength is not a column of its units or their types.",
    )


def check_rosters(file: CampaignFile) -> None:
    try:
        read_encounters(file.campaign.encounters)
    except ValidationError as error:
        raise Unsound("Its Encounter Die has too few faces or too many.") from error
    _check_calendar(file.campaign)
    _check_rule_sets(file)
    places = {place.id for place in file.places}
    positions = [_position(row, "") for row in (*file.armies, *file.moves)]
    positions += [_position(move, "was_") for move in file.moves]
    require(all(_possible(each, places) for each in positions), "A march is impossible.")
    require(all(each.first != each.second for each in file.alliances), "A domain is its own ally.")
    require(
        all(each.type and each.army and each.domain for each in file.entries if each.unit),
        "An entry has no type.",
    )
    amounts = [a for kind in file.unit_types for a in (kind.value, kind.worth, kind.wage or 0)]
    require(max(amounts, default=0) <= MAX_AMOUNT, "A unit type has too great a value.")
    require(all(domain.colour in COLOURS for domain in file.domains), "A colour is unknown.")
    require(
        all(each.kind in POSTING_KINDS for each in file.postings), "A kind of posting is unknown."
    )
    slugs = {"", *(battle.slug for battle in file.battles)}
    require(
        all(posting.battle in slugs for posting in file.postings),
        "One of its postings refers to a battle that is not in the file.",
    )
    require(
        all((entry.unit is None) != (entry.captives is None) for entry in file.entries),
        "One of its entries is not for exactly one unit or band of captives.",
    )
    require(all(map(_readable, file.amendments)), "One of its amendments cannot be read.")
    require(
        all(a.was and a.army if a.unit else a.character for a in file.assignments),
        "One of its assignments is not complete.",
    )
    require(
        all((tick.was is None) == (tick.day is None) for tick in file.reminder_ticks),
        "One of its reminder ticks is not complete.",
    )
    _check_chains(file)
    counts: Counter[tuple[int | None, int | None, str]] = Counter()
    for entry in file.entries:
        counts[entry.unit, entry.captives, "heads"] += entry.heads
        counts[entry.unit, entry.captives, "wounded"] += entry.wounded
    require(all(0 <= n <= MAX_HEADS for n in counts.values()), "A headcount is impossible.")


def _check_chains(file: CampaignFile) -> None:
    """Whatever follows one of these to its end must come to it."""
    standing = {posting.id for posting in file.postings if posting.stands}
    chains = (
        [(unit.id, unit.merged_into) for unit in file.units],
        [(each.unit, each.into) for each in file.mergers if each.posting in standing],
        [(posting.id, posting.reverses) for posting in file.postings],
        [(posting.id, posting.part_of) for posting in file.postings],
    )
    try:
        for chain in chains:
            TopologicalSorter({first: [then] for first, then in chain}).prepare()
    except CycleError as error:
        raise Unsound("Its mergers or its takings back go round in a circle.") from error


def _position(row: object, prefix: str) -> Position:
    position = Position._make(
        getattr(row, prefix + n.removesuffix("_id")) for n in Position._fields
    )
    return position._replace(course=Course.of(*position.course))


def _possible(position: Position, places: set[int]) -> bool:
    course, goal = position.course, position.destination_id
    if not goal:
        return (
            position.since is None
            and course == STRAIGHT
            and (position.siege is None or bool(position.place_id))
        )
    shares, stops = dict(course.start), [goal, *(leg.place for leg in course.onward)]
    whole = (
        len(shares) == len(course.start) > 1
        and sum(shares.values()) == 1
        and min(shares.values()) > 0
    )
    return (
        bool(position.length and position.siege is None and course.places <= places)
        and (whole if course.start else goal != position.place_id)
        and all(leg.days for leg in course.onward)
        and all(first != second for first, second in pairwise(stops))
    )


def check_messages(file: CampaignFile) -> None:
    by_id, slugs = {each.id: each for each in file.messages}, {b.slug for b in file.battles}
    require(all(map(_whole, file.messages)), "One of its orders, letters or news is not complete.")
    require(
        all(each.battle in slugs for each in file.messages if each.battle),
        "Some of its news is of a battle that is not in the file.",
    )
    originals = (by_id[each.copy_of] for each in file.messages if each.copy_of is not None)
    require(
        all(each.kind == "letter" and each.copy_of is None for each in originals),
        "One of its letters is a reading of something that is no letter.",
    )
    require(
        all(by_id[stop.message].kind == "order" for stop in file.waypoints),
        "One of its routes belongs to no order.",
    )
    told = ((each, by_id[each.message]) for each in file.sightings if each.message is not None)
    require(
        all(news.kind == "news" and news.reader == seen.domain for seen, news in told),
        "One of its sightings does not agree with the news of it.",
    )


def _whole(message: format.Message) -> bool:
    states = {
        "order": ("waiting", "carried out", "done", "refused", "withdrawn"),
        "letter": ("waiting", "sent", "lost", "withdrawn"),
        "news": ("sent", "lost"),
    }
    needs = {
        "sender": message.kind == "order" or message.by_players,
        "reader": message.kind == "letter" or message.battle,
        "arrives": message.state == "sent",
    }
    return (
        message.state in states[message.kind]
        and all(getattr(message, name) is not None for name in needs if needs[name])
        and (message.kind == "news" or not message.battle)
        and (message.kind == "letter" or message.copy_of is None)
        and (bool(message.battle) or not message.revealed)
    )


def check_pictures(pictures: list[format.Picture]) -> None:
    maps = [row.role for row in pictures if row.role != "photo"]
    require(len(set(maps)) == len(maps), "It has two maps.")
    require(
        len({row.key for row in pictures}) == len(pictures),
        "Two of its pictures are the same one.",
    )
    for row in pictures:
        try:
            found = verified(row.content)
        except ValidationError as error:
            raise Unsound("One of its pictures cannot be read, or is too large.") from error
        require(
            found == (row.media_type, row.width, row.height, row.content),
            "One of its pictures is not of the kind or size that it claims.",
        )


def _readable(amendment: format.Amendment) -> bool:
    parts = [part for part in amendments.PARTS if getattr(amendment, part) is not None]
    cell = is_own(amendment.field) and amendment.column is not None
    try:
        (part,) = parts[:-1] if cell else parts
        kind = Words() if cell else FIELDS[part][amendment.field].kind
        kind.from_text(amendment.was), kind.from_text(amendment.now)
    except (KeyError, ValueError):
        return False
    return part != "unit" or None not in (amendment.unit_type, amendment.in_army)


def check_stored_battles(file: CampaignFile) -> None:
    linked: dict[int, set[tuple[str, str]]] = defaultdict(set)
    for link in file.participants:
        kinds = (kind for kind in ("unit", "army", "domain") if getattr(link, kind) is not None)
        linked[link.battle] |= {(kind, link.key) for kind in kinds}
    steps = defaultdict(list)
    for s in file.steps:
        if not s.struck:
            steps[s.battle].append((s.id, s.revision, s.events, s.note, s.private, s.resolved))
    try:
        for row in file.battles:
            convert(row.waiting, dict[str, Roll])
            _check_battle(Record(_unsaved(row), steps[row.id]), linked[row.id])
    except (
        LookupError,
        ArithmeticError,
        AttributeError,
        RuntimeError,  # what a StopIteration becomes inside a generator
        StopIteration,
        TypeError,
        ValueError,
    ) as error:
        raise Unsound("One of its battles does not add up.") from error


def _unsaved(row: format.Battle) -> Battle:
    """Without its references, which would be looked up in the database."""
    values = {k: v for k, v in asdict(row).items() if not Battle._meta.get_field(k).is_relation}
    for name in DOCUMENTS.keys() & values.keys():
        text = bytes(values[name]).decode()
        values[name] = "" if text == "null" else text
    return Battle(**values)


def _check_battle(record: Record, linked: set[tuple[str, str]]) -> None:
    """Try all that the pages will do with it, at every point that undo can reach."""
    battle, labels = record.battle, labels_of(record.state)
    needed = {("unit", unit.key) for side in record.state.sides for unit in side.units if unit.army}
    for side in record.state.sides:
        armies = {"", *(army.key for army in side.armies)}
        require({unit.army for unit in side.units} <= armies, "armies")
        require({each.army for each in side.characters} <= armies, "armies")
        needed |= {("army", a.key) for a in side.armies} | {
            ("domain", a.domain.key) for a in side.armies
        }
    require(needed <= linked, "links")
    require(all(unit.walls for side in record.setup.sides for unit in side.units), "walls")
    require(battle.system == record.setup.system and len(battle.chances) != 1, "system")
    require(record.steps[0].revision == 0 and all(step.events for step in record.steps), "steps")
    require((battle.status == "open") == bool(rules.ask(record.state)), "status")
    require(battle.aftermath or battle.status != "posted", "aftermath")
    require(battle.status == "open" or all(record.state.tolls), "losses")
    require(type(record.steps[0].events[0]) is type(rules.begin(record.setup)[0]), "opening")
    for step in record.steps:
        check_field(getattr(step.after, "zones", ()))
        prompt(step.after, labels)
    hiding = Hiding({}, battle.overrides, record.state.sides, TABLE)
    knows = Knowledge.of_referee({key for _, key in needed if hiding.is_hidden(key)})
    report(visible_battle(record, knows, {}, Calendar(), WHOLE))
    seen = visible_battle(record, knows, {}, Calendar(), Extent(latest_steps=len(record.steps)))
    forces(seen.system, labels, seen.forces)
    for visible in seen.steps:
        narration.entry(visible, seen)
