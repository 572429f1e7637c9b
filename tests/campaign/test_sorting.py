"""Names are ordered, found and matched as a reader would, on either database."""

import pytest
from django.urls import reverse

from campaign.display.words import folded, natural
from campaign.ledger.history import naming
from campaign.models import Domain
from campaign.roster.unit_types import stem
from tests import factories
from tests.table import text_of

ORDERED = ["2nd Foot", "010th Foot", "11th Foot", "Adda", "Ælfric", "Afon", "eadgar", "Éadric"]
ORDERED += ["Łódź", "Ørm", "Straße 9", "STRASSE 10", "Wulfwaru’s 5%", "Zed", "Ὀδυσσεύς", "Ярл"]


@pytest.fixture
def domains(campaign):
    for name in reversed(ORDERED):
        factories.Domain(campaign=campaign, name=name)
    return Domain.objects.filter(campaign=campaign, name__in=ORDERED)


def test_the_database_and_python_agree(domains):
    rows = domains.order_by("name__natural").values_list("name", "name__folded", "name__natural")
    assert list(rows) == [(name, folded(name), natural(name)) for name in ORDERED]


def test_a_list_is_in_order_and_is_searched_plainly(owner, campaign, domains):
    def shown(wanted):
        text = text_of(owner.get(reverse("domains", args=[campaign.pk]), {"q": wanted}))
        return sorted((name for name in ORDERED if name in text), key=text.rindex)

    assert shown("") == ORDERED
    assert shown("eadric") == ["Éadric"]
    assert shown("ÆLF") == shown("aelf") == ["Ælfric"]
    assert shown("wulfwaru's") == shown("%") == ["Wulfwaru’s 5%"]
    assert shown("яРЛ") == ["Ярл"]
    assert shown("_") == shown("\\") == []


def test_history_is_searched_plainly(campaign):
    unit = factories.unit_of(factories.Army(campaign=campaign), 5, name="Éadric’s own")
    paid = factories.change(unit, "recruit", 1, "From Łódź")
    assert list(campaign.postings.filter(naming("lodz", campaign))) == [paid]
    assert campaign.postings.filter(naming("eadric's", campaign)).count() == 2


def test_plurals_match_their_singulars_and_nothing_else():
    pairs = "Reserve/Reserves Elf/Elves Knife/Knives Horse/Horses Spearman/Spearmen Levy/Levies"
    pairs += " Axe/Axes Zombie/Zombies Hero/Heroes Witch/Witches Man-at-arms/Men-at-Arms Ox/Oxen"
    pairs += " Slave/Slaves Slav/Slavs Dane/Danes Dan/Dans Bass/Basses Base/Bases Húskarl/huskarls"
    stems = [set(map(stem, pair.split("/"))) for pair in pairs.split()]
    assert [each for each in stems if len(each) > 1] == []
    assert len(set().union(*stems)) == len(stems)
