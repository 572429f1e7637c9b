"""A domain's people in others' hands, and the captives that it holds, as its players may know."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from battles.models import Battle
from battles.play.posted import bands
from battles.play.record import records
from battles.secrecy.hiding import Hiding
from battles.secrecy.rosters import ties_of
from battles.secrecy.sql import numbers, open_member, run
from battles.secrecy.visible_rosters import Captive
from campaign.display.words import natural
from campaign.models import Domain

_CAPTIVES = f"""
    SELECT 'character', c.id, c.name, NULL, home.id, home.name, captor.id, captor.name, (
        SELECT fought.id FROM campaign_fate f JOIN campaign_posting p ON p.id = f.posting_id
        JOIN battles_battle fought ON fought.campaign_id = p.campaign_id AND fought.slug = p.battle
        WHERE f.character_id = c.id ORDER BY f.id DESC LIMIT 1
    )
    FROM campaign_character c
    LEFT JOIN campaign_army a ON a.id = c.army_id
    LEFT JOIN campaign_domain home ON home.id = a.domain_id
    LEFT JOIN campaign_domain captor ON captor.id = c.captor_id AND NOT captor.hidden
    WHERE c.campaign_id = %s AND %s IN (c.captor_id, a.domain_id)
      AND c.status = 'captive' AND NOT c.archived AND {open_member("c")}
    UNION ALL
    SELECT 'band', b.id, b.type, (SELECT SUM(heads) FROM campaign_entry WHERE captives_id = b.id),
           home.id, home.name, captor.id, captor.name, (
        SELECT fought.id FROM campaign_entry e JOIN campaign_posting p ON p.id = e.posting_id
        JOIN battles_battle fought ON fought.campaign_id = p.campaign_id AND fought.slug = p.battle
        WHERE e.captives_id = b.id ORDER BY e.id LIMIT 1
    )
    FROM campaign_captives b
    LEFT JOIN campaign_unit u ON u.id = b.unit_id
    LEFT JOIN campaign_army a ON a.id = u.army_id
    LEFT JOIN campaign_domain home ON home.id = a.domain_id
    LEFT JOIN campaign_domain captor ON captor.id = b.captor_id AND NOT captor.hidden
    WHERE b.campaign_id = %s AND %s IN (b.captor_id, a.domain_id)
      AND (u.id IS NULL OR {open_member("u")})
"""
_BATTLES = "SELECT id, campaign_id, overrides, site_id FROM battles_battle WHERE id IN ({battles})"


class _Row(NamedTuple):
    kind: str
    pk: int
    name: str
    heads: int | None
    home: int | None
    home_name: str | None
    captor: int | None
    captor_name: str | None
    battle: int | None  # the one that they were taken in


def redact_captives(domain: Domain) -> tuple[list[Captive], list[Captive]]:
    """Its own people, and then those that it holds. What their battle hides stays hidden."""
    found = map(_Row._make, run(_CAPTIVES, *(domain.campaign_id, domain.pk) * 2))
    rows = [row for row in found if row.heads != 0]
    secrets = _hidden_in({row.battle for row in rows if row.battle})
    taken, held = list[Captive](), list[Captive]()
    for row in rows:
        if (row.battle, row.kind, row.pk) in secrets:
            continue
        ours = row.home == domain.pk
        other, name = (row.captor, row.captor_name) if ours else (row.home, row.home_name)
        known = name if name and (row.battle, "domain", other) not in secrets else ""
        (taken if ours else held).append(Captive(row.name, row.heads, known))
    return _gathered(taken), _gathered(held)


def _hidden_in(pks: Collection[int]) -> set[tuple[int, str, int]]:
    """The characters, bands and domains that each of these battles keeps from players."""
    battles = list(Battle.objects.raw(_BATTLES.format(battles=numbers(pks)))) if pks else []
    ties = ties_of(battles)
    # Most battles hide nothing, and need no replay.
    hiding = [b.pk for b in battles if Hiding(ties[b.pk], b.overrides).keys()]
    secrets = set()
    for record in records(list(Battle.objects.filter(pk__in=hiding))) if hiding else ():
        battle, sides, own = record.battle, record.state.sides, ties[record.battle.pk]
        hidden = Hiding(own, battle.overrides, sides).keys()
        armies = [army for side in sides for army in side.armies]
        # A domain that fought only with hidden armies was not seen to be there.
        unseen = {a.domain.key for a in armies} - {
            a.domain.key for a in armies if a.key not in hidden
        }
        secrets |= {
            (battle.pk, own[key].kind, own[key].pk) for key in own.keys() & (hidden | unseen)
        }
        if any(loss.captured for key, loss in record.final().losses.items() if key in hidden):
            secrets |= {
                (battle.pk, "band", b.pk) for key, b in bands(battle).items() if key in hidden
            }
    return secrets


def _gathered(captives: list[Captive]) -> list[Captive]:
    """Characters first, and then the rank and file of one type and domain together."""
    heads = Counter[tuple[str, str]]()
    for name, count, domain in captives:
        heads[name, domain] += count or 0
    together = [Captive(name, count, domain) for (name, domain), count in heads.items() if count]
    return sorted(
        [*(each for each in captives if each.heads is None), *together],
        key=lambda each: (each.heads is not None, natural(each.name), each.name, each.domain),
    )
