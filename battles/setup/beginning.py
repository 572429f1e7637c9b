"""Starting a battle."""

from django.utils import timezone

from battles.models import Battle, Step
from battles.replay.record import Record
from battles.secrecy.sharing import all_but_its_own
from battles.setup.freezing import freeze
from battles.setup.keys import Keys
from battles.setup.learning import remember
from battles.setup.plan import BattlePlan
from battles.setup.rematch import hide_again, hide_again_on_the_field, short_names_again
from battles.values import storage
from battles.values.knowledge import matchup_of
from campaign import ledger
from campaign.display.words import MAX_NAME, shortened, within
from campaign.models import Campaign, Place
from campaign.places.finding import saved_place
from rules import battle as rules
from rules.state import Setup


def begin(campaign: Campaign, plan: BattlePlan) -> Battle:
    keys, site_name = Keys(), plan.site.name if plan.site else ""
    setup = freeze(plan, keys)
    with ledger.locked(campaign):
        battles = Battle.objects.filter(campaign=campaign)
        site = plan.site
        if site and not site.pk:
            site = None if plan.rehearsal else saved_place(site)
        battle = Battle(
            campaign=campaign,
            title=plan.title,
            place=site_name,
            site_name=site_name,
            site=site,
            rehearsal=plan.rehearsal,
        )
        if not plan.site:
            _put_on_the_road(battle, plan)
        if earlier := battles.filter(slug=plan.rematch_of).first():
            hide_again(earlier, setup, keys)
            battle.names = short_names_again(earlier, setup)
        if not plan.rehearsal:
            remember(campaign, plan.learnt)
        if plan.settings:
            Campaign.objects.filter(pk=campaign.pk).update(**plan.settings)
        store(battle, setup, keys)
        if earlier:
            hide_again_on_the_field(earlier, battle)
        return battle


def _put_on_the_road(battle: Battle, plan: BattlePlan) -> None:
    """Where the first of its armies that is between two places is."""
    today = battle.campaign.today
    points = (army.position.point(today) for side in plan.sides for army in side.force.armies)
    if point := next((each for each in points if each[1:]), None):
        (first, near), (second, far) = sorted(sorted(point, key=lambda each: each[1])[-2:])
        names = Place.objects.in_bulk([first, second])
        battle.road_from_id, battle.road_to_id = first, second
        battle.road_share = float(far / (near + far))
        between = f"Between {within(names[first].name)} and {within(names[second].name)}"
        battle.place = shortened(between, MAX_NAME)


def just_begun(campaign: Campaign, plan: BattlePlan) -> Battle | None:
    """The latest battle, if it is this very one and is not over. Rehearsals may be repeated."""
    last = Battle.objects.filter(campaign=campaign).order_by("pk").last()
    if not last or last.archived or last.status == "posted" or (last.rehearsal and last.revision):
        return None
    keys, site_name = Keys(), plan.site.name if plan.site else ""
    same = (
        last.slug != plan.rematch_of
        and (last.title, last.site_name, last.rehearsal, last.day)
        == (plan.title, site_name, plan.rehearsal, campaign.day)
        and storage.read_setup(last.setup) == freeze(plan, keys)
        and keys.overrides.items() <= last.overrides.items()
    )
    return last if same else None


def store(battle: Battle, setup: Setup, keys: Keys) -> Battle:
    events = rules.begin(setup)
    battle.system, battle.setup = setup.system, storage.write(setup)
    battle.matchup = matchup_of(rules.replay(setup))
    battle.overrides = keys.overrides
    battle.campaign.refresh_from_db(fields=["day", "sharing"])
    usual = "private" if battle.rehearsal else battle.campaign.sharing
    battle.shared, battle.share_when_posted = usual == "live", usual == "posted"
    battle.shown = timezone.now() if battle.shared else None
    battle.date, battle.day = timezone.localdate(), battle.campaign.day
    if session := battle.campaign.sessions.first():
        battle.session, battle.date = session, session.date
        battle.world_date = session.world_date if battle.day is None else ""
    battle.save()
    keys.save(battle)
    Step.objects.create(battle=battle, revision=0, events=storage.write(events))
    if battle.shared:
        battle.update(hidden=all_but_its_own(Record(battle)))
    return battle
