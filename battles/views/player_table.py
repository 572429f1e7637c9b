"""A battle on a player's phone or a TV: following the table, and rolling their own dice."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import escape
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from battles.models import Battle
from battles.play import player_rolls
from battles.replay.record import Record
from battles.reports.build import report
from battles.secrecy.audience import players_of
from battles.secrecy.questions import own_throws
from battles.secrecy.redaction import Extent, redact
from battles.secrecy.scenes import with_map
from battles.views.limiting import Rate
from battles.views.live import Content, compressed, drawn, live_page
from battles.views.previews import battles_for
from battles.visible.hands import hand
from campaign.access import is_preview, link_or_preview
from campaign.models import PlayerLink
from campaign.pages import shared_url
from rules.dice import MAX_DICE
from rules.values import RuleError

AT_THE_TABLE = 1500  # milliseconds between polls
MAX_FACES = 8 * MAX_DICE  # letters in one box
ROLLS = Rate("rolls", most=30, within=10)


def _battle(request: HttpRequest, link: PlayerLink, battle: Battle, mapped: bool) -> Content:
    record = Record(battle)
    audience = players_of(link.domain)
    seen = redact(record, audience)
    # While it is fought, the page is built at every step, and the table knows where it is.
    told = report(with_map(seen, link.campaign, audience) if mapped and seen.finished else seen)
    own = own_throws(record, link.domain)
    question, hands = own.seen if own else None, []
    if question:
        hands = [
            roll and hand(question.labels, side, roll, False, label, keep == "highest")
            for label, side, keep, roll in question.throws
        ]
    html = drawn(request, link, "battle", report=told, question=question, hands=hands)
    card = shared_url(request, reverse("player_picture", args=[link.token, battle.slug, "card"]))
    return Content(told.title, html, AT_THE_TABLE, told.lead, card)


@compressed
@live_page
def show_battle(request: HttpRequest, link: PlayerLink, slug: str) -> Content:
    battle = get_object_or_404(battles_for(link), slug=slug)
    return _battle(request, link, battle, mapped=True)._replace(unshared=not battle.shared)


def _on_the_table(link: PlayerLink) -> Battle | None:
    shared = link.campaign.battles.known_to(link.reader).last_shown_first()
    # Sorting whole battles is slow, so only their ids are sorted.
    return link.campaign.battles.filter(pk__in=shared[:1]).select_related("session").first()


def _nothing_yet(request: HttpRequest, link: PlayerLink) -> Content:
    return Content("At the table", drawn(request, link, "no_battle"), AT_THE_TABLE)


@compressed
@live_page
def follow_table(request: HttpRequest, link: PlayerLink) -> Content:
    battle = _on_the_table(link)
    # The map's picture would weigh more than all the rest, so it is left to the battle's own page.
    return _battle(request, link, battle, mapped=False) if battle else _nothing_yet(request, link)


@compressed
@live_page
def show_screen(request: HttpRequest, link: PlayerLink) -> Content:
    battle = _on_the_table(link)
    if battle is None:
        return _nothing_yet(request, link)
    seen = redact(Record(battle), players_of(link.domain), Extent(up_to_date=True))
    # A report with no title is headed by its result, which here has a line of its own.
    title = seen.title or seen.labels.matchup
    html = drawn(request, link, "screen", title=title, report=report(seen))
    return Content(title, html, AT_THE_TABLE)


@login_not_required
@csrf_exempt  # the link itself is the secret, and no cookie stands for it
@require_POST
def roll(request: HttpRequest, token: str, slug: str) -> HttpResponse:
    link, sent, status, refusal = link_or_preview(request, token), request.POST, 200, ""
    back = reverse("player_battle", args=[token, slug])
    if is_preview(token):
        status, refusal = 409, "This is only a preview. Roll for them on the battle’s own page."
    elif ROLLS.exceeded_by(token):
        status, refusal = 429, "That is too many tries at once. Wait a few seconds."
    else:
        try:
            typed = [faces[:MAX_FACES] for faces in sent.getlist("faces")]
            player_rolls.roll(link, slug, sent.get("question", ""), sent.get("throw", "all"), typed)
        except RuleError as error:
            status, refusal = 409, str(error)
    if "HX-Request" in request.headers:
        # The poll that this wakes shows the dice.
        return HttpResponse(escape(refusal), status=status, headers={"HX-Trigger": "wake"})
    if not refusal:
        return redirect(back)
    context = {"request": request, "refusal": refusal, "back": back}
    return HttpResponse(render_to_string("players/not_rolled.html", context), status=status)
