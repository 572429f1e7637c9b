"""Something new to type in a box, by what its model keeps there."""

from fractions import Fraction

from django.db import models

from campaign.amounts import AmountField
from campaign.hiding import HiddenField
from tests.campaign.as_if_never.start import RIVALS


def live(model):
    return model.objects.filter(archived=False)


def another(referee, part, name):
    field, now = part._meta.get_field(name), getattr(part, name, None)
    if field.related_model:
        if field.null and referee.kept(now is not None) and referee.chance(0.3):
            return None
        return referee.pick(live(field.related_model).exclude(pk=now and now.pk))
    if field.choices:
        return referee.one_of(value for value, _ in field.choices if value != now)
    if isinstance(field, models.BooleanField):
        return referee.kept(not now)
    if isinstance(field, HiddenField):
        return referee.one_of(each for each in (False, True, *zip(RIVALS)) if each != now)
    if isinstance(field, AmountField):
        if field.null and referee.kept(now is not None) and referee.chance(0.3):
            return None
        return referee.one_of(n for n in (Fraction(3, 2), 2, 3, 5) if n != now)
    if name == "day":
        return referee.day(referee.campaign.today + referee.number(0, 6))
    if isinstance(field, models.IntegerField):
        return referee.one_of(n for n in range(2, 13) if n != now)
    if isinstance(field, models.DateField):
        return f"2024-03-{referee.number(10, 28)}"
    return referee.word()
