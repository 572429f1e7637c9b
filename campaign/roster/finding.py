"""Finding an army or a domain by a name that was typed."""

from functools import cached_property

from campaign.display.colours import colour_after
from campaign.models import Army, Campaign, Domain

UNALIGNED = "Unaligned"


class ArmyFinder:
    """Finds armies and domains by name, whatever the letter case, and founds a missing domain."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.founded: list[Domain] = []  # for the caller's posting to bring in

    @cached_property
    def domains(self) -> dict[str, Domain]:
        domains = Domain.objects.filter(campaign=self.campaign, archived=False)
        return {domain.name.casefold(): domain for domain in domains}

    @cached_property
    def armies(self) -> dict[str, set[str]]:
        """By name, the domains that have one so called."""
        armies: dict[str, set[str]] = {}
        live = Army.objects.filter(campaign=self.campaign, archived=False)
        for name, domain in live.values_list("name", "domain__name"):
            armies.setdefault(name.casefold(), {""}).add(domain.casefold())
        return armies

    def find(self, army: str, domain: str) -> bool:
        """Whether that domain, or with no name any domain, has such an army."""
        return domain.casefold() in self.armies.get(army.casefold(), ())

    def domain(self, name: str) -> Domain:
        if name.casefold() not in self.domains:
            self.domains[name.casefold()] = Domain.objects.create(
                campaign=self.campaign, name=name, colour=colour_after(len(self.domains))
            )
            self.founded.append(self.domains[name.casefold()])
        return self.domains[name.casefold()]
