// Panels, menus, and the Copy and Print buttons.
{
  let opener = null;

  function closePanel(slot) {
    slot.replaceChildren();
    opener?.focus();
  }

  // drafts.js reopens a panel unasked, so it must take neither the focus nor another's place.
  const unasked = (detail) => detail.requestConfig?.triggeringEvent?.type === "reopen";

  // One panel at a time, so that no two fields share an id.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (unasked(detail) && document.querySelector(".slot .panel")) detail.shouldSwap = false;
    if (!detail.shouldSwap || !detail.target.matches(".slot")) return;
    const link = detail.requestConfig.elt;
    opener = link.closest(".menu")?.querySelector("summary") ?? link;
    document.querySelectorAll(".slot").forEach((slot) => slot.replaceChildren());
  });

  document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
    if (!target.matches(".slot, .panel") || unasked(detail)) return;
    target.querySelector("input:not([type=hidden]), select, textarea")?.focus();
  });

  // "Everyone" goes with no other tick, and a unit is hidden from its own players or it is not.
  document.addEventListener("change", ({ target }) => {
    if (!target.checked) return;
    const { alone } = target.dataset;
    const others = alone
      ? [...target.form.querySelectorAll("[data-alone]")].filter((box) => [box.value, target.value].includes(alone))
      : target.closest(".grid :is(.hidden, .own)")?.parentElement.querySelectorAll(":is(.hidden, .own) input");
    for (const box of others ?? []) {
      if (box !== target && box.checked) box.click();
    }
  });

  // navigator.clipboard is missing on plain HTTP, which is how the table's network gets here.
  function copy(button) {
    const source = document.getElementById(button.dataset.copy);
    const text = source.value ?? source.textContent;
    const fill = (event) => {
      event.preventDefault();
      event.clipboardData.setData("text/plain", text);
      if ("rich" in button.dataset) event.clipboardData.setData("text/html", text);
    };
    document.addEventListener("copy", fill);
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    const said = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    document.removeEventListener("copy", fill);
    button.firstChild.textContent = document.getElementById("announcer").textContent = said;
    setTimeout(() => (button.firstChild.textContent = "Copy"), 2000);
  }

  document.addEventListener("click", (event) => {
    const { target } = event;
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (!menu.firstElementChild.contains(target)) menu.open = false;
    }
    if (!target.closest(".jump")) document.querySelector(".jump .matches")?.remove();
    if (target.closest("[data-copy]")) copy(target.closest("[data-copy]"));
    if (target.closest("[data-print]")) print();
    if (target.closest(".slot [data-close]")) {
      event.preventDefault();
      closePanel(target.closest(".slot"));
    }
  });

  document.addEventListener("keydown", ({ key }) => {
    const menu = key === "Escape" && document.querySelector(".menu[open]");
    if (!menu) return;
    if (menu.contains(document.activeElement)) menu.firstElementChild.focus();
    menu.open = false;
  });

  // Or it would cover whatever Tab reaches next.
  document.addEventListener("keyup", ({ key, target }) => {
    const menu = key === "Tab" && document.querySelector(".menu[open]");
    if (menu && !menu.contains(target)) menu.open = false;
  });

  // As `folded` in words.py.
  const PLAIN = { æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ħ: "h", ß: "ss", ς: "σ" };
  const folded = (text) =>
    text
      .replace(/[’‘ʼʻ`´′]/g, "'")
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[\u0300-\u036f]/g, "")
      .replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const stops = [...document.querySelectorAll(".jump input, .jump a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (key === "Escape") document.querySelector(".jump .matches")?.remove();
    const typing = target.matches("input, textarea, select");
    const next = key === "/" && !typing ? stops[0] : step && stops.includes(target) && stops[stops.indexOf(target) + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });

  document.addEventListener("input", ({ target }) => {
    if (!target.matches("[data-sift]")) return;
    const wanted = folded(target.value);
    for (const label of target.nextElementSibling.children) {
      label.hidden = !folded(label.textContent).includes(wanted) && !label.control.checked;
    }
  });

  // A reload keeps its place on the page, and an offer is made only once.
  const offer = document.querySelector("[data-offer]");
  // The browser goes back to that place just after pageshow.
  if (offer) addEventListener("pageshow", () => setTimeout(() => offer.scrollIntoView({ block: "center" }), 50));

  document.querySelector(".tabs [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
}

// Typing +200 in a store's box replaces what it holds, as in the grid.
document.addEventListener("focusin", ({ target }) => target.matches?.("input.store") && target.select());
