"""Fields and widgets that many forms share."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any, TypeVar, cast

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Model, Q, QuerySet
from django.forms.utils import flatatt
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from markupsafe import Markup

from campaign import house_rules
from campaign.amounts import MAX_MONEY, AmountInput
from campaign.amounts import WholeNumber as WholeNumber
from campaign.display.calendar import Looking
from campaign.display.typed_days import MAX_TYPED
from campaign.display.words import MAX_NAME
from campaign.models import Army, Campaign, GameSession, Place
from campaign.models.ledger import MAX_REASON
from campaign.places.finding import PlaceFinder

F = TypeVar("F", bound=forms.BaseForm)

MARKDOWN = "Markdown works here."
PUBLIC = f"Players can read this. {MARKDOWN}"
PRIVATE = f"Players never see this. {MARKDOWN}"


def problems(*parts: forms.BaseForm) -> list[str]:
    """What is wrong with these forms, each message once."""
    messages = (str(m) for form in parts for errors in form.errors.values() for m in errors)
    return list(dict.fromkeys(messages))


def unchecked(form: F) -> F:
    """The form with what was typed in it, but no complaints."""
    form.errors.clear()
    return form


class QuickSelect(forms.Select):
    """Django draws each option from a template, which is slow for a list of every army."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value)

        def options(choices: Iterable[Any]) -> str:
            return "".join(
                f'<optgroup label="{escape(str(key))}">{options(label)}</optgroup>'
                if isinstance(label, list | tuple)
                else f'<option value="{escape(str(key))}"{" selected" * (str(key) in chosen)}>'
                f"{escape(str(label))}</option>"
                for key, label in choices
            )

        own = flatatt(self.build_attrs(self.attrs, attrs) | {"name": name})
        return SafeString(f"<select{own}>{options(self.choices)}</select>")


def with_choices(form: F) -> F:
    """The form with its lists fetched, so that drawing it runs no query."""
    for field in form.fields.values():
        if isinstance(field, forms.ModelChoiceField):
            blank = [] if field.empty_label is None else [("", field.empty_label)]
            field.choices = [*blank, *_labels(field)]
        if type(field.widget) is forms.Select:
            field.widget = QuickSelect(field.widget.attrs, field.widget.choices)
            field.widget.is_required = field.required
    return form


def _labels(field: forms.ModelChoiceField) -> Iterable[tuple[int, str]]:
    """From columns alone, where a model would be made only to be named."""
    rows = cast(QuerySet, field.queryset)
    if isinstance(field, ArmyChoice):
        named = rows.values_list("pk", "name", "domain__name")
        return ((pk, f"{name} ({domain})") for pk, name, domain in named)
    if rows.model is GameSession:
        return ((pk, f"Session {number}") for pk, number in rows.values_list("pk", "number"))
    return rows.values_list("pk", "name")


def text_box(rows: int = 3, **attrs: str) -> forms.Textarea:
    return forms.Textarea({"rows": rows, **attrs})


def date_box() -> forms.DateInput:
    return forms.DateInput({"type": "date"}, format="%Y-%m-%d")


def reason() -> forms.CharField:
    return forms.CharField(max_length=MAX_REASON, required=False, help_text="Only referees see it.")


def explained(options: Mapping[str, str], **more: Any) -> forms.ChoiceField:
    """House rules as radio buttons, each with its line of explanation."""
    choices = [
        (key, format_html("{} <small>{}</small>", label, house_rules.EXPLAINED[key]))
        for key, label in options.items()
    ]
    return forms.ChoiceField(choices=choices, widget=forms.RadioSelect, **more)


def in_campaign(model: type[Model], campaign: Campaign, *chosen: object) -> QuerySet:
    """What a form may offer: the campaign's own, less the archived unless already chosen."""
    offered = Q(archived=False) | Q(pk__in=chosen)
    return model._default_manager.filter(offered, campaign=campaign).order_by("name__natural", "pk")


class ArmyChoice(forms.ModelChoiceField):
    def offer(self, campaign: Campaign, chosen: object = None) -> None:
        self.queryset = in_campaign(Army, campaign, chosen).select_related("domain")


def asking_about_day(campaign: Campaign, box: str, looking: Looking) -> dict[str, str]:
    """The attributes of a box that has the next `output` say what it means, as it is typed."""
    query = urlencode({"box": box, looking: ""})
    return {
        "hx-get": f"{reverse('read_day', args=[campaign.pk])}?{query}",
        "hx-trigger": "input delay:150ms",
        "hx-target": "next output",
        "hx-swap": "innerHTML",
        "hx-sync": "this:replace",
        "data-unasked": "",
    }


class DayBox(forms.TextInput):
    """Says under itself what it has understood."""

    def __init__(
        self, campaign: Campaign, looking: Looking, understood: Callable[[str], str]
    ) -> None:
        super().__init__()
        self.campaign, self.looking, self.understood = campaign, looking, understood

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        asking = asking_about_day(self.campaign, name, self.looking)
        try:
            words = self.understood(value or "")
        except ValidationError:
            words = ""  # the form says why
        box = super().render(name, value, (attrs or {}) | asking, renderer)
        return format_html('{}<output class="help day-read">{}</output>', box, words)


class DayField(forms.CharField):
    """A day, as the campaign's calendar reads it. One that is still to come is `ahead`."""

    def __init__(self, campaign: Campaign, ahead: bool = False, **options: Any) -> None:
        self.calendar, self.today = campaign.calendar, campaign.today
        self.looking: Looking = "ahead" if ahead else "back"
        box = DayBox(campaign, self.looking, self.understood)
        super().__init__(max_length=MAX_TYPED, widget=box, **options)
        self.widget.attrs["placeholder"] = self.calendar.write(self.today) + ", or +6" * ahead

    def prepare_value(self, value: Any) -> Any:
        return self.calendar.write(value) if isinstance(value, int) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> int | None:
        text = super().clean(value)
        return self.calendar.read(text, self.today, self.looking) if text else None

    def understood(self, text: str) -> str:
        day = self.clean(text) if text.strip() else None
        return "" if day is None else self.calendar.explain(day, self.today)


class Suggesting(forms.TextInput):
    """A box that offers names, and takes any other."""

    def __init__(self, names: Callable[[], Iterable[str]]) -> None:
        super().__init__({"autocomplete": "off"})
        self.names = names

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        box = super().render(name, value, (attrs or {}) | {"list": f"names-{name}"}, renderer)
        options = "".join(f'<option value="{escape(each)}"></option>' for each in self.names())
        return format_html(
            '{}<datalist id="names-{}">{}</datalist>', box, name, SafeString(options)
        )


class PlaceField(forms.CharField):
    """A new name gives a new place, which is saved only with whatever it is for."""

    def __init__(self, finder: PlaceFinder, **options: Any) -> None:
        self.finder = finder
        super().__init__(max_length=MAX_NAME, widget=Suggesting(finder.offered), **options)

    def prepare_value(self, value: Any) -> Any:
        return self.finder.names[value] if isinstance(value, int) else value

    def clean(self, value: Any) -> Place | None:
        return self.finder.find(super().clean(value))


def money(campaign: Campaign, label: str, **options: Any) -> AmountInput:
    return AmountInput(
        0, MAX_MONEY, campaign.coin, label=f"{label}, in {campaign.coin}", required=False, **options
    )


def cell(
    form: forms.BaseForm,
    name: str,
    label: str,
    placeholder: object = "",
    mode: str = "numeric",
    says_why: bool = True,
) -> Markup:
    """A table's boxes, by the thousand: far quicker to draw than widgets or macros."""
    key, wrong = form.add_prefix(name), escape(" ".join(map(str, form.errors.get(name, ()))))
    return Markup(
        f'<input type="text" class="short" name="{escape(key)}" '
        f'value="{escape(form.data.get(key, ""))}" placeholder="{escape(str(placeholder))}" '
        f'inputmode="{mode}" aria-label="{escape(label)}"'
        + (' aria-invalid="true">' if wrong else ">")
        + (f'<p class="wrong">{wrong}</p>' if wrong and says_why else "")
    )


def bytes_of(upload: UploadedFile, most: int) -> bytes:
    """One more than `most` if it is too long. A read sets aside all the room that it asks for."""
    return bytes(upload.read(min(upload.size or 0, most + 1)))
