"""Two campaigns that differ only in their secrets look the same to players, byte for byte.

The rules force a few differences, which both worlds are steered around:

- How many d20 each side rolls, and who has the better of a turn, follow its true strength.
- Hidden units take their share of losses, so each world's aftermath is given the same figures.
- A hidden player character brings scenes, a hidden army can set its side's morale, and the
  battle waits for a hidden character's Dodge save.
- A domain's own page has its true numbers, whatever changed them, and its true purse.
- A second players' domain, even a hidden one, takes the first one's figures off the table's link.
- The odds, where the referee chooses to tell them.
"""

import pytest
from django.utils import timezone

from tests import routes
from tests.secrecy.outputs import all_that_players_get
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


@pytest.mark.parametrize(
    ("known", "rivals", "reveals"),
    [(1, False, False), (2, False, True), (3, True, False), (4, True, True)],
)
def test_two_worlds_look_the_same(outputs, known, rivals, reveals):
    first, second = (outputs(known, 10 * known + n, rivals=rivals, reveals=reveals) for n in (1, 2))
    for one, other in zip(first, second, strict=True):
        assert len(one) > 50
        for address, text in one.items():
            assert SECRET not in text, address
            assert text.splitlines() == other.get(address, text).splitlines(), address
        assert one.keys() == other.keys()
    assert first[0] != first[1]
    rooms = "".join(moment["/p/t2/domain/"] for moment in first)
    assert [w for w in ("Purse", "Riders", "Seen in battle") if w not in rooms] == []
    assert "Riders" in first[-1]["/p/t2/map/"]


def test_every_download_is_either_for_players_or_the_referees_own(owner, furnished):
    answers = ((r.name, owner.get(r.address)) for r in routes.every_route(furnished))
    downloads = {name for name, response in answers if "Content-Disposition" in response}
    assert downloads - routes.FOR_PLAYERS == routes.REFEREES_DOWNLOADS
