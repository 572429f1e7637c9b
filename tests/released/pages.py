"""What a page or a download says, in a form that outlasts changes of markup."""

import html5lib

BLOCKS = {"p", "li", "tr", "div", "h1", "h2", "h3", "h4", "blockquote", "figure", "dt", "summary"}
CONTROLS = {"nav", "button", "select", "script", "noscript"}


def _words(element):
    if element.tag in CONTROLS or element.get("id") == "trouble" or callable(element.tag):
        return ""
    if element.tag == "input" and element.get("type") == "text":
        return f" {element.get('value', '')} "
    inner = element.text or ""
    inner += "".join(_words(child) + (child.tail or "") for child in element)
    if element.tag in BLOCKS:
        return f"\0{inner}\0"
    return (
        f" {inner} " if element.tag in ("td", "th", "dd", "small") or "}" in element.tag else inner
    )


def said(response):
    """A download's lines exactly, or the words of each block of a page."""
    assert response.status_code == 200
    if "Content-Disposition" in response:
        return response.text.split("\n")
    main = html5lib.parse(response.text, "etree", False).find(".//main")
    return [line for block in _words(main).split("\0") if (line := " ".join(block.split()))]
