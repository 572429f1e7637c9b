from datetime import date, datetime
from functools import cache, lru_cache
from typing import Any

from django.contrib.messages import get_messages
from django.template.backends.utils import csrf_input
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from jinja2 import Environment, StrictUndefined

from campaign.access import preview_token
from campaign.display import prose, words
from campaign.display.colours import COLOURS
from campaign.display.tabs import tabs
from campaign.forms.fields import cell
from campaign.models.campaigns import new_token
from campaign.pages import with_query
from campaign.places.positions import whereabouts
from campaign.project import phones
from campaign.rule_sets import uses, uses_built_in


@lru_cache(maxsize=4096)
def url(name: str, *args: object) -> str:
    return reverse(name, args=args)


def day(when: date) -> str:
    """A moment falls on the day that it was where the reader is."""
    return words.day(timezone.localdate(when) if isinstance(when, datetime) else when)


def moment(when: datetime) -> str:
    local = timezone.localtime(when)
    return f"{local:%A} {day(when)}, {local:%H:%M}"


def environment(**options: Any) -> Environment:
    options |= {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    env = Environment(**options)
    env.globals.update(
        url=url,
        cell=cell,
        tabs_for=tabs,
        csrf_for=csrf_input,
        static=cache(static),
        get_messages=get_messages,
        with_query=with_query,
        whereabouts=whereabouts,
        uses=uses,
        uses_built_in=uses_built_in,
        phones_have_a_switch=lambda: bool(phones.switch),
        new_token=new_token,
        preview_token=preview_token,
        COLOURS=COLOURS,
    )
    env.filters.update(
        number=words.number,
        signed=words.signed,
        counted=words.counted,
        troops=words.troops,
        listed=words.listed,
        within=words.within,
        day=day,
        moment=moment,
        chance=words.chance,
        shortened=words.shortened,
        prose=prose.to_html,
    )
    return env
