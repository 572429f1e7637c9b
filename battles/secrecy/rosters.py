"""What the rosters say now about those who fought. It is read each time, and never copied."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q

from battles.models import Battle
from battles.secrecy.hiding import SITE, Tie
from battles.secrecy.sql import numbers, run
from campaign.ledger.strength import successors
from campaign.models import Unit

SECRET = Q(hidden=True) | Q(army__hidden=True) | Q(army__domain__hidden=True)

# Every step and every player's page runs these, and the ORM takes longer to write them than the
# database does to answer.
_TIES = """
    SELECT p.battle_id, p.key, u.archived, u.id, c.id, COALESCE(u.hidden, c.hidden),
           a.id, a.hidden, d.id, d.hidden
    FROM battles_participant p
    LEFT JOIN campaign_unit u ON u.id = p.unit_id
    LEFT JOIN campaign_character c ON c.id = p.character_id
    LEFT JOIN campaign_army a ON a.id = COALESCE(p.army_id, u.army_id, c.army_id)
    LEFT JOIN campaign_domain d ON d.id = COALESCE(p.domain_id, a.domain_id)
    WHERE p.battle_id IN ({battles})
"""
_SITES = """
    SELECT b.id, h.id, h.name, h.hidden, d.id, d.hidden, t.taker_id, t.giver_id
    FROM battles_battle b
    LEFT JOIN campaign_handover t ON t.posting_id = (
        SELECT MAX(p.id) FROM campaign_posting p
        WHERE p.campaign_id = b.campaign_id AND p.battle = b.slug AND p.kind = 'battle'
    )
    JOIN campaign_place h ON h.id = b.site_id
    LEFT JOIN campaign_domain d ON d.id = h.domain_id
    WHERE b.id IN ({battles})
"""
_PLAYERS_DOMAINS = """
    SELECT id FROM campaign_domain WHERE campaign_id = %s AND players AND NOT archived
    UNION SELECT domain_id FROM campaign_playerlink WHERE campaign_id = %s AND domain_id IS NOT NULL
"""


def _rows(sql: str, battles: Sequence[Battle]) -> list[tuple]:
    return run(sql.format(battles=numbers(battle.pk for battle in battles))) if battles else []


def players_domains(campaign: int) -> set[int]:
    """Those that players run. To be given a link is to be one of them."""
    return {pk for (pk,) in run(_PLAYERS_DOMAINS, campaign, campaign)}


def ties_of(battles: Sequence[Battle]) -> dict[int, dict[str, Tie]]:
    """By battle, and then by key. The battles are of one campaign."""
    ties: dict[int, dict[str, Tie]] = defaultdict(dict)
    emptied = []
    for battle, key, archived, unit, character, hidden, *owners in _rows(_TIES, battles):
        army, army_hidden, domain, domain_hidden = owners
        if unit or character:
            tie = Tie("unit" if unit else "character", unit or character, hidden, *owners)
        elif army:
            tie = Tie("army", army, army_hidden, domain=domain, domain_hidden=domain_hidden)
        else:
            tie = Tie("domain", domain, domain_hidden)
        ties[battle][key] = tie
        if archived:
            emptied.append((battle, key))
    if emptied:
        secret = transferred_into_secrecy(battles[0].campaign_id)
        for battle, key in emptied:
            if ties[battle][key].pk in secret:
                ties[battle][key] = ties[battle][key]._replace(hidden=True)
    for battle, pk, name, hidden, domain, domain_hidden, taker, giver in _rows(
        _SITES, [b for b in battles if b.site_id]
    ):
        ties[battle][SITE] = Tie(
            "place",
            pk,
            hidden,
            domain=domain,
            domain_hidden=bool(domain_hidden),
            name=name,
            taker=taker,
            giver=giver,
        )
    return ties


def transferred_into_secrecy(campaign: int) -> set[int]:
    """A unit that is transferred whole gets a new row, but it is the same unit to a referee."""
    went = successors(campaign, but=("split", "merge"))
    arrived = Unit.objects.filter(SECRET, pk__in=went.values())
    secret = set(arrived.values_list("pk", flat=True))
    return {old for old, new in went.items() if new in secret}
