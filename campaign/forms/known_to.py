"""The one control for who knows of something. Without rivals, a plain tick stands in for it."""

from collections.abc import Mapping
from typing import Any

from django import forms

from campaign.hiding import Hidden, all_but, told
from campaign.readers import names_by_key, run_by_players

EVERYONE = "everyone"


class KnownToField(forms.MultipleChoiceField):
    """Its value says whom the thing is hidden from."""

    def __init__(self, was: Hidden, domains: Mapping[str, str]) -> None:
        self.was = was
        super().__init__(
            label="Known to",
            choices={EVERYONE: "Everyone", **domains},
            required=False,
            widget=forms.CheckboxSelectMultiple({"data-alone": EVERYONE}),
            help_text="With none ticked, it is known to nobody.",
        )

    def prepare_value(self, value: Any) -> list[str]:
        if isinstance(value, list):
            return value
        return list(told(value)) if value else [EVERYONE]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> Hidden:
        """Where Everyone and a domain are both ticked, the new tick is the one that was meant."""
        ticked = set(super().clean(value))
        if EVERYONE in ticked and (self.was or len(ticked) == 1):
            return False
        return all_but(ticked - {EVERYONE})


def known_to(campaign: int, was: Hidden, own: int | None = None) -> KnownToField | None:
    """Nothing, where the plain tick can say it all. `own` is the domain that it belongs to."""
    players = run_by_players(campaign).values_list("pk", "key", "name")
    domains = {key: f"{name} (its own players)" if pk == own else name for pk, key, name in players}
    if len(domains) < 2 and not told(was):
        return None
    if former := [key for key in told(was) if key not in domains]:
        names = names_by_key(campaign)
        domains |= {key: names.get(key, key) for key in former}
    return KnownToField(was, domains)
