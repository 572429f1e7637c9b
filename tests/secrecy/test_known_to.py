"""Choosing who knows of a thing, wherever that can be done."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from battles.backup.restore import restore
from battles.backup.write import write
from battles.play import player_rolls
from battles.replay.record import Record
from battles.secrecy.questions import own_throws
from campaign import links
from campaign.models import Army, Domain, Place, Unit
from campaign.roster import changes
from tests import factories, sheets, table
from tests.battles.test_aftermath import decided
from tests.campaign.test_taking_back import address, take_back
from tests.campaign.time import war
from tests.discord import TOKEN, StandIn
from tests.secrecy.scenes import SECRET, put, read
from tests.table import form_data, in_grid, submit, text_of


def now(part):
    part.refresh_from_db()
    return part.hidden


def only(*armies):
    return tuple(sorted(army.domain.key for army in armies))


def editing(kind, part):
    return reverse("edit", args=[part.campaign_id, kind, part.pk])


class TestTheControl:
    def test_one_party_has_only_the_tick(self, owner, thar):
        pages = editing("armies", thar), thar.get_absolute_url(), editing("units", thar.units.get())
        text = "".join(text_of(owner.get(page)) for page in pages)
        assert "Hidden from players" in text
        assert "Known to" not in text
        assert "its own players" not in text

    @pytest.mark.parametrize("kind", ["domains", "armies", "units", "characters", "places"])
    def test_it_is_the_same_everywhere(self, owner, campaign, thar, agra, foe, kind):
        part = {
            "domains": foe.domain,
            "armies": foe,
            "units": foe.units.get(),
            "characters": factories.Character(army=foe),
            "places": war.place(campaign, "Fort"),
        }[kind]
        for ticked, hidden in ((only(thar), only(thar)), (None, True), ("everyone", False)):
            assert "Known to Everyone Agra Thar" in text_of(owner.get(editing(kind, part)))
            war.edit(owner, kind, part, hidden=ticked)
            assert now(part) == hidden

    def test_the_new_tick_is_meant_where_everyone_is_ticked_too(self, owner, thar, agra):
        war.edit(owner, "armies", thar, hidden=["everyone", *only(thar)])
        assert now(thar) == only(thar)
        war.edit(owner, "armies", thar, hidden=["everyone", *only(thar)])
        assert now(thar) is False

    def test_another_edit_leaves_it_alone(self, owner, thar, agra):
        levy = thar.units.get()
        put(levy, hidden=only(thar, agra))
        assert "known only to Agra and Thar" in text_of(in_grid(owner, levy, heads="+1"))
        assert now(levy) == only(thar, agra)

    def test_the_grids_ticks(self, owner, thar, agra):
        levy = thar.units.get()
        for cell, value, hidden in (
            ("hidden", "on", True),
            ("own", "on", only(thar)),
            ("hidden", "on", True),
            ("hidden", None, False),
        ):
            in_grid(owner, levy, **{cell: value})
            assert now(levy) == hidden

    def test_a_later_choice_outlasts_taking_back_an_earlier(self, owner, campaign, thar, agra):
        war.edit(owner, "armies", thar, hidden=only(thar))
        first = campaign.postings.latest("pk")
        assert "Thar host: known only to Thar" in text_of(owner.get(address(first)))
        war.edit(owner, "armies", thar, hidden=None)
        take_back(owner, first)
        assert now(thar) is True

    def test_what_leaves_a_secret_stays_as_secret(self, thar, agra):
        ambush = factories.army_of(
            thar.campaign, {"Archers": 9}, domain=thar.domain, hidden=only(thar)
        )
        changes.transfer(bows := ambush.units.get(), thar)
        assert now(bows) == only(thar)


def test_an_ambush_is_hidden_from_its_victim_alone(owner, campaign, thar, agra):
    factories.unit_of(thar, 9, "Archers", name=SECRET, hidden=only(thar))
    battle = table.begin(campaign, thar, agra)
    owner.post(battle.url("switch_sharing"), {"to": "live"})
    assert SECRET in read(thar, "domain")
    assert "9 archers" in read(thar, "battle", battle.slug)
    assert "archers" not in read(agra, "battle", battle.slug) + read(agra, "domain")
    assert "but for Thar" in text_of(owner.get(battle.url("share_battle")))


def test_a_roll_does_not_say_whose_the_ambush_is(owner, campaign, thar, agra):
    war.settle(campaign, sharing="live", player_dice="type")
    put(thar, hidden=only(thar))
    battle, link = table.begin(campaign, thar, agra), thar.domain.links.get()
    question = own_throws(Record(battle), thar.domain).seen.token
    player_rolls.roll(link, battle.slug, question, "typed", ["20"])
    battle.refresh_from_db()
    table.answer(battle)
    assert "typed by Thar" in read(thar, "battle", battle.slug)
    assert "Thar" not in read(agra, "battle", battle.slug) + read(agra, "screen")


def test_the_referee_is_offered_to_tell_a_new_owner(owner, thar, agra):
    put(thar, hidden=only(thar))
    page = submit(owner, editing("armies", thar), {"domain": agra.domain_id}, follow=True)
    assert "The players of Agra do not know of Thar host. Choose who does" in text_of(page)
    assert now(thar) != only(agra)


class TestSheets:
    @pytest.fixture
    def secrets(self, thar, agra, foe):
        put(agra.domain, name="Agra; the lesser")
        put(thar.units.get(), hidden=only(thar))
        put(foe.units.get(), hidden=only(thar, agra))
        put(agra, hidden=only(agra))

    @pytest.mark.parametrize("extension", ["csv", "xlsx"])
    def test_it_survives_a_download(self, owner, referee, campaign, secrets, extension):
        page = sheets.preview(owner, campaign, file=sheets.downloaded(owner, campaign, extension))
        assert "This changes nothing." in text_of(page)
        blank = factories.campaign_of(referee)
        sheets.bring_in(owner, blank, file=sheets.downloaded(owner, campaign, extension))
        thar, agra, foe = Army.objects.filter(campaign=blank).order_by("pk")
        hidden = thar.units.get().hidden, foe.units.get().hidden, agra.hidden
        assert hidden == (only(thar), only(thar, agra), only(agra))

    def test_an_older_file_shows_nobody_more_unasked(self, owner, campaign, thar, secrets):
        content, levy = sheets.downloaded(owner, campaign).read(), thar.units.get()
        put(levy, hidden=True)
        page = sheets.preview(owner, campaign, file=SimpleUploadedFile("a.csv", content))
        assert "would let more players know" in text_of(page)
        sheets.confirm(owner, page, reveal="on")
        assert now(levy) == only(thar)

    def test_an_unknown_domain_is_told_nothing(self, owner, campaign, thar):
        page = sheets.preview(owner, campaign, "Army,Type,Count,Hidden\nNew,Levy,5,Known to Tahr")
        assert "No domain is called Tahr" in text_of(page)
        sheets.confirm(owner, page)
        assert Unit.objects.latest("pk").hidden is True

    def test_it_survives_the_campaign_file(self, referee, campaign, secrets):
        copy = restore(write(campaign), referee)
        links.make(copy, thar := Domain.objects.get(campaign=copy, name="Thar"))
        assert "137 levy" in read(thar, "domain")
        assert Unit.objects.get(army__domain=thar).hidden == (thar.key,)


class TestABattle:
    PAGES = "chronicle", "table", "screen", "feed"

    def who_reads(self, battle, *readers):
        told = [[battle.title in read(each, page) for page in self.PAGES] for each in readers]
        for pages, each in zip(told, readers, strict=True):
            pages += (
                battle.title in read(each, "battle", battle.slug),
                battle.title in read(each, "recap", 1),
            )
        assert all(len(set(pages)) == 1 for pages in told), told
        return [pages[0] for pages in told]

    def test_sharing_tells_those_who_fought(self, owner, campaign, thar, agra, foe):
        battle = decided(thar, foe, title="The Rout")
        assert "1 domain told" in text_of(
            owner.post(battle.url("switch_sharing"), {"to": "live"}, follow=True)
        )
        assert self.who_reads(battle, thar, agra, campaign) == [True, False, False]
        assert "Foe host" not in read(agra, "sightings")
        submit(owner, battle.url("share_battle"), {"known_to": only(thar, agra)})
        assert self.who_reads(battle, thar, agra, campaign) == [True, True, False]
        assert "Foe host" in read(agra, "sightings")
        submit(owner, battle.url("share_battle"), {"known_to": "everyone"})
        assert self.who_reads(battle, thar, agra, campaign) == [True, True, True]
        submit(owner, battle.url("share_battle"), {"known_to": only(thar, agra)})
        for wanted in ("private", "live"):
            owner.post(battle.url("switch_sharing"), {"to": wanted})
        assert self.who_reads(battle, thar, agra, campaign) == [True, True, False]

    def test_the_referee_is_offered_to_tell_one_who_joins(self, owner, campaign, thar, agra, foe):
        war.settle(campaign, sharing="live")
        battle = table.begin(campaign, thar, foe)
        submit(owner, battle.url("ruling", "reinforce"), {"a-armies": agra.pk})
        page = text_of(owner.get(battle.get_absolute_url()))
        assert "The players of Agra have an army here, and have not been told" in page
        assert "Only the links of Thar show this battle" in page

    @pytest.mark.parametrize("usual", ["live", "posted"])
    def test_so_does_the_campaigns_usual_sharing(self, campaign, thar, agra, foe, usual):
        war.settle(campaign, sharing=usual)
        battle = table.post_losses(decided(thar, foe, title="The Rout"))
        assert self.who_reads(battle, thar, agra, campaign) == [True, False, False]

    def test_a_domain_is_not_told_by_an_army_that_it_does_not_know(self, owner, thar, agra, foe):
        put(thar, hidden=True)
        battle = decided(thar, foe)
        page = owner.post(battle.url("switch_sharing"), {"to": "live"}, follow=True)
        assert "Nobody is told yet" in text_of(page)

    def test_discord_gets_it_only_for_those_told(
        self, owner, monkeypatch, campaign, thar, agra, foe
    ):
        war.settle(campaign, sharing="live")
        battle, discord = table.post_losses(decided(thar, foe)), StandIn(monkeypatch)
        for number, domain in enumerate([None, thar.domain, agra.domain]):
            channel = campaign.discord_channels.create(
                domain=domain, webhook_id=number, token=TOKEN
            )
            owner.post(battle.url("battle_to_discord"), {"channel": channel.pk})
        assert [each["place"][0] for each in discord.messages.values()] == ["1"]


def test_an_export_can_be_for_one_domain(owner, campaign, thar, agra, foe):
    war.settle(campaign, sharing="live")
    battle = table.post_losses(decided(thar, foe, title="The Rout"))

    def exports(whose):
        war_at, asked = reverse("export_chronicle", args=[campaign.pk]), {"domain": whose}
        site = ZipFile(BytesIO(owner.get(war_at, asked | {"zip": "site"}).content))
        pages = b"".join(site.read(name) for name in site.namelist() if name.endswith(".html"))
        addresses = war_at, reverse("export_recap", args=[campaign.pk, 1])
        texts = [owner.get(at, asked | {"download": ""}).text for at in addresses]
        return [
            *texts,
            pages.decode(),
            owner.get(reverse("download_feed", args=[campaign.pk]), asked).text,
        ]

    assert ["The Rout" in text for text in exports(thar.domain_id)] == [True] * 4
    assert "The Rout" not in "".join(exports(agra.domain_id) + exports(""))
    report = owner.get(battle.url("export_battle"), {"domain": thar.domain_id, "download": ""})
    assert "137 levy" in report.text
    assert "for-thar" in report["Content-Disposition"]
    assert "137" not in owner.get(battle.url("export_battle"), {"download": ""}).text
    assert owner.get(battle.url("export_battle"), {"domain": foe.domain_id}).status_code == 404


@pytest.mark.parametrize("rivals", [True, False])
def test_a_march_to_an_unknown_place_offers_to_tell_of_it(owner, campaign, host_of, thar, rivals):
    host_of("Agra", linked=rivals)
    lair = war.place(campaign, SECRET, hidden=True)
    page = submit(owner, war.address("march", thar), {"to": SECRET, "days": 3}, follow=True)
    assert f"do not know of {SECRET}. Tell them" in text_of(page)
    assert SECRET not in read(thar, "domain")
    submit(owner, war.address("tell_of_place", lair, thar.domain_id))
    assert f"Marching to {SECRET}" in read(thar, "domain")
    assert now(lair) == (rivals and only(thar))


class TestItIsSaidFirst:
    def test_revoking_a_link_shows_nobody_more(self, campaign, thar, agra, foe):
        decided(thar, foe).update(shared=True)
        war.send(thar, "Ash")
        before = [read(campaign, page, *args) for page, *args in (["screen"], ["recap", 1])]
        links.revoke(agra.domain.links.get())
        assert [read(campaign, page, *args) for page, *args in (["screen"], ["recap", 1])] == before
        assert "137" not in "".join(before)

    def test_taking_a_rival_from_the_players(self, owner, thar, agra):
        at = editing("domains", agra.domain)
        assert "Revoke that" in text_of(submit(owner, at, {"players": None}))
        links.revoke(agra.domain.links.get())
        asked = submit(owner, at, {"players": None})
        assert "will give the exact figures" in text_of(asked)
        assert Domain.objects.get(pk=agra.domain_id).run_by_players
        table.confirm(owner, at, asked)
        assert not Domain.objects.get(pk=agra.domain_id).run_by_players

    def test_an_army_leaving_a_hidden_domain(self, owner, thar, foe):
        put(foe.domain, hidden=True)
        asked = war.edit(owner, "armies", foe, domain=thar.domain_id)
        assert "Everyone will know of Foe host and Levy" in text_of(asked)
        assert Army.objects.get(pk=foe.pk).domain == foe.domain
        table.confirm(owner, editing("armies", foe), asked)
        assert Army.objects.get(pk=foe.pk).domain == thar.domain

    def test_taking_back_a_secret(self, owner, campaign, thar, agra, foe):
        war.edit(owner, "armies", foe, hidden=only(thar))
        war.edit(owner, "armies", foe, hidden=None)
        page = owner.get(address(campaign.postings.latest("pk")))
        assert "The players of Thar will know of Foe host and Levy" in text_of(page)
        assert now(foe) is True

    def test_a_new_place_of_a_hidden_domain(self, owner, campaign, foe):
        put(foe.domain, hidden=True)
        at = reverse("add", args=[campaign.pk, "places"])
        asked = submit(owner, at, {"name": "Lair", "domain": foe.domain_id})
        assert "will know of this place" in text_of(asked)
        owner.post(at, form_data(asked).dict() | {"hidden": "on"})
        assert Place.objects.get().hidden is True
