import pytest
from django.urls import reverse

from battles.views.finding import find
from tests import factories, table
from tests.table import parsed, text_of


@pytest.mark.parametrize(
    ("typed", "heading"),
    [
        ("wulfwaru's company", "Wulfwaru’s company"),
        ("NIGHTJAR RÍDERS", "The northern raiders"),
        ("osric", "Characters"),
        ("wend ford", "Places"),
        ("salt pans", "The Raid on the Salt Pans"),
    ],
)
def test_one_match_is_gone_to(owner, sample, typed, heading):
    page = owner.get(reverse("find", args=[sample.pk]), {"find": typed}, follow=True)
    assert "".join(parsed(page).find(".//h1").itertext()).strip() == heading


def test_several_are_listed_with_the_likeliest_first(owner, sample):
    assert [each.name for each in find(sample, "ulfkell")][:2] == ["Ulfkell", "Ulfkell’s garrison"]
    page = owner.get(reverse("find", args=[sample.pk]), {"find": "archers"})
    assert "Archers unit in Wulfwaru’s company" in text_of(page)


def test_other_campaigns_and_the_archive_are_left_out(referee, campaign):
    other = factories.campaign_of(referee)
    table.begin(other, factories.army_of(other, {"Levy": 5}, name="Éadric"), "5 levy")
    factories.Army(campaign=campaign, name="Éadric", archived=True)
    assert (find(campaign, "eadric"), len(find(other, "eadric"))) == ([], 2)


def test_six_tabs_lead_to_every_list(owner, campaign):
    def links(address, label):
        navs = parsed(owner.get(address)).iterfind(f".//nav[@aria-label='{label}']")
        return [link.get("href") for nav in navs for link in nav.iter("a")]

    tabs = links(campaign.get_absolute_url(), "Campaign")
    reached = {*tabs, *(page for tab in tabs for page in links(tab, "In this tab"))}
    lists = "armies battles calendar captives characters domains history places sessions types"
    assert len(tabs) == 6
    assert {reverse(name, args=[campaign.pk]) for name in lists.split()} <= reached
