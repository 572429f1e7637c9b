"""Taking a change back leaves the campaign as if that change had never been made.

Seeded stories make every kind of change through the pages, and take them back and redo them in any
order. After each of those, the campaign must equal a second one in which only the changes that
stand were made, through the same pages, which must accept them all. A refusal changes nothing, and
no two live units share an id. The parts are in `as_if_never/`.

Later changes are kept as they were posted. So the second time:

- a number is typed as the difference that it was, and time passes with its lines that stand;
- money goes to the purses that it went to, by hand if the page would now send it elsewhere;
- a store falls by what was used at the time;
- what a page decided for itself is put as it was: hiding what leaves a hidden army, a new domain's
  colour, a restored namesake's name, and the units and cells that a copy or freed captives make;
- a battle has the day and the units that it had, which are lent to it if need be;
- a change may turn out to change nothing.

These are excused:

- What was never made stays in the archive, empty, and no story restores it from there.
- Hiding something outlives whatever put it on the rosters.
- The cells of an archived column are not compared, nor that a store would fall by it.
- Remembered roads stay, and so does a place that was made by typing its name.
- Sessions, prose, letters and reminders are not posted, so they stay.
- A session's day is not compared.
- No order is carried out a second time.
- Two may have shared a name for a while, so long as they no longer do.
- A battle that waits for its losses holds no move up. Its own record is not compared.
- Losses are not posted a second time once survivors were saved, nor survivors after a type changed.
- A unit that has ever left its army's list may stand anywhere in the order.

AS_IF_NEVER=1000-1200 runs longer stories with those seeds, and shortens any that fails.
"""

import os
from random import Random

import pytest

from tests.campaign.as_if_never import coverage, stories
from tests.campaign.as_if_never.changes import CHANGES
from tests.campaign.as_if_never.first import Fault
from tests.campaign.as_if_never.start import furnish

MOST_STORIES = 80  # it stops as soon as everything is covered
# What these changes only sometimes post.
RARE = {("record", "Reliance"): "correct the", ("posting", "defect"): "edit armies: domain"}
FIRST, _, LAST = os.environ.get("AS_IF_NEVER", "0-11").partition("-")


@pytest.fixture(autouse=True)
def _furnished(campaign):
    furnish(campaign)


def test_every_kind_of_change_is_taken_back_as_if_never(owner):
    random, missing = Random(21), coverage.wanted()

    def look(first):
        missing.difference_update(*coverage.covered(first))

    for _ in range(MOST_STORIES):
        untried = [name for name in CHANGES if ("change", name) in missing]
        changes = random.sample(untried, min(9, len(untried))) or random.sample(list(CHANGES), 4)
        if any(table == "due" for table, *_ in missing):
            changes.insert(0, "let time pass")
        if not untried and (rare := tuple(RARE[each] for each in RARE if each in missing)):
            changes = [name for name in CHANGES if name.startswith(rare)]
        stories.check(owner, stories.story(random, changes), look)
        if not missing:
            break
    assert not missing, "No story posted these and took them back. Add to as_if_never/changes/."


@pytest.mark.parametrize("seed", range(3))
def test_orders_and_letters_follow_time_and_marches(owner, seed):
    changes = ["write a letter", "carry out an order", "let time pass", "write a letter"]
    changes += ["tell of a sighting", "let time pass", "carry out an order"]
    stories.check(owner, stories.story(Random(seed), changes))


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_changes_that_get_in_each_others_way(owner, seed):
    steps = stories.entangled(seed)
    try:
        stories.check(owner, steps)
    except Fault as fault:
        if "AS_IF_NEVER" not in os.environ:
            raise
        raise stories.shortest(owner, steps, fault) from None
