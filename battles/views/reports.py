"""The referee's report, its words, and what players may see of it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from battles.discord.posting import button_for
from battles.discord.subjects import battle_subject
from battles.forms.reports import SharingForm, StepNoteForm, WordsForm
from battles.models import Battle
from battles.play import steps
from battles.play.survivors import unsaved_sides
from battles.replay.record import Record
from battles.reports.build import report
from battles.secrecy.audience import REFEREE, players_of
from battles.secrecy.redaction import redact
from battles.secrecy.scenes import with_map
from battles.secrecy.sharing import Sharing, share
from battles.views.access import battle_view
from campaign.access import Request
from campaign.models import PlayerLink
from campaign.models.campaigns import SHARING
from campaign.pages import outside_address, panel, posted, shared_url
from campaign.saving import locking, submitted


@battle_view
def show_report(request: Request, battle: Battle) -> HttpResponse:
    record = Record(battle)
    context = {
        "campaign": battle.campaign,
        "battle": battle,
        "report": report(with_map(redact(record, REFEREE), battle.campaign, REFEREE)),
        "survivors": unsaved_sides(record),
        "discord": button_for(battle_subject(battle)),
    }
    return render(request, "battles/report.html", context)


@locking
@battle_view
def edit_words(request: Request, battle: Battle) -> HttpResponse:
    form, back = WordsForm(posted(request), battle), battle.url("report")
    return panel(
        request,
        form,
        lambda: steps.edit_words(battle, form.changed_data),
        title="Title and words",
        back=back,
        campaign=battle.campaign,
    )


@locking
@battle_view
def edit_note(request: Request, battle: Battle, pk: int) -> HttpResponse:
    form = StepNoteForm(posted(request), instance=get_object_or_404(battle.steps, pk=pk))
    back = battle.get_absolute_url()
    return panel(
        request,
        form,
        lambda: steps.edit_note(form.instance, form.fields),
        title="Note",
        back=back,
        campaign=battle.campaign,
    )


@locking
@battle_view
def share_battle(request: Request, battle: Battle) -> HttpResponse:
    form = SharingForm(posted(request), Record(battle))

    def save() -> str:
        share(battle, chosen := form.sharing())
        if any(chosen.news.values()):
            messages.success(request, "Saved. The news is on its way.")
        else:
            said = "Shared." if battle.shared else "Saved. Players cannot see it."
            messages.success(request, said)
        return request.path

    if address := submitted(request, form, save):
        return redirect(address)
    links = battle.campaign.links.select_related("domain").order_by("pk")
    context = {
        "campaign": battle.campaign,
        "battle": battle,
        "form": form,
        "links": [(link, _address(request, link, battle)) for link in links],
        "reachable": bool(outside_address(request)),
    }
    return render(request, "battles/share.html", context)


def _address(request: Request, link: PlayerLink, battle: Battle) -> str:
    if not battle.is_known_to(link.reader):
        return ""
    return shared_url(request, reverse("player_battle", args=[link.token, battle.slug]))


@require_POST
@battle_view
def switch_sharing(request: Request, battle: Battle) -> HttpResponse:
    wanted, rolling = request.POST.get("to"), bool(battle.dice_of_players)
    if wanted in SHARING and not battle.rehearsal:
        share(battle, Sharing(shared=wanted == "live", when_posted=wanted == "posted"))
    if request.htmx:
        # Players' dice start and stop with the sharing, and the table has to know.
        if bool(battle.dice_of_players) != rolling:
            return HttpResponseClientRefresh()
        return render(request, "battles/switch.html", {"battle": battle})
    return redirect(battle)


@battle_view
def view_as(request: Request, battle: Battle, link: int = 0) -> HttpResponse:
    """The players' page itself, even before the battle is shared."""
    links = battle.campaign.links.select_related("domain")
    domain = get_object_or_404(links, pk=link).domain if link else None
    audience = players_of(domain)
    context = {
        "report": report(with_map(redact(Record(battle), audience), battle.campaign, audience)),
        "campaign_name": battle.campaign.name,
        "viewer": f"the link of {domain}" if domain else "the campaign link",
        "back": battle.url("share_battle"),
        "pictures_at": f"{battle.campaign.get_absolute_url()}pictures/",
    }
    return render(request, "players/preview.html", context)
