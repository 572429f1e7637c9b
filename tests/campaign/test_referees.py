from django.test import Client
from django.urls import reverse
from django.utils import timezone

from campaign import referees
from campaign.models import Campaign, Invitation, Referee
from tests.factories import PASSWORD
from tests.table import submit, text_of

ACCOUNT = {"username": "aldith", "password1": PASSWORD, "password2": PASSWORD}


def test_only_the_printed_link_makes_the_first_referee_and_only_once(db, client):
    assert client.post(reverse("welcome", args=["0" * 32]), ACCOUNT).status_code == 404
    address = reverse("welcome", args=[referees.welcome_token()])
    assert submit(client, address, ACCOUNT)["Location"] == Campaign.objects.get().get_absolute_url()
    assert Client().post(address, ACCOUNT | {"username": "second"}).status_code == 404
    assert Referee.objects.count() == 1


def test_the_sample_campaign_can_be_declined(db, client):
    submit(client, reverse("welcome", args=[referees.welcome_token()]), ACCOUNT | {"sample": None})
    assert (Referee.objects.count(), Campaign.objects.count()) == (1, 0)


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
