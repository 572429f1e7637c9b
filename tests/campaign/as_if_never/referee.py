"""Who makes a change: the first time by choosing, and in the second campaign by the same choices.

A change is a function of a referee. Whatever it decides goes through `kept`, `same` or `pick`.
"""

from random import Random

from campaign.models import Campaign, Place
from campaign.places.finding import PlaceFinder
from tests.campaign.as_if_never.browser import Browser, Refused
from tests.campaign.as_if_never.war import row_of


class NothingToChange(Exception):
    """The campaign has nothing that this kind of change is for."""


class Referee(Browser):
    def __init__(self, client, seed):
        super().__init__(client, Campaign.objects.get())
        self.random, self.marks = Random(seed), set()
        self.part_of = None  # a posting that the change goes with, if it has none of its own

    def number(self, least, most):
        if most < least:
            raise NothingToChange
        return self.kept(self.random.randint(least, most))

    def chance(self, odds=0.5):
        return self.kept(self.random.random() < odds)

    def one_of(self, options):
        return self.kept(self.random.choice(list(options)))

    def word(self):
        """One that nothing else is called."""
        letters = (self.random.choice(each) for each in ["bdfgklmnprtv", "aeiou"] * 4)
        return self.kept("".join(letters).title() + "n")

    def some(self, rows, most):
        """From one up to so many, each once."""
        rows = list(rows)
        chosen = [self.pick(rows)]
        while len(chosen) < most and self.kept(len(rows) > len(chosen)) and self.chance(0.4):
            chosen.append(self.pick([row for row in rows if row not in chosen]))
        return chosen

    def place(self):
        """A name for a box that makes a place of one that it does not know."""
        if self.chance(0.15):
            return self.new_place()
        return self.name_of(self.pick(Place.objects.filter(archived=False)))

    def name_of(self, place):
        return PlaceFinder(self.campaign).names[place.pk]

    def day(self, day):
        return self.campaign.calendar.write(self.kept(day))


class FirstTime(Referee):
    again, left_out = False, ()

    def __init__(self, client, step, births):
        """`births` tells each row that stands from all others, however the story is shortened."""
        super().__init__(client, step.seed)
        self.taste, self.births, self.choices, self.new_places = step.taste, births, [], []

    def kept(self, value):
        """A plain value, as it was the first time."""
        self.choices.append(value)
        return value

    def same(self, parts):
        """These rows, as it was the first time. One that was never made is None."""
        self.kept([part and row_of(part) for part in parts])
        return list(parts)

    def pick(self, parts):
        """One that the change cannot be made without."""
        return self.same([self.draw(parts)])[0]

    def draw(self, parts):
        draw = self.taste if self.random.random() < 0.7 else self.random.random()
        made = {part: self.births[row_of(part)] for part in parts if row_of(part) in self.births}
        if not made:
            raise NothingToChange
        return max(made, key=lambda part: Random(f"{draw} {made[part]}").random())

    def new_place(self):
        self.new_places.append(self.word())
        return self.new_places[-1]


class SecondTime(Referee):
    again = True

    def __init__(self, client, choices, twins, left_out=()):
        """`twins` has this campaign's row for each of the first one's."""
        super().__init__(client, 0)
        self.choices, self.twins = iter(choices), twins
        self.left_out = [(kind, twins.get(row), heads) for kind, row, heads in left_out]

    def kept(self, value):
        return next(self.choices)

    def number(self, least, most):
        return self.kept(None)

    def one_of(self, options):
        return self.kept(None)

    def draw(self, parts):
        return None

    def same(self, parts):
        twins = (self.twins.get(row) for row in self.kept(None))
        return [twin and twin.model.objects.filter(pk=twin.pk).first() for twin in twins]

    def pick(self, parts):
        if (part := self.same(())[0]) is None:
            raise NeverMade("It is about something that was never made.")
        return part

    def new_place(self):
        return self.word()


class NeverMade(Refused):
    pass
