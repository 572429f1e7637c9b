"""Players' pages and the static site need nothing newer than Safari 15.0, Chrome 96, Firefox 95."""

import re

import pytest
import tinycss2
from django.conf import settings

from tests.secrecy.outputs import all_that_players_get

# Not listed, as a page does as well without: accent-color, scrollbar-width, print-color-adjust,
# text-wrap, and overflow-wrap: anywhere, for which theme.css has a stand-in.
NEW_STYLES = [
    r"light-dark\(",
    r"color-mix\(",
    r"\b(?:(?:ok)?l(?:ab|ch)|hwb|color|round|mod|sin|cos|pow|image-set)\(",
    r"\(from ",
    r":has\(",
    r":focus-visible",
    r":(?:user-(?:in)?valid|modal|popover-open|open|dir|backdrop)\b",
    r":nth-(?:last-)?child\([^)]* of ",
    r"\d(?:[sld]v(?:h|w|i|b|min|max)|cq(?:w|h|i|b|min|max)|r?lh)\b",
    r"[{;]\s*(?:rotate|scale|translate|appearance|mask|backdrop-filter|hyphens|field-sizing)\s*:",
    r"[{;]\s*(?:contain|content-visibility|anchor-name|position-a)[\w-]*\s*:",
    r"overflow(?:-[xy])?:\s*clip",
    r"subgrid",
    r"@(?:container|layer|property|scope|starting-style)",
    r"@media[^{]*[<>]",
    r"\{[^}]*\{",  # nesting
]
NEW_SCRIPTS = [
    r"\.(at|findLast|findLastIndex|toSorted|toReversed|toSpliced|with|hasOwn|groupBy)\(",
    r"\.(fromAsync|withResolvers|canParse|randomUUID|union|intersection|difference)\(",
    r"\.(requestSubmit|showModal|showPicker|showPopover|checkVisibility|moveBefore)\(",
    r"\.(parseHTMLUnsafe|setHTMLUnsafe|startViewTransition)\(",
    r"\b(structuredClone|BroadcastChannel|requestIdleCallback|AbortSignal\.\w+)\(",
    r"\.(inert|locks)\b",
    r"(\(\?<[=!])",  # looking behind, in a regular expression
    r"\b(static\s*\{)",
    r"(:has\(|:focus-visible)",
]
NEW_MARKUP = r'<(?:dialog|search)\b|<\w[^>]*\s(?:inert|popover)[\s=>]|type="importmap"'


def rules(css, within=""):
    """Each rule's selectors and its text, with the at-rules that it lies in."""
    for rule in tinycss2.parse_rule_list(css, skip_comments=True, skip_whitespace=True):
        head = tinycss2.serialize(rule.prelude)
        if rule.type != "at-rule":
            yield within, head, rule.serialize()
            continue
        yield within, "", f"@{rule.at_keyword}{head}"
        if rule.at_keyword in ("media", "supports"):
            yield from rules(rule.content, f"{within}@{rule.at_keyword}{head}")


def can_apply(selectors, names):
    """Unless every one of them needs a class or an id that no player's page has."""
    selectors = re.sub(r":has\(([^(),]*)\)", r" \1", selectors)
    while "(" in selectors:
        selectors = re.sub(r"\([^()]*\)", "", selectors)
    return any(names >= set(re.findall(r"[.#]([\w-]+)", one)) for one in selectors.split(","))


def unguarded_styles(css, names):
    """Only @supports is a guard: a value with var() in it is not skipped for an earlier one."""
    return [
        text
        for within, selectors, text in rules(css)
        if can_apply(selectors, names) and not text.startswith("@supports")
        for new in NEW_STYLES
        if re.search(new, text) and not re.search(rf"@supports (?!not)[^@]*{new}", within)
    ]


def unguarded_calls(script):
    """A script may use what it first asks for, by `"name" in` or by `if (it.name)`."""

    def asks_for(name):
        name = re.escape(name)
        return re.search(rf"""["']{name}["']\s*in\b|\.{name}\s*(\)|&&)""", script)

    return [name for new in NEW_SCRIPTS for name in re.findall(new, script) if not asks_for(name)]


@pytest.mark.usefixtures("pictures_as_text")
def test_players_load_nothing_too_new(owner, furnished):
    got = all_that_players_get(owner, furnished)
    pages = "\n".join(page for page in got.values() if "<html" in page)
    assets = set(re.findall(r'"/static/([^"?]+\.(?:css|js))', pages)) | {"styles/site.css"}
    texts = {name: owner.get(f"/static/{name}").text for name in sorted(assets)}
    scripts = {name: text for name, text in texts.items() if name.endswith(".js")}
    assert {"scripts/map.js", "django_htmx/htmx-2.min.js"} <= scripts.keys()

    # The templates and scripts name what these pages happen not to be showing.
    templates = (settings.ASSETS / "templates").glob("*/*.html")
    unshown = [t.read_text("utf-8") for t in templates if t.parent.name in ("players", "site")]
    named = re.findall(r'\b(?:class|id)="([^"]*)', "\n".join([pages, *unshown]))
    named += re.findall(r'class(?:Name|List)[^"]*"([^"]*)', "\n".join(scripts.values()))
    names = set(re.findall(r"[\w-]+", " ".join(named)))
    assert {"tv", "die", "own-dice", "live", "onward"} <= names

    faults = {
        name: unguarded_calls(text) if name in scripts else unguarded_styles(text, names)
        for name, text in texts.items()
    }
    assert {name: found for name, found in faults.items() if found} == {}
    assert not re.findall(NEW_MARKUP, pages)


@pytest.mark.parametrize(
    ("css", "too_new"),
    [
        (":root { --ink: light-dark(#000, #fff); }", True),
        (".die { color: red; color: color-mix(in srgb, var(--ink), red); }", True),
        ("@media print { .die, .grid:has(a) { display: none; } }", True),
        ("@supports (display: grid) { .die { rotate: 1deg; } }", True),
        ("@container (min-width: 9em) { .die { color: red; } }", True),
        (".die { a { color: red; } }", True),
        ("@supports selector(:has(a)) { .die:has(a) { color: red; } }", False),
        (".grid:has(a) .die { color: red; }", False),
        (".die { transform: rotate(1deg); }", False),
    ],
)
def test_the_check_of_styles(css, too_new):
    assert bool(unguarded_styles(css, {"die"})) == too_new


def test_the_check_of_scripts():
    assert unguarded_calls("rows.at(-1); form.requestSubmit()") == ["at", "requestSubmit"]
    assert not unguarded_calls('if ("requestSubmit" in form) form.requestSubmit()')
