import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from campaign import referees
from campaign.models import Army, Campaign, Invitation, Referee
from campaign.views import accounts
from tests import factories
from tests.factories import PASSWORD
from tests.table import form_data, submit, text_of

ACCOUNT = {"username": "aldith", "password1": PASSWORD, "password2": PASSWORD}


def test_only_the_printed_link_makes_the_first_referee_and_only_once(db, client):
    assert client.post(reverse("welcome", args=["0" * 32]), ACCOUNT).status_code == 404
    address = reverse("welcome", args=[referees.welcome_token()])
    assert submit(client, address, ACCOUNT)["Location"] == Campaign.objects.get().get_absolute_url()
    assert Client().post(address, ACCOUNT | {"username": "second"}).status_code == 404
    assert Referee.objects.count() == 1


def test_a_newcomer_is_told_the_way_in_plain_words(db, client):
    assert "small window" in text_of(client.get(reverse("login")))
    address = reverse("welcome", args=[referees.welcome_token()])
    assert "Use one word" in text_of(submit(client, address, ACCOUNT | {"username": "Two words"}))


def welcome(client, start):
    address = reverse("welcome", args=[referees.welcome_token()])
    return submit(client, address, ACCOUNT | {"start": start})["Location"]


def test_the_first_visit_can_go_straight_to_a_battle(db, client):
    assert welcome(client, "battle") == reverse("set_up", args=[Campaign.objects.get().pk])
    assert not Army.objects.exists()


def test_the_first_visit_can_name_a_campaign_and_go_on_to_its_sheet(db, client):
    naming = welcome(client, "sheet")
    assert not Campaign.objects.exists()
    named = submit(client, naming, {"name": "Wend"})
    assert named["Location"] == reverse("import", args=[Campaign.objects.get(name="Wend").pk])


def test_the_sample_can_be_added_later_and_a_double_click_adds_one(owner):
    data = form_data(owner.get(reverse("campaigns"))).dict() | {"sample": ""}
    went = {owner.post(reverse("campaigns"), data)["Location"] for _ in range(2)}
    assert went == {Campaign.objects.get().get_absolute_url()}
    assert Army.objects.exists()


@pytest.fixture(params=["welcome", "join"])
def link(request, db):
    if request.param == "welcome":
        return reverse("welcome", args=[referees.welcome_token()])
    return reverse("join", args=[referees.invite(request.getfixturevalue("campaign")).token])


@pytest.fixture
def typed(link):
    return ACCOUNT | ({"start": "battle"} if "welcome" in link else {})


def test_a_double_click_logs_in_though_the_first_answer_was_dropped(link, typed, client):
    first = Client().post(link, typed)
    assert client.post(link, typed)["Location"] == first["Location"]
    assert client.get(first["Location"]).status_code == 200
    assert Campaign.objects.count() == 1


def test_a_double_click_logs_in_though_its_halves_overlap(link, typed, client, monkeypatch):
    saved = accounts.saved

    def overtaken(*arguments):
        monkeypatch.setattr(accounts, "saved", saved)
        Client().post(link, typed)
        return saved(*arguments)

    monkeypatch.setattr(accounts, "saved", overtaken)
    assert client.get(client.post(link, typed)["Location"]).status_code == 200
    assert Campaign.objects.count() == 1


def test_a_double_click_goes_on_though_the_first_answer_changed_the_token(link, typed):
    browser = Client(enforce_csrf_checks=True)
    data = form_data(browser.get(link)).dict() | typed
    assert browser.post(link, data)["Location"] == browser.post(link, data)["Location"]
    assert browser.post(reverse("campaigns"), {"name": "Forged"}).status_code == 403


def test_a_spent_link_needs_the_right_password_and_limits_guesses(link, typed, client):
    Client().post(link, typed)
    guess = typed | {"password1": "a-wrong-guess", "password2": "a-wrong-guess"}
    assert client.post(link, guess).status_code == 404
    for _ in range(5):
        client.post(link, guess)
    assert "Too many tries" in text_of(client.post(link, typed))
    assert client.get(reverse("campaigns")).status_code == 302


def test_an_owner_does_not_use_up_their_own_invitation(owner, campaign):
    address = reverse("join", args=[referees.invite(campaign).token])
    assert "You referee this campaign already" in text_of(owner.get(address))
    owner.post(address)
    assert submit(Client(), address, ACCOUNT)["Location"] == campaign.get_absolute_url()


def test_joining_twice_with_an_account_shows_the_campaign(client, campaign):
    client.force_login(factories.Referee(), factories.BACKEND)
    address = reverse("join", args=[referees.invite(campaign).token])
    assert client.post(address)["Location"] == campaign.get_absolute_url()
    assert campaign.name in text_of(client.post(address, follow=True))


def test_an_invitation_works_once_and_the_owner_can_remove_its_user(owner, campaign):
    owner.post(reverse("invite", args=[campaign.pk]))
    address, guest = reverse("join", args=[Invitation.objects.get().token]), Client()
    assert address in owner.get(reverse("settings", args=[campaign.pk])).text
    submit(guest, address, ACCOUNT)
    assert guest.get(campaign.get_absolute_url()).status_code == 200
    assert Client().get(address).status_code == 404

    for member in campaign.memberships.all():
        owner.post(reverse("remove_referee", args=[campaign.pk, member.pk]))
    assert guest.get(campaign.get_absolute_url()).status_code == 404
    assert owner.get(campaign.get_absolute_url()).status_code == 200


def test_an_invitation_expires(client, campaign):
    invitation = campaign.invitations.create(expires=timezone.now())
    assert client.post(reverse("join", args=[invitation.token]), ACCOUNT).status_code == 404


def test_guessing_locks_out_that_name_at_that_address_alone(referee):
    def log_in(password, address="10.0.0.1"):
        typed = {"username": referee.username, "password": password}
        return Client(REMOTE_ADDR=address).post(reverse("login"), typed)

    for _ in range(6):
        log_in("guess")
    assert "Too many tries" in text_of(log_in(PASSWORD))
    assert log_in(PASSWORD, "10.0.0.2").status_code == 302
