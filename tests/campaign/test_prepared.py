import pytest
from django.db.models import Sum
from hypothesis import given
from hypothesis import strategies as st

from campaign.models import Army, Unit
from campaign.models.prepared import Text, prepared
from tests import factories


def counted(armies, hidden, campaign):
    units = Unit.objects.filter(campaign=campaign, hidden=hidden).exclude(army__in=armies)
    return units.values_list("pk", "type__value").annotate(Sum("entries__heads")).order_by("pk")


def test_it_gives_what_the_orm_gives(referee, sample):
    other = factories.campaign_of(referee)
    factories.army_of(other, {"Levy": 5})
    armies = st.lists(st.sampled_from(list(Army.objects.values_list("pk", flat=True))))

    @given(armies, st.booleans(), st.sampled_from([sample, other, sample.pk]))
    def check(pks, hidden, campaign):
        expected = list(counted(pks, hidden, campaign))
        assert prepared(counted, pks, hidden, campaign=campaign) == expected

    check()


def test_the_sql_is_written_once_and_gives_whole_models(sample, django_assert_num_queries):
    def build(pks):
        build_calls.append(pks)
        return Army.objects.filter(pk__in=pks).select_related("domain")

    build_calls.clear()
    for army in Army.objects.select_related("domain"):
        with django_assert_num_queries(1):
            assert [each.domain.name for each in prepared(build, [army])] == [army.domain.name]
    assert (len(build_calls), prepared(build, [])) == (1, [])


build_calls = []


def test_what_would_be_remembered_wrongly_is_refused(sample):
    with pytest.raises(AssertionError, match="closes over"):
        prepared(lambda: Army.objects.filter(campaign=sample))
    with pytest.raises(AssertionError, match="stand-in"):
        prepared(lambda campaign: campaign.postings.all(), sample)


def test_text_varies_and_an_impossible_id_finds_nothing(sample):
    def build(name, pk):
        return Army.objects.filter(name=name, pk=pk).values_list("name", flat=True)

    for army in Army.objects.all():
        assert prepared(build, Text(army.name), army.pk) == [army.name]
    assert prepared(build, Text("'%s"), army.pk) == prepared(build, Text(army.name), 10**30) == []
