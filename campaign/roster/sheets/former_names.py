"""A download with no stamp may still name armies and domains as they used to be called."""

from collections.abc import Sequence
from dataclasses import replace

from django.db.models import Q

from campaign.groups import grouped
from campaign.models import Amendment
from campaign.roster.sheets.plans import NEW, Findings, RowPlan, tag
from campaign.roster.sheets.present import Rosters, plain


def rename(rosters: Rosters, rows: Sequence[RowPlan], findings: Findings) -> None:
    """Where no army or domain has a row's name, its unit's id says which one did."""
    homes = [(row.line, rosters.army[row.source.army]) for row in rows if row.source]
    strays = [(a, b) for a, b in homes if (a.army, a.domain) != (b.name, b.domain.name)]
    if not strays:
        return
    renamings = Amendment.objects.filter(
        Q(army__isnull=False) | Q(domain__isnull=False),
        posting__campaign=rosters.campaign,
        field="name",
    ).values_list("army", "domain", "was")
    former: set[tuple] = {(army, domain, plain(was)) for army, domain, was in renamings}
    named = rosters.armies_named(line.army for line, _ in strays)
    domains = {
        line.domain: army.domain.name
        for line, army in strays
        if (None, army.domain_id, plain(line.domain)) in former
        and not rosters.domains.find(line.domain)
    }
    armies = {}
    unknown = [(line, army) for line, army in strays if line.army and not named.find(line.army)]
    for (name, domain), its in grouped(unknown, lambda e: (e[0].army, e[0].domain)).items():
        sources = list(dict.fromkeys(army for _, army in its))
        if once := [army for army in sources if (army.pk, None, plain(name)) in former]:
            armies[name, domain] = once[0].name
        # Earlier releases renamed without a posting. The referee may also mean to move them all.
        elif not sources[1:] and len(its) >= len(rosters.by_army[sources[0].pk]):
            options = {"same": f"{sources[0]}, which has these units", NEW: "A new army"}
            answer = findings.ask(tag("former", name, domain), f"Which army is {name}?", options)
            armies[name, domain] = name if answer == NEW else sources[0].name
    for row in rows if armies or domains else ():
        line = row.line
        army = armies.get((line.army, line.domain), line.army)
        row.line = replace(line, army=army, domain=domains.get(line.domain, line.domain))
