// Keeps what is typed in a form until it is saved or cancelled, and puts it back when the form returns.
{
  const { referee, method, login, logout } = document.currentScript.dataset;
  const here = location.pathname + location.search;
  const blanks = new WeakMap(); // each form's values before anything was typed
  const finished = new Set(); // saved or cancelled, though still on the page
  const [arrival] = performance.getEntriesByType("navigation");
  let opener = null;

  // Drafts hold secrets, so they stay in this tab. Storage may be forbidden, or full.
  function stored(use) {
    try {
      return use(sessionStorage);
    } catch {
      return null;
    }
  }
  const read = (key) => stored((all) => JSON.parse(all.getItem(`draft:${key}`)));
  const forget = (key) => stored((all) => all.removeItem(`draft:${key}`));
  const keys = () => (stored(Object.keys) ?? []).filter((key) => key.startsWith("draft:")).map((key) => key.slice(6));
  const forgetAll = () => keys().forEach(forget);
  function write(key, value) {
    forget(key); // if this one does not fit, an older one must not pass for it
    stored((all) => all.setItem(`draft:${key}`, JSON.stringify(value)));
  }

  function actionOf(form) {
    const { pathname, search } = new URL(form.getAttribute("action") ?? "", location);
    return pathname + search;
  }

  // A rematch posts where a blank set-up does, but must not be overwritten by its draft.
  function keyOf(form) {
    const action = actionOf(form);
    return form.matches("[hx-post]") || action === here ? action : `${action} from ${here}`;
  }

  // A "-shape", or whatever is marked fresh, tells the server what the page has now, so it is never put back.
  const UNKEPT = "button, [type=password], [type=file], [name=csrfmiddlewaretoken], [name$=-shape], [data-fresh]";
  const boxesOf = (form) => [...form.elements].filter((box) => box.name && !box.matches(UNKEPT));
  const choicesOf = (box) => (box.options ? [...box.options] : box.matches("[type=checkbox], [type=radio]") && [box]);
  const same = (one = [], other = []) => one.join("\0") === other.join("\0");

  function valuesOf(form) {
    const values = {};
    for (const box of boxesOf(form)) {
      const choices = choicesOf(box);
      const held = choices ? choices.filter((each) => each.checked || each.selected) : [box];
      (values[box.name] ??= []).push(...held.map((each) => each.value));
    }
    return values;
  }

  // A browser may have refilled the boxes already, but it leaves a form's markup as it was drawn.
  const drawnWith = (form) => valuesOf(new DOMParser().parseFromString(form.outerHTML, "text/html").forms[0]);

  function differences(form, one, other) {
    return boxesOf(form).filter((box) => box.type !== "hidden" && !same(one[box.name], other[box.name]));
  }

  // At the table, what each box asks for.
  function questionsOf(form) {
    const { question } = form.dataset;
    return question && Object.fromEntries(boxesOf(form).map((box) => [box.name, `${question} ${box.dataset.dice}`]));
  }

  function keep(form) {
    if (!blanks.has(form) || finished.has(form)) return;
    const [key, values, blank] = [keyOf(form), valuesOf(form), blanks.get(form)];
    if (!form.querySelector("[data-stand-in]") && !differences(form, values, blank).length) return forget(key);
    const panel = form.closest(".slot") && { opener, page: location.pathname, at: Date.now() };
    write(key, { values, blank, panel, questions: questionsOf(form) });
  }

  function fill(form, values) {
    const boxes = boxesOf(form);
    for (const box of boxes.filter(({ name }) => name in values)) {
      const [wanted, choices] = [values[box.name], choicesOf(box)];
      if (!choices) box.value = wanted[0] ?? "";
      for (const each of choices || []) each[box.options ? "selected" : "checked"] = wanted.includes(each.value);
    }
    // Some boxes come only with a preview, which draws them with whatever these send it.
    const present = new Set(boxes.map(({ name }) => name));
    for (const name of Object.keys(values).filter((each) => !present.has(each))) {
      for (const value of values[name].filter(Boolean)) {
        const standIn = Object.assign(document.createElement("input"), { type: "hidden", name, value });
        standIn.dataset.standIn = "";
        form.append(standIn);
      }
    }
  }

  function putBack(form, draft) {
    const [key, fresh] = [keyOf(form), blanks.get(form)];
    let { values, blank } = draft;
    if (draft.questions) {
      // Dice stand for as long as the same ones are asked for, whatever is ruled meanwhile.
      const questions = questionsOf(form);
      const stands = ([name, held]) => draft.questions[name] === questions[name] && !same(held, blank[name]);
      [values, blank] = [Object.fromEntries(Object.entries(values).filter(stands)), fresh];
      if (!Object.keys(values).length) return forget(key);
    } else if (!same(values.revision, fresh.revision)) {
      // Losses answer one moment of a battle. A ruling may outlast it.
      if (!form.matches(".panel")) return forget(key);
      delete values.revision;
      if (!values.seen) {
        // Its untouched boxes are out of date, but a correction is still about the same roll.
        const typed = ([name, held]) => ["once", "roll"].includes(name) || !same(held, blank[name]);
        [values, blank] = [Object.fromEntries(Object.entries(values).filter(typed)), fresh];
      }
    }
    const changed = differences(form, { ...fresh, ...values }, fresh);
    // Already there: it was saved after all, or this page is a refusal, sent again.
    if (!changed.length && method !== "POST" && Object.keys(values).every((name) => name in fresh)) return forget(key);
    blanks.set(form, blank);
    fill(form, values);
    for (const box of changed) box.closest("details")?.setAttribute("open", "");
    const notice = document.getElementById("put-back").content.firstElementChild.cloneNode(true);
    const heading = form.querySelector(".panel > :is(h1, h2), #asked");
    if (heading) heading.after(notice);
    else form.prepend(notice);
    document.getElementById("announcer").append(" ", notice.firstElementChild.textContent);
    form.dispatchEvent(new Event("input", { bubbles: true })); // previews catch up
  }

  // `refused` names a form that the server has just drawn with what was sent.
  function meetForms(refused) {
    for (const form of document.querySelectorAll("main form[method=post]:not(.moves)")) {
      // A name typed to confirm a deletion is meant to be typed afresh.
      const confirms = form.matches("[data-no-draft]");
      if (!referee || blanks.has(form) || confirms || form.querySelector("[type=password]")) continue;
      const [key, values] = [keyOf(form), drawnWith(form)];
      const draft = read(key);
      blanks.set(form, values);
      if (!draft) continue;
      if (key === refused && same(draft.values.revision, values.revision)) {
        blanks.set(form, draft.blank);
        keep(form);
      } else if (key === refused && draft.questions) forget(key); // it was answered
      else putBack(form, draft);
    }
  }

  // Only one panel can be open, so it is the one last typed in.
  function reopenPanel() {
    const links = [...document.querySelectorAll("a[hx-get]")];
    const [latest] = keys()
      .map((key) => ({ key, ...read(key)?.panel }))
      .map((panel) => ({ ...panel, source: links.find((link) => link.getAttribute("hx-get") === panel.opener) }))
      .filter(({ page, source }) => source && page === location.pathname)
      .sort((one, other) => other.at - one.at);
    if (latest) htmx.ajax("GET", latest.key, { source: latest.source, event: new Event("reopen") });
  }

  function finish(form) {
    finished.add(form);
    forget(keyOf(form));
  }

  // After Back, a browser refills a saved form and reports it as input, though nobody has touched it.
  let touched = false;
  for (const touch of ["pointerdown", "click", "keydown", "beforeinput"]) {
    document.addEventListener(touch, () => (touched = true), { capture: true });
  }
  document.addEventListener("input", ({ target, isTrusted }) => {
    if (touched || !isTrusted) keep(target.closest("form"));
  });

  document.addEventListener("click", ({ target }) => {
    const form = target.closest("[data-close], [data-discard]")?.closest("form");
    if (!form) return;
    finish(form);
    if (!target.closest("[data-discard]")) return;
    if (form.closest(".slot")) htmx.ajax("GET", actionOf(form), { target: form, swap: "outerHTML" });
    else location.replace(here);
  });

  // The form that a request sends, as against one that it only previews.
  const sentBy = ({ elt, verb }) => (verb === "post" && elt.matches("form, button") ? elt.closest("form") : null);

  // Heard on the request itself, as its panel may be closed before the answer comes.
  document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
    const form = sentBy(requestConfig);
    if (!form || form.dataset.question) return; // an answer is sent elsewhere only if it is stale
    xhr.addEventListener("load", () => {
      const next = xhr.getResponseHeader("HX-Redirect");
      if (next ? new URL(next, location).pathname !== login : xhr.getResponseHeader("HX-Refresh")) finish(form);
    });
  });

  document.addEventListener("htmx:beforeSwap", ({ detail: { target, shouldSwap, requestConfig } }) => {
    if (!shouldSwap || requestConfig.verb !== "get") return;
    if (target.matches(".slot")) opener = requestConfig.elt.getAttribute("hx-get");
    // Exchanged for another kind of change: its draft waits, but does not reopen by itself.
    const draft = target.matches(".panel") && read(keyOf(target));
    if (draft) write(keyOf(target), { ...draft, panel: null });
  });

  document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
    for (const standIn of document.querySelectorAll("[data-stand-in]")) {
      if (standIn.form.querySelector(`[name="${CSS.escape(standIn.name)}"]:not([data-stand-in])`)) standIn.remove();
    }
    const form = target.closest("form");
    if (form && read(keyOf(form))) keep(form); // a preview may have added boxes
    const sent = detail.requestConfig && sentBy(detail.requestConfig);
    meetForms(sent && keyOf(sent));
    if (target.id === "table") reopenPanel();
  });

  const tabs = new BroadcastChannel("logged out");
  tabs.onmessage = forgetAll;

  // On the window, so that htmx and requests.js have had their say.
  addEventListener("submit", ({ target: form, defaultPrevented }) => {
    if (defaultPrevented) return;
    if (actionOf(form) === logout) {
      forgetAll();
      tabs.postMessage("");
    } else if (blanks.has(form)) write("sent", { key: keyOf(form), action: actionOf(form) });
  });

  // Only the next page can tell what became of a plain form.
  function settleSent() {
    const sent = read("sent");
    forget("sent");
    if (!sent) return null;
    const [draft, lockedOut] = [read(sent.key), location.pathname === login];
    const refused = method === "POST" && here === sent.action && arrival?.type !== "back_forward";
    if (document.querySelector("[data-saved]") || lockedOut || refused) forget(sent.key);
    if (draft && (lockedOut || refused)) write(sent.action, draft); // where the form is shown next
    return refused ? sent.action : null;
  }

  // Back shows a page as it was left, though its draft may have been saved since.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    forget("sent");
    finished.clear();
    for (const notice of document.querySelectorAll(".put-back")) {
      if (!read(keyOf(notice.closest("form")))) notice.remove();
    }
  });

  // After a login expires, someone else may be the next to log in.
  if (referee && read("referee") !== referee) {
    forgetAll();
    write("referee", referee);
  }
  // A form that the browser refills after Back may have been sent, so it must have the key that it had.
  const once = document.querySelector("form[data-refilled] [name=once]");
  if (once && arrival?.type === "back_forward") once.value = history.state?.once ?? once.value;
  meetForms(settleSent());
  if (once) history.replaceState({ once: once.value }, "");
  document.addEventListener("DOMContentLoaded", reopenPanel);
}
