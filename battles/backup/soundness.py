"""What a well-formed file could still get wrong. A restored campaign must open on every page."""

from collections import Counter, defaultdict

from django.core.exceptions import ValidationError

from battles.backup.format import CampaignFile
from battles.models import Battle, Participant
from battles.play.record import Record, records
from battles.reports import narration
from battles.reports.build import report
from battles.reports.forces import forces
from battles.secrecy.audience import REFEREE
from battles.secrecy.knowledge import labels_of
from battles.secrecy.redaction import Extent, redact
from battles.systems.table import prompt
from campaign.amounts import MAX_AMOUNT
from campaign.display.colours import COLOURS
from campaign.house_rules import read_encounters
from campaign.models import Campaign
from campaign.models.ledger import POSTING_KINDS
from rules import battle as rules
from rules.attrition.zones import check_field
from rules.values import MAX_HEADS


class Unsound(ValueError):
    pass


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Unsound(otherwise)


def check_rosters(file: CampaignFile) -> None:
    try:
        read_encounters(file.campaign.encounters)
    except ValidationError as error:
        raise Unsound("Its Encounter Die has too few faces or too many.") from error
    amounts = [a for kind in file.unit_types for a in (kind.value, kind.worth, kind.upkeep or 0)]
    _require(max(amounts, default=0) <= MAX_AMOUNT, "A unit type has too great a value.")
    _require(all(domain.colour in COLOURS for domain in file.domains), "A colour is unknown.")
    _require(all(each.status for each in file.characters), "A character has no status.")
    _require(
        all(each.kind in POSTING_KINDS for each in file.postings), "A kind of posting is unknown."
    )
    slugs = {"", *(battle.slug for battle in file.battles)}
    _require(
        all(posting.battle in slugs for posting in file.postings),
        "One of its postings refers to a battle that is not in the file.",
    )
    counts: Counter[tuple[int | None, int | None, str]] = Counter()
    for entry in file.entries:
        counts[entry.unit, entry.captives, "heads"] += entry.heads
        counts[entry.unit, entry.captives, "wounded"] += entry.wounded
    _require(all(0 <= n <= MAX_HEADS for n in counts.values()), "A headcount is impossible.")


def check_battles(campaign: Campaign) -> None:
    linked: dict[int, set[tuple[str, str]]] = defaultdict(set)
    kinds = ("unit", "army", "domain")
    links = Participant.objects.filter(battle__campaign=campaign)
    for battle, key, *ids in links.values_list("battle", "key", *kinds):
        linked[battle] |= {(kind, key) for kind, pk in zip(kinds, ids, strict=True) if pk}
    try:
        for record in records(list(Battle.objects.filter(campaign=campaign))):
            _check_battle(record, linked[record.battle.pk])
    except (
        LookupError,
        ArithmeticError,
        AttributeError,
        StopIteration,
        TypeError,
        ValueError,
    ) as error:
        raise Unsound("One of its battles does not add up.") from error


def _check_battle(record: Record, linked: set[tuple[str, str]]) -> None:
    """Try all that the pages will do with it, at every point that undo can reach."""
    battle, labels = record.battle, labels_of(record.state)
    needed = {("unit", unit.key) for side in record.state.sides for unit in side.units if unit.army}
    for side in record.state.sides:
        needed |= {("army", a.key) for a in side.armies} | {
            ("domain", a.domain.key) for a in side.armies
        }
    _require(needed <= linked, "links")
    _require(battle.system == record.setup.system and len(battle.chances) != 1, "system")
    _require(record.steps[0].revision == 0 and all(step.events for step in record.steps), "steps")
    _require((battle.status == "open") == bool(rules.ask(record.state)), "status")
    _require(battle.status != ("open" if battle.aftermath else "posted"), "aftermath")
    _require(battle.status == "open" or all(record.state.tolls), "losses")
    _require(type(record.steps[0].events[0]) is type(rules.begin(record.setup)[0]), "opening")
    for step in record.steps:
        check_field(getattr(step.after, "zones", ()))
        prompt(step.after, labels)
    report(redact(record, REFEREE))
    seen = redact(record, REFEREE, Extent(latest_steps=len(record.steps)))
    forces(seen.system, labels, seen.forces)
    for visible in seen.steps:
        narration.entry(visible, seen)
