"""Whatever others write, and whatever becomes of a letter, each reader gets the same."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from battles.models import Sighting
from campaign import models
from campaign.messages import dealing
from campaign.messages.writing import Draft, set_ready, withdraw, write
from tests import table
from tests.secrecy.outputs import all_that_is_read_by
from tests.secrecy.rivals import Rivals
from tests.secrecy.worlds import SECRET
from tests.table import rolled_back

pytestmark = pytest.mark.usefixtures("pictures_as_text")


class Correspondents(Rivals):
    def write_in_secret(self):
        self.now += timedelta(minutes=1)
        for _ in range(self.secret.randint(1, 4)):
            one, other = self.secret.sample(self.others, 2)
            army = next(each for each in self.armies if each.domain == one)
            order = write(one, Draft(self.word(), army, self.secret.sample(self.towns, 2)))
            dealing.reply(order, self.word())
            if self.secret.random() < 0.5:
                withdraw(one, order.key)
            letter = write(one, Draft(self.word(), reader=other))
            dealing.send_on(letter, self.secret.randint(0, 3), self.word(), letter.words)
            set_ready(one, self.secret.choice([None, self.campaign.today]))
            self.keep_from_them(one)

    def keep_from_them(self, rival):
        ours, today = self.ours.domain, self.campaign.today
        note = models.Message(campaign=self.campaign)
        dealing.note_order(note, ours, self.ours, self.towns[:1], self.word(), None)
        dealing.write_letter(ours, self.word(), self.word(), 50)
        if rival != ours:
            letter = write(rival, Draft(self.word(), reader=ours))
            dealing.close(letter, self.secret.choice(["waiting", "lost", "refused"]))
        lair = self.add(models.Place, self.word(), hidden=True)
        news = {"kind": "news", "state": "sent", "day": today}
        for arrives, place in ((today + 50, None), (today, lair)):
            message = self.campaign.messages.create(arrives=arrives, **news)
            seen = {"words": self.word(), "place": place, "day": today}
            Sighting.objects.create(campaign=self.campaign, message=message, **seen)

    def write_their_own(self):
        address = reverse("player_orders", args=[self.link.token])
        Client().post(address, {"words": "Our order", "army": self.ours.name, "stop1": "Foeton"})
        Client().post(address, {"words": "Our letter", "to": self.others[0].name})
        return self.campaign.messages.filter(words="Our letter").first()

    def moments(self):
        dealing.take_orders(self.campaign, True)
        self.campaign.refresh_from_db()
        self.write_in_secret()
        if letter := self.write_their_own():
            if self.meddles:
                dealing.let_read(letter, self.others[1], self.word(), 0)
                dealing.close(letter, "lost")
            else:
                dealing.send_on(letter, 9, self.word(), letter.words)
            # Who wrote it is no part of what they are told.
            forged = write(self.secret.choice(self.others), Draft("Beware", reader=self.reader))
            dealing.send_on(forged, 2, "A friend", forged.words)
        table.wait(self.campaign, 3)
        self.campaign.refresh_from_db()
        self.write_in_secret()
        yield


@pytest.mark.parametrize("reader", [None, "Thar"])
def test_each_reader_gets_the_same_whatever_else_is_written(owner, referee, monkeypatch, reader):
    def read(secret):
        with rolled_back():
            world = Correspondents(owner, referee, reader, 1, secret)
            world.meddles = secret == 1
            monkeypatch.setattr(timezone, "now", lambda: world.now)
            (got,) = (all_that_is_read_by(world.link, owner) for _ in world.moments())
            return got

    one, other = read(1), read(2)
    assert one == other
    assert SECRET not in "".join(one.values())
    for words in ("Our order", "Our letter", "Beware"):
        pages = {address.partition("?")[0] for address, text in one.items() if words in text}
        assert pages == ({"/p/t/orders/"} if reader else set())
