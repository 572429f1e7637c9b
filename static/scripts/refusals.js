// Brings a refusal into view, with the focus on its box, or on its message if it has none.
{
  const MESSAGE = "[role=alert]:not(#trouble), .wrong";

  function shown(within, selector) {
    const found = [within, ...within.querySelectorAll(selector)].filter((each) => each.matches(selector));
    for (const each of found) {
      for (let fold = each; (fold = fold.parentElement?.closest("details")); ) fold.open = true;
    }
    return found.filter((each) => each.getClientRects().length);
  }

  // `sent` is the form that was refused, which stays on the page if only a message came back.
  function showRefusal(within, sent) {
    const messages = shown(within, MESSAGE).filter((each) => each.textContent.trim());
    const [wrong] = shown(within, "[aria-invalid=true], [data-wanted]");
    const box = wrong ?? (messages.length && sent?.isConnected ? sent.querySelector("[type=text]") : null);
    // A box's own message follows it.
    const follows = (each) => box?.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
    const message = messages.find(follows) ?? messages[0];
    if (!box && !message) return;
    if (!box) message.tabIndex = -1;
    (box ?? message).focus({ preventScroll: true });
    message?.scrollIntoView({ block: "center" });
    box?.scrollIntoView({ block: "nearest" });
  }

  // Not for a preview or a poll, which come while someone is typing.
  document.addEventListener("htmx:afterSettle", ({ target, detail: { requestConfig } }) => {
    if (!["submit", "click"].includes(requestConfig?.triggeringEvent?.type)) return;
    const sent = requestConfig.elt.closest("form[method=post]");
    setTimeout(() => showRefusal(target, sent));
  });

  // The browser goes back to its old place on the page just after pageshow.
  addEventListener("pageshow", ({ persisted }) => persisted || setTimeout(() => showRefusal(document.body), 50));
}
