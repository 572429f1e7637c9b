import json
from contextlib import suppress

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from battles.backup.format import Settings
from battles.backup.restore import restore
from battles.backup.tables import TABLES
from battles.backup.write import write
from battles.models import Battle
from campaign import ledger
from campaign.models import Campaign
from tests import table
from tests.table import rolled_back, text_of

# Accounts and ways in stay on the site that has them.
LEFT_OUT = {"Referee", "Membership", "Invitation", "PlayerLink", "RetiredLink", "Receipt"}
LEFT_OUT |= {"DiscordChannel", "DiscordMessage"}


def chronicle(client, campaign):
    address = reverse("export_chronicle", args=[campaign.pk])
    return [client.get(f"{address}?format=file&download{who}").text for who in ("", "&referee=on")]


def upload(client, content):
    return client.post(reverse("restore"), {"file": SimpleUploadedFile("c.json", content)})


def test_the_file_holds_every_model_and_field():
    held = {each.model: {*each.row.__struct_fields__, each.path} for each in TABLES}
    held[Campaign] = {*Settings.__struct_fields__, "id", "updates"}
    for label in ("campaign", "battles"):
        for model in apps.get_app_config(label).get_models():
            if model.__name__ not in LEFT_OUT:
                assert {f.name for f in model._meta.get_fields() if f.concrete} <= held[model]


def test_download_restore_download_is_the_same(owner, furnished):
    ledger.reverse(furnished.postings.get(kind="revise", reason__contains="ships"))
    first = owner.get(reverse("download_campaign", args=[furnished.pk])).content
    assert upload(owner, first).status_code == 302
    copy = Campaign.objects.exclude(pk=furnished.pk).get()
    assert write(copy) == first == write(furnished)
    assert chronicle(owner, copy) == chronicle(owner, furnished)

    table.resolve(battle := table.titled(copy, "[open]"))
    table.post_losses(battle)
    assert write(furnished) == first


def test_the_file_has_no_passwords_or_tokens(furnished, referee):
    ways_in = [*furnished.links.all(), *furnished.invitations.all()]
    for secret in (referee.password, *(each.token for each in ways_in)):
        assert secret.encode() not in write(furnished)


def changed(change):
    def damage(content):
        change(file := json.loads(content))
        return json.dumps(file).encode()

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[:-100], "It stops short"),
        (lambda content: content.replace(b":", b";", 9), "is garbled"),
        (changed(lambda f: f["units"][1].update(name=7)), "Number 2 of its units has a “name”"),
        (changed(lambda f: f["campaign"].pop("coin")), "Its campaign has no “coin”"),
        (changed(lambda f: f.pop("unit_types")), "It has no “unit types”"),
        (lambda _: b"Type,Count\nLevy,5", "not a campaign file"),
        (lambda _: b'{"a": ' + b"[" * 200_000, "damaged"),
        (changed(lambda f: f.update(version=4, more=1)), "newer version"),
        (changed(lambda f: f["units"][0].update(army=999)), "not in the file"),
        (changed(lambda f: f["units"][0].update(campaign=1)), "damaged"),
        (changed(lambda f: f["entries"][0].update(heads=-5)), "headcount is impossible"),
        (changed(lambda f: f["steps"].pop(0)), "does not add up"),
    ],
)
def test_a_bad_file_is_refused_whole(owner, sample, damage, message):
    assert message in text_of(upload(owner, damage(write(sample))))
    assert Campaign.objects.count() == 1


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


ODD = [None, -1, 0, 1, 2, 99, 10**30, "", "0", "1/0", "\0", "u0-3", [], {}, True, 0.5]


@settings(max_examples=150)
@given(chance=st.randoms(use_true_random=True))
def test_a_damaged_file_is_refused_or_else_opens(owner, referee, sample, chance):
    file = json.loads(write(sample))
    holder, key = chance.choice(list(places(file)))
    if chance.random() < 0.2:
        del holder[key]
    else:
        holder[key] = chance.choice(ODD)
    with rolled_back(), suppress(ValidationError):
        copy = restore(json.dumps(file).encode(), referee)
        pages = [reverse(name, args=[copy.pk]) for name in ("home", "history", "armies")]
        for battle in Battle.objects.filter(campaign=copy):
            pages += [battle.url(name) for name in ("battle", "odds_now", "rematch")]
        assert {owner.get(address).status_code for address in pages} == {200}


def test_deleting_asks_for_the_name_and_offers_the_download(owner, furnished):
    address = reverse("delete_campaign", args=[furnished.pk])
    assert reverse("download_campaign", args=[furnished.pk]) in owner.get(address).text
    assert "nothing was deleted" in text_of(owner.post(address, {"name": "Marches"}))
    owner.post(address, {"name": furnished.name})
    assert not any(each.model.objects.exists() for each in TABLES)
