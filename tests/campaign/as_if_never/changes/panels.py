"""The panels: adding, archiving and restoring each thing, and editing each of its boxes."""

from functools import partial

from campaign.forms.roster import FORMS
from campaign.models import Army, Character, Domain, Place, Reminder
from campaign.models.roster import Archivable
from tests.campaign.as_if_never.browser import Refused
from tests.campaign.as_if_never.changes.by_hand import officers_hidden, side_effect
from tests.campaign.as_if_never.changes.values import another, live

STAND_IN = " for now"  # ends a name that another would have had at the time


def _model(kind):
    return FORMS[kind]._meta.model


def _editable(model):
    if model is Reminder:
        return model.objects.filter(done=False)
    return live(model) if issubclass(model, Archivable) else model.objects.all()


def _boxes(referee, part, name):
    if name == "commander":
        if referee.chance(0.25):
            return {name: referee.word()}
        if referee.kept(part.commander_id is not None) and referee.chance(0.25):
            return {name: ""}
        return {name: referee.pick(live(Character).exclude(pk=part.commander_id)).name}
    if name == "captor":
        return {"status": "captive", name: referee.pick(live(Domain).exclude(pk=part.captor_id))}
    return {name: another(referee, part, name)}


def edit(kind, name, referee):
    part = referee.pick(_editable(_model(kind)))
    form, typed = referee.open("edit", kind, part), _boxes(referee, part, name)
    with officers_hidden(referee, name in ("commander", "army")):
        referee.save(form, typed)


def add(kind, referee):
    part, form, typed = _model(kind)(), referee.open("add", kind), {}
    for name in FORMS[kind]._meta.fields:
        needed = name in ("name", "text", "day", "date") or (kind, name) == ("armies", "domain")
        if name in form.boxes and name != "number" and (needed or referee.chance(0.4)):
            typed |= _boxes(referee, part, name)
    if kind == "sessions":
        typed["number"] = referee.number(20, 9999)
    if kind == "domains":  # the usual one goes by how many there are
        typed["colour"] = another(referee, part, "colour")
    if kind == "armies" and referee.chance():
        typed["at"] = referee.place()
    with officers_hidden(referee, "commander" in typed):
        referee.save(form, typed)


def add_army_and_domain(referee):
    referee.send("add", "armies", name=referee.word(), new_domain=referee.word())
    domain = Domain.objects.latest("pk")
    if domain.colour != (colour := referee.kept(domain.colour)):
        referee.send("edit", "domains", domain, colour=colour)


def archive(kind, referee):
    referee.send("edit", kind, referee.pick(live(_model(kind))), archive="")


def restore(kind, referee):
    part = referee.pick(_model(kind).objects.filter(archived=True))
    with side_effect(referee, [part], "name"):
        referee.send("edit", kind, part, restore="")


def reuse_name(kind, referee):
    """One that another had at the start, so that taking a change back may give two of one name."""
    part = referee.pick(live(_model(kind)))
    name = referee.one_of(_NAMES[_model(kind)])
    try:
        referee.send("edit", kind, part, name=name)
    except Refused as refusal:
        if not (referee.again and "has that name" in str(refusal)):
            raise
        referee.send("edit", kind, part, name=f"{name} {part.pk}{STAND_IN}")


def delete_reminder(referee):
    referee.send("edit", "reminders", referee.pick(_editable(Reminder)), delete="")


_NAMES = {Army: ("Host", "Old guard"), Domain: ("Wend", "Fen"), Place: ("Ford", "Ruin")}
_ADDED = [kind for kind, form in FORMS.items() if form.adds]
_ARCHIVED = [kind for kind in _ADDED if issubclass(_model(kind), Archivable)]
CHANGES = {
    **{
        f"edit {kind}: {name}": partial(edit, kind, name)
        for kind, form in FORMS.items()
        for name in form._meta.fields
    },
    **{f"add to {kind}": partial(add, kind) for kind in _ADDED},
    **{f"archive one of {kind}": partial(archive, kind) for kind in _ARCHIVED},
    **{f"restore one of {kind}": partial(restore, kind) for kind in _ARCHIVED},
    **{f"reuse a name in {k}": partial(reuse_name, k) for k in _ADDED if _model(k) in _NAMES},
    "add an army and its domain": add_army_and_domain,
    "delete a reminder": delete_reminder,
}
