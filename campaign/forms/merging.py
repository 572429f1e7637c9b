"""A form says what it saw, so that a save applies only what the person changed."""

from hashlib import sha256
from typing import Any, cast

import msgspec
from django import forms
from django.http import QueryDict

Value = str | list[str]
_read_seen = msgspec.json.Decoder(dict[str, Value]).decode


def _plain(field: forms.Field, value: Any) -> Value:
    """The same for a stored value as for that value sent back by a browser."""
    if isinstance(field, forms.MultipleChoiceField):
        return sorted(map(str, value or ()))
    if isinstance(field, forms.BooleanField):
        return "on" if value else ""
    return "" if value is None else str(value).replace("\r\n", "\n").strip()


def _short(value: Value) -> Value:
    """Hashed, unless it is too short for that to save anything."""
    long = isinstance(value, str) and len(value) >= 10
    return sha256(str(value).encode()).hexdigest()[:10] if long else value


class MergingForm(forms.BaseForm):
    """Make it under the campaign's lock, with the present values as its initial ones."""

    clashes: dict[str, str] = {}  # by field, what someone else has saved there meanwhile
    changed_but_gone: list[str] = []  # boxes that were changed, but are no longer on the form

    def clashes_with(self, name: str, typed: str) -> bool:
        """Whether what was typed needs a second look, now that the value under it has changed."""
        return True

    def _present(self) -> dict[str, Value]:
        return {
            name: _plain(field, field.prepare_value(self.get_initial_for_field(field, name)))
            for name, field in self.fields.items()
            if not field.widget.is_hidden
        }

    @property
    def seen(self) -> str:
        return msgspec.json.encode({n: _short(v) for n, v in self._present().items()}).decode()

    def full_clean(self) -> None:
        try:
            if self.is_bound and "seen" in self.data:
                self._merge(_read_seen(self.data["seen"]))
        except msgspec.DecodeError:
            super().full_clean()
            self.add_error(None, "This form was out of date. Check it, and save it again.")
            return
        super().full_clean()
        for name in self.clashes:
            self.add_error(name, "This was changed while you had the form open.")

    def _merge(self, seen: dict[str, Value]) -> None:
        self.data = data = cast(QueryDict, self.data).copy()
        self.clashes, given_up = {}, data.getlist("theirs")
        gone = (name for name in seen if name not in self.fields and name in data)
        self.changed_but_gone = [
            name for name in gone if _short(str(data[name]).strip()) != seen[name]
        ]
        for name, now in self._present().items():
            field = self.fields[name]
            typed = _plain(field, field.widget.value_from_datadict(data, self.files, name))
            was = seen.get(name, _short(_plain(field, None)))
            if isinstance(now, list):
                ticked, cleared = set(typed) - set(was), set(was) - set(typed)
                data.setlist(name, sorted((set(now) | ticked) - cleared))
            elif _short(typed) == was or name in given_up:
                data[name] = now
            elif _short(now) != was and now != typed and self.clashes_with(name, str(typed)):
                labels = {str(value): label for value, label in getattr(field, "choices", ())}
                self.clashes[name] = labels.get(now, now)
