"""Finding an army or a domain by a name that was typed."""

from campaign.display.colours import colour_after
from campaign.models import Army, Campaign, Domain

UNALIGNED = "Unaligned"


class ArmyFinder:
    """Finds armies and domains by name, whatever the letter case, and founds a missing domain."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        domains = Domain.objects.filter(campaign=campaign, archived=False)
        self.domains = {domain.name.casefold(): domain for domain in domains}
        self.armies: dict[str, list[Army]] = {}
        for army in Army.objects.filter(campaign=campaign, archived=False).select_related("domain"):
            self.armies.setdefault(army.name.casefold(), []).append(army)

    def find(self, army: str, domain: str) -> list[Army]:
        named = self.armies.get(army.casefold(), [])
        return [each for each in named if domain.casefold() in ("", each.domain.name.casefold())]

    def domain(self, name: str) -> Domain:
        if name.casefold() not in self.domains:
            self.domains[name.casefold()] = Domain.objects.create(
                campaign=self.campaign, name=name, colour=colour_after(len(self.domains))
            )
        return self.domains[name.casefold()]
