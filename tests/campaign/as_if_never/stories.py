"""A story is a list of steps: changes, and takings back or redoings of earlier ones."""

from random import Random
from typing import NamedTuple

from campaign.models import Campaign
from tests.campaign.as_if_never import second
from tests.campaign.as_if_never.changes import CHANGES
from tests.campaign.as_if_never.first import Fault, First
from tests.table import rolled_back

# What must come first, if the campaign is to have anything for these to change.
_AFTER = {
    "post losses": ["fight"],
    "save survivors": ["fight", "post losses"],
    **{name: ["fight", "post losses"] for name in CHANGES if name.startswith("correct the")},
    "order: on": ["let time pass", "order: halt"],
    "surrender": ["besiege"],
    "press show": ["press hide"],
}


def _named(*words):
    return tuple(name for name in CHANGES if any(word in name for word in words))


# Changes that often rest on each other.
FAMILIES = (
    ("recruit", "recruit", "lose heads", "split", "transfer a part"),
    ("merge", "merge", "transfer", "press move", "retype", "lose heads"),
    ("wound", "wound", "let time pass", "let time pass", "press heal", "merge", "lose wounded"),
    ("let time pass", "march", "march", "order: halt", "order: back", "tell of a sighting"),
    ("save survivors", "post losses", "captives: ransom", "let time pass", "transfer"),
    ("let time pass", *_named("correct the")),
    ("edit characters: status", "edit characters: captor", *_named("a captive: r")),
    ("edit characters: army", *_named("ommander")),
    ("press archive", "restore a unit", "import an old id"),
    ("transfer", "edit armies: domain", *_named("one of armies", "one of domains")),
    ("press up", "press down", "add units", "press move", "import without a unit"),
    ("pay", "recruit", "let time pass", "edit domains: purse", "edit armies: domain"),
    _named("reuse", "archive one", "restore one"),
    _named("add ", "copy", "all new"),
    _named("hidden", "press hide", "press show", "move"),
    ("besiege", "surrender", "ally", "march by a route", "let time pass", "let time pass"),
    _named("import"),
    ("let time pass", "let time pass", "recruit", *_named("a store", "army's cell")),
    ("split", "merge", "copy an army", *_named("columns", "'s cell")),
    _named("captive"),
    tuple(CHANGES),
)


def entangled(seed):
    """From one family for the first seeds. After those, stories are longer and mix several."""
    random = Random(seed)
    others = random.sample(FAMILIES, random.randint(0, 3)) if seed >= len(FAMILIES) else []
    families = [FAMILIES[seed % len(FAMILIES)], *others]
    changes = [random.choice(random.choice(families)) for _ in range(4 + 3 * len(families))]
    return story(random, changes)


class Step(NamedTuple):
    number: int
    seed: float
    change: str | None = None
    taste: float = 0  # the story's, by which it keeps coming back to the same rows
    target: int | None = None  # the step to take back, or to redo if it is taken back


def story(random, changes):
    """Each change is taken back at some later time, and some are then redone, and so on."""
    names = []
    for name in changes:
        first = _AFTER.get(name, ())
        names += [name] if set(first) <= set(names[-4:]) else [*first, name]
    timed, taste = [], random.random()
    for number, name in enumerate(names, 1):
        timed.append((number, Step(number, random.random(), name, taste)))
        when = number + (3 if name == "post losses" else 0)  # there is time to correct them
        for _ in range(random.choice((1, 1, 1, 1, 2, 3))):
            when += random.uniform(len(names) * 0.25, len(names) * 0.75)
            timed.append((when, Step(len(timed) + 100, random.random(), target=number)))
    return [step for _, step in sorted(timed)]


def check(client, steps, look=lambda first: None, moments=slice(None)):
    """`look` is shown the first campaign before it is thrown away."""
    first = First(client, Campaign.objects.get())
    try:
        with rolled_back():
            for step in steps:
                first.play(step)
            look(first)
        second.check(client, first.moments[moments])
    except Exception as error:
        error.add_note("\n".join(first.told))
        raise


def shortest(client, steps, fault):
    """The fault of a story from which no step can be left out."""
    steps = steps[: steps.index(fault.step) + 1]
    changes = [step for step in steps if step.change]
    turns = [step for step in steps if not step.change]
    for step in [*changes[::-1], *turns[::-1]]:
        shorter = [each for each in steps if step.number not in (each.number, each.target)]
        if len(shorter) < len(steps) and steps[-1] in shorter:
            try:
                check(client, shorter, moments=slice(-1, None))
            except Fault as still:
                steps, fault = shorter, still
    return fault
