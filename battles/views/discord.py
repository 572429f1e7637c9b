"""Setting a campaign's Discord channels, and posting to them."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables

from battles.discord import channels, posting, relaying, unsent
from battles.discord.client import NotPosted
from battles.discord.subjects import Subject, battle_subject, recap_subject
from battles.forms.discord import ChannelForm, PostForm
from battles.models import Battle, DiscordChannel
from battles.views.access import battle_view
from campaign.access import Request, campaign_for, part_for
from campaign.display.words import listed, within
from campaign.models import GameSession
from campaign.pages import panel, posted, stay
from campaign.saving import locking, saved_before


@sensitive_post_parameters()
@sensitive_variables()
def set_channel(request: Request, campaign_id: int) -> HttpResponse:
    campaign = campaign_for(request, campaign_id)
    form = ChannelForm(posted(request), campaign)

    def save() -> None:
        chosen = form.cleaned_data
        channel = channels.set_channel(campaign, chosen["domain"], chosen["address"])
        messages.success(
            request, f"{channel} is set. Post to it from a battle’s report or a session’s recap."
        )

    back = reverse("share", args=[campaign_id])
    return panel(request, form, save, title="A Discord channel", back=back, campaign=campaign)


@locking
def remove_channel(request: Request, campaign_id: int, pk: int) -> HttpResponse:
    if address := saved_before(request):
        return stay(request, address)
    channel = part_for(request, DiscordChannel, campaign_id, "domain", pk=pk)

    def save() -> None:
        channels.remove_channel(channel)
        messages.success(request, f"{channel} is removed.")

    return panel(
        request,
        forms.Form(posted(request)),
        save,
        title=str(channel),
        back=reverse("share", args=[campaign_id]),
        submit="Remove it",
        template="battles/discord_remove.html",
        campaign=channel.campaign,
    )


@battle_view
def post_battle(request: Request, battle: Battle) -> HttpResponse:
    return _post(request, battle_subject(battle))


def post_recap(request: Request, campaign_id: int, number: int) -> HttpResponse:
    return _post(request, recap_subject(part_for(request, GameSession, campaign_id, number=number)))


@sensitive_variables()
def post_news(request: Request, campaign_id: int) -> HttpResponse:
    """Each channel gets just what the page showed for it, or nothing."""
    campaign, failures = campaign_for(request, campaign_id), {}
    parcels = unsent.parcels(campaign)
    if request.method == "POST":
        shown, sent = request.POST.getlist("shown"), []
        for parcel in (each for each in parcels if each.items):
            try:
                if parcel.token not in shown:
                    raise NotPosted("This has changed since you looked, so it was not sent.")
                relaying.relay(parcel)
                sent.append(within(str(parcel.channel.domain)))
            except NotPosted as error:
                failures[parcel.channel.pk] = str(error)
        if sent:
            messages.success(request, f"Posted to Discord for {listed(sent)}.")
        if not failures:
            more = any(each.has_more for each in parcels) or not sent
            return redirect(request.path if more else campaign)
        parcels = unsent.parcels(campaign)
    context = {"campaign": campaign, "parcels": parcels, "failures": failures}
    return render(request, "battles/discord_news.html", context)


@sensitive_variables()
def _post(request: Request, subject: Subject) -> HttpResponse:
    """Not through `panel`, which saves in a transaction."""
    form, failure = PostForm(posted(request), subject.campaign), ""
    if form.is_valid():
        channel = form.cleaned_data["channel"]
        try:
            updated = posting.post(subject, channel, form.cleaned_data["despite"])
        except NotPosted as error:
            failure = str(error)
        else:
            done = "has the updated message" if updated else "has the new message"
            messages.success(request, f"{channel} {done}.")
            return stay(request, subject.page)
    elif form.is_bound:
        failure = "The channels have changed, so nothing was sent. This is how they stand now."
    context = {
        "campaign": subject.campaign,
        "subject": subject,
        "destinations": posting.destinations(subject),
        "failure": failure,
    }
    return render(request, "battles/discord_post.html", context)
