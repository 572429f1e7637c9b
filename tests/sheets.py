"""Importing and downloading rosters, through their pages."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaign.models import Army, Character, Column, Domain, Place, UnitType
from campaign.reading import read_file
from campaign.roster.revising import unit_rows
from campaign.rule_sets import uses
from tests.table import form_data, text_of


def preview(client, campaign, text="", **typed):
    return client.post(reverse("import", args=[campaign.pk]), {"text": text, **typed})


def send(client, page, **typed):
    return client.post(page.request["PATH_INFO"], dict(form_data(page).lists()) | typed)


def confirm(client, page, **typed):
    response = send(client, page, confirm="", **typed)
    assert response.status_code == 302, text_of(response).partition("Preview")[2]


def bring_in(client, campaign, text="", **typed):
    confirm(client, preview(client, campaign, text, **typed))


def boxes(page, prefix):
    return [name for name in form_data(page) if name.startswith(prefix)]


def downloaded(client, campaign, extension="csv"):
    content = client.get(reverse(f"roster_{extension}", args=[campaign.pk])).content
    return SimpleUploadedFile(f"roster.{extension}", content)


def unstamped(text):
    """A download as earlier releases wrote it."""
    return re.sub(r",(Download stamp|[a-z]{10}-[a-z]{10})\b", "", text)


def armies_of(campaign):
    """Every army with all that a download should carry, read without the download's help."""
    types = UnitType.objects.filter(campaign=campaign).in_bulk()
    names = dict(Column.objects.filter(campaign=campaign).values_list("key", "name"))

    def named(cells):
        return {names.get(key, key): cell for key, cell in cells.items()}

    def used(row, *fields):
        return [getattr(row, field) for field in fields if uses(campaign, field)]

    return [
        (
            *(named(army.own), named(army.domain.own), used(army, "morale")),
            *(army.name, army.hidden, army.note, army.domain.name, army.domain.hidden),
            [each and (each.name, each.hidden) for each in (army.commander, army.place)],
            [
                (
                    *(u.key, u.heads, u.wounded, named(u.fields), named(types[u.type].own)),
                    *used(types[u.type], "name", "value", "worth", "wage"),
                )
                for u in unit_rows(army=army, archived=False)
            ],
        )
        for army in Army.objects.filter(campaign=campaign, archived=False).order_by("pk")
    ]


def columns_of(campaign):
    columns = Column.objects.filter(campaign=campaign, archived=False).order_by("pk")
    return list(columns.values_list("name", "part", "numeric", "total"))


def everything(campaign):
    live = {"campaign": campaign, "archived": False}
    lists = (Domain, UnitType, Place, Character, Column)
    return armies_of(campaign), [
        list(m.objects.filter(**live).order_by("pk").values()) for m in lists
    ]


def file_text(filename, data):
    return read_file(filename, data).text
