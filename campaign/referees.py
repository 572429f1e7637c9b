"""How referees come to have accounts and campaigns. There is no open sign-up."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.http import Http404
from django.utils import timezone
from django.utils.crypto import salted_hmac

from campaign import ledger
from campaign.models import Campaign, Invitation, Membership, Referee, UnitType
from campaign.roster.unit_types import usual_types
from campaign.rule_sets import uses_built_in

INVITATION_LIFE = timedelta(days=7)

# The sample campaign has battles, so the layer above answers this.
sample_wanted = Signal()


def welcome_token() -> str | None:
    """The first referee's way in. Every process derives the same one, until an account exists."""
    if Referee.objects.exists():
        return None
    return salted_hmac("welcome", "first referee", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def found_campaign(owner: Referee, campaign: Campaign) -> Campaign:
    campaign.save()
    Membership.objects.create(campaign=campaign, referee=owner, owner=True)
    stock_types(campaign)
    return campaign


def stock_types(campaign: Campaign) -> bool:
    """Give it the built-in games' unit types, if it plays one and has no types yet."""
    wanted = uses_built_in(campaign) and not UnitType.objects.filter(campaign=campaign).exists()
    if wanted:
        UnitType.objects.bulk_create(usual_types(campaign))
    return wanted


def delete_campaign(campaign: Campaign) -> None:
    # Django lists the rows first, and would miss any that were added before it deleted them.
    with ledger.locked(campaign):
        campaign.delete()


def invite(campaign: Campaign) -> Invitation:
    return campaign.invitations.create(expires=timezone.now() + INVITATION_LIFE)


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now())


def is_member(invitation: Invitation, referee: Referee) -> bool:
    return Membership.objects.filter(campaign=invitation.campaign_id, referee=referee).exists()


@transaction.atomic
def accept(invitation: Invitation, referee: Referee) -> None:
    if is_member(invitation, referee):  # it is for someone else, who can still use it
        return
    # Whoever deletes it has used it, however many try at once.
    if not open_invitations().filter(pk=invitation.pk).delete()[0]:
        raise Http404
    Membership.objects.get_or_create(campaign=invitation.campaign, referee=referee)
