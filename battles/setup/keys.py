"""A battle's own keys for who fights, and their links to the rosters."""

from django.db.models import Model

from battles.models import Battle, Participant
from battles.values.hiding import SIDE_NAMES
from campaign import models
from campaign.hiding import Hidden
from rules.forces import Army, Domain


class Keys:
    """Hands out keys, and remembers which are hidden and which stand for roster rows."""

    def __init__(self, battle: Battle | None = None) -> None:
        self.links: list[Participant] = []
        self.hidden: set[str] = set()  # as things stand, for the set-up's preview
        self.overrides: dict[str, bool] = {}
        # Keys carry the revision, so those of an undone reinforcement are never reused.
        self._revision, self._count = battle.revision + 1 if battle else 0, 0
        self.known: dict[tuple[str, int], str] = {}
        if battle:
            for kind in ("army", "domain"):
                self.known |= {
                    (kind, pk): key
                    for key, pk in roster_ids(battle, kind).items()
                    if key not in SIDE_NAMES
                }

    def key(self, kind: str, pk: int | None = None, hidden: Hidden = False) -> str:
        key = self.known.get((kind, pk or 0))
        if key is None:
            self._count += 1
            key = f"{kind[0]}{self._revision}-{self._count}"
            if pk:
                self.known[kind, pk] = key
                self.links.append(Participant(key=key, **{f"{kind}_id": pk}))
        if hidden:
            self.hidden.add(key)
            if not pk:
                self.overrides[key] = True
        return key

    def army(self, army: models.Army) -> Army:
        home = army.domain
        domain = Domain(
            self.key("domain", home.pk, home.hidden), home.name, home.colour, home.players
        )
        return Army(self.key("army", army.pk, army.secret), army.name, domain)

    def came_from(self, key: str, army: models.Army) -> None:
        """For a character who comes without their army."""
        for link in (each for each in self.links if each.key == key):
            link.home_army, link.home_domain = army, army.domain
        if army.secret:
            self.hidden.add(key)

    def save(self, battle: Battle) -> None:
        for link in self.links:
            link.battle = battle
        Participant.objects.bulk_create(self.links)


def link_to_roster(battle: Battle, key: str, **row: Model) -> None:
    """Something typed has joined a roster, which says from now on whether it is hidden.

    So does the army or domain that it joins, unless that is a secret already: to join a secret
    changes nothing that was seen.
    """
    (part,) = row.values()
    army = part if isinstance(part, models.Army) else getattr(part, "army", None)
    home: dict[str, Model | None] = {
        "home_army": army if army and army is not part and not army.hidden else None,
        "home_domain": army.domain if army and not army.domain.hidden else None,
    }
    Participant.objects.update_or_create(battle=battle, key=key, defaults=row | home)
    if battle.overrides.get(key) and getattr(part, "hidden", False) is True:
        battle.update(overrides={k: v for k, v in battle.overrides.items() if k != key})


def roster_ids(battle: Battle, *kinds: str) -> dict[str, int]:
    """Battle keys to roster ids, for units, armies, domains or characters."""
    links = Participant.objects.filter(battle=battle.pk).values_list("key", *kinds)
    return {key: pk for key, *ids in links for pk in ids if pk}
