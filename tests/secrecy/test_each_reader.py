"""Two campaigns that differ in all that a reader has not been told look the same, byte for byte.

In `worlds.py` the secrets are kept from all players, and lie mostly inside battles. In `rivals.py`
each reader is taken in turn, and the secrets are also those of other players.

The rules force a few differences, which the worlds are steered around:

- How many d20 each side rolls, and who has the better of a turn, follow its true strength, and an
  estimate follows the true number.
- Hidden units take their share of losses, so each world's aftermath is given the same figures.
- A hidden player character brings scenes, a hidden army can set its side's morale, and the
  battle waits for a hidden character's Dodge save.
- A domain's own page has its true numbers, captives, positions and holdings, whatever changed them.
- Wages that were paid for something in plain sight stay in the purse when it is hidden later.
- Whatever leaves a hidden army is hidden, and hiding reaches back.
- A public description is no better known than the army or domain that its subject is now in.
- A second players' domain, even a hidden one, takes the first one's figures off the table's link.
- The odds, where the referee chooses to tell them.
"""

from difflib import unified_diff

import pytest
from django.utils import timezone

from tests import routes
from tests.secrecy.outputs import all_that_is_read_by, all_that_players_get
from tests.secrecy.rivals import Rivals
from tests.secrecy.worlds import SECRET, World
from tests.table import rolled_back

pytestmark = pytest.mark.usefixtures("pictures_as_text")


@pytest.fixture
def outputs(owner, referee, monkeypatch):
    def of_world(known, secret, **options):
        with rolled_back():
            world = World(owner, referee, known, secret, **options)
            monkeypatch.setattr(timezone, "now", lambda: world.now)
            return [
                all_that_players_get(owner, world.campaign, world.unshared) for _ in world.moments()
            ]

    return of_world


def assert_alike(one, other):
    assert len(one) > 50
    for address, text in one.items():
        assert SECRET not in text + other.get(address, ""), address
        lines = text.splitlines(), other.get(address, text).splitlines()
        assert lines[0] == lines[1], "\n".join([address, *unified_diff(*lines, n=1)])
    assert one.keys() == other.keys()


@pytest.mark.parametrize(("reader", "seed"), [(None, 1), ("Thar", 2), ("Agra", 3)])
def test_each_reader_gets_the_same_from_two_wars_of_rivals(
    owner, referee, monkeypatch, reader, seed
):
    def read(secret):
        with rolled_back():
            world = Rivals(owner, referee, reader, seed, secret)
            monkeypatch.setattr(timezone, "now", lambda: world.now)
            return [all_that_is_read_by(world.link, owner, world.unshared) for _ in world.moments()]

    first, second = read(10 * seed + 1), read(10 * seed + 2)
    for one, other in zip(first, second, strict=True):
        assert_alike(one, other)
    told = "".join(first[-1].values())
    assert "The outriders" in told
    lines = "The heralds set out for Farhaven", "17 archers joined the heralds", "heralds halted"
    assert [words in told for words in lines] == [True, True, False]
    own = ("Night Riders", "Hollow", "Osric, of Foe", "The turncoats went over to")
    own += ("Latecomers", "back pay", "For the ferry", "Food of the army", "days left")
    own += ("Arrows show marches: The scouts, from Ash to Birch",)
    assert [words in told for words in own] == [bool(reader)] * len(own)


@pytest.mark.parametrize(
    ("known", "rivals", "reveals"),
    [(1, False, False), (2, False, True), (3, True, False), (4, True, True)],
)
def test_two_worlds_look_the_same(outputs, known, rivals, reveals):
    first, second = (outputs(known, 10 * known + n, rivals=rivals, reveals=reveals) for n in (1, 2))
    for one, other in zip(first, second, strict=True):
        assert_alike(one, other)
    assert first[0] != first[1]
    rooms = "".join(moment["/p/t2/domain/"] for moment in first)
    assert [w for w in ("Purse", "Riders", "Seen in battle") if w not in rooms] == []
    assert "Riders" in first[-1]["/p/t2/map/"]


def test_every_download_is_either_for_players_or_the_referees_own(owner, furnished):
    answers = ((r.name, owner.get(r.address)) for r in routes.every_route(furnished))
    downloads = {name for name, response in answers if "Content-Disposition" in response}
    assert downloads - routes.FOR_PLAYERS == routes.REFEREES_DOWNLOADS
