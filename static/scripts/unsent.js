// Keeps what a player has written until the server has it, and says that it was not sent.
// It outlasts the tab, since the referee's laptop may be off for days, and is for this link alone.
{
  const form = () => document.getElementById("writing");
  const boxes = () => [...form().querySelectorAll("select, textarea, .stops input")];
  const values = () => Object.fromEntries(boxes().map(({ name, value }) => [name, value]));
  const link = form().dataset.drafts; // a preview has none
  const prefix = `unsent:${link}:`;
  const changing = new URLSearchParams(location.search).get("change") ?? "";
  const blank = JSON.stringify(values());
  const ON_THE_PAGE = "Keep this page open, and send it again later.";
  let [tried, finished, kept] = [false, false, false];

  function stored(use) {
    try {
      return link ? use(localStorage) : null;
    } catch {
      return null; // storage may be forbidden, or full
    }
  }
  const forget = () => stored((all) => all.removeItem(prefix + changing));

  function say(...words) {
    const notice = form().querySelector("[data-unsent]");
    notice.replaceChildren(...words);
    notice.hidden = !words.length;
  }

  function keep() {
    if (finished) return;
    const untouched = JSON.stringify(values()) === blank;
    form().querySelector("[data-discard]").hidden = untouched && !form().elements.change.value;
    forget();
    if (untouched) return say();
    const draft = JSON.stringify({ values: values(), once: form().elements.once.value, tried });
    kept = stored((all) => (all.setItem(prefix + changing, draft), true));
  }

  function finish() {
    finished = true;
    forget();
  }

  function putBack(draft) {
    const { once } = form().elements;
    const words = draft.values.words.trim();
    const listed = [...document.querySelectorAll(".own .written")].some((each) => each.textContent === words);
    // It arrived, and only the answer was lost.
    if (draft.tried && listed && draft.once !== once.value) return forget();
    if (draft.tried) [tried, once.value] = [true, draft.once];
    for (const box of boxes()) {
      const value = draft.values[box.name] ?? "";
      if (box.options && ![...box.options].some((each) => each.value === value)) box.add(new Option("", value));
      box.value = value;
    }
    say("Not sent yet. This is what you had written.");
    keep();
  }

  function pointToChanges() {
    const key = (stored(Object.keys) ?? []).find((each) => each.startsWith(prefix) && each !== prefix + changing);
    if (!key) return;
    const other = key.slice(prefix.length);
    const href = location.pathname + (other && `?${new URLSearchParams({ change: other })}`);
    say("Something else that you wrote was not sent. ", Object.assign(document.createElement("a"), { href, textContent: "Open it" }));
  }

  document.addEventListener("input", () => {
    tried = false;
    keep();
  });
  document.addEventListener("click", ({ target }) => target.closest("[data-discard]") && finish());

  // The form as it was sent may be off the page by the time of the answer.
  document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr } }) => {
    if (elt !== form()) return;
    tried = true;
    keep();
    say();
    xhr.addEventListener("load", () => xhr.getResponseHeader("HX-Redirect") && finish());
  });
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target !== form()) return;
    tried = false; // it was refused
    keep();
  });

  for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
    document.addEventListener(failure, ({ detail: { elt, xhr } }) => {
      const why = xhr.status === 404 ? "the referee is not taking orders from this link" : "the referee’s table did not answer";
      // The table did answer, so the page has not lost touch.
      if (xhr.status === 404 && elt.matches("form")) document.getElementById("trouble").hidden = true;
      if (elt === form()) say(`Not sent: ${why}. `, kept ? "Your words are kept in this browser, to send later." : ON_THE_PAGE);
      else if (elt.matches("form")) document.getElementById("not-done").textContent = `Not done: ${why}.`;
    });
  }

  const draft = stored((all) => JSON.parse(all.getItem(prefix + changing)));
  if (draft) putBack(draft);
  else pointToChanges();
}
