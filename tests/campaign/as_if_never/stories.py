"""A story is a list of steps: changes, and takings back or redoings of earlier ones."""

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
    "press show": ["press hide"],
}


# Those that most often rest on others, or bear them.
_ENTANGLING = (
    ("recruit", "lose heads", "wound", "heal some", "press heal", "lose wounded", "add units"),
    ("split", "merge", "transfer", "transfer a part", "press move", "retype", "add units"),
    ("let time pass", "wound", "merge", "press heal", "pay", "recruit"),
    ("let time pass", "march", "order: halt", "order: on", "order: back", "tell of a sighting"),
    ("fight", "post losses", "post losses", "save survivors", "captives: ransom", "let time pass"),
    ("let time pass", *(name for name in CHANGES if name.startswith("correct the"))),
    tuple(name for name in CHANGES if name.startswith(("archive", "restore", "press archive"))),
    tuple(name for name in CHANGES if name.startswith(("add", "reuse", "copy"))),
    tuple(name for name in CHANGES if name.endswith(("ommander", ": army", "status", "captor"))),
    tuple(name for name in CHANGES if name.endswith(("hidden", "omain", "purse", "hide"))),
    tuple(name for name in CHANGES if name.startswith("import")),
    tuple(name for name in CHANGES if "captive" in name),
    tuple(CHANGES),
)


def entangling(random, count):
    """From a few families, so that they meet."""
    families = random.sample(_ENTANGLING, random.randint(2, 4))
    return [random.choice(random.choice(families)) for _ in range(count)]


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
        for _ in range(random.choice((1, 1, 1, 2, 2, 3))):
            when += random.uniform(0, len(names) * 0.6)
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
