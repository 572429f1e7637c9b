// Keeps the players' box in step with what they know, and turns taps on their map into a route.
{
  const form = () => document.getElementById("writing");
  const stops = () => [...form().querySelectorAll(".stops input")];
  const copied = new WeakMap(); // the markup that each part of the box was last filled from

  function copy(template, into) {
    const markup = template?.innerHTML ?? "";
    if (copied.get(into) === markup) return false;
    copied.set(into, markup);
    into.replaceChildren(...(template ? [template.content.cloneNode(true)] : []));
    return true;
  }

  function offer(select) {
    const chosen = select.value;
    if (!copy(document.querySelector(`[data-choices=${select.name}]`), select)) return;
    // A letter must not turn into an order unnoticed, so a choice that has gone stays, to be refused.
    if (![...select.options].some(({ value }) => value === chosen)) select.add(new Option(chosen && "Choose again", chosen));
    select.value = chosen;
  }

  function drawRoute() {
    const marks = form().querySelector(".map-marks");
    if (!marks) return;
    const named = (kind, name) => [...marks.querySelectorAll(kind)].find((each) => each.dataset.name === name);
    const pins = stops().map(({ value }) => named(".pin", value)).filter(Boolean);
    for (const pin of marks.querySelectorAll(".pin")) pin.classList.toggle("on-route", pins.includes(pin));
    for (const old of marks.querySelectorAll(".planned")) old.remove();
    const spots = [named(".token", form().elements.army.value), ...pins].filter(Boolean).map((each) => each.parentNode);
    spots.slice(1).forEach((to, n) => {
      const line = document.createElementNS(marks.namespaceURI, "line");
      for (const axis of ["x", "y"]) {
        line.setAttribute(`${axis}1`, spots[n].getAttribute(axis));
        line.setAttribute(`${axis}2`, to.getAttribute(axis));
      }
      line.classList.add("planned");
      marks.prepend(line);
    });
  }

  function refresh() {
    const { to, army } = form().elements;
    const [route, routed] = [form().querySelector(".route"), stops().some(({ value }) => value)];
    [to, army].forEach(offer);
    army.disabled = army.closest(".field").hidden = !!to.value;
    route.disabled = route.hidden = !!to.value || !(army.value || routed);
    route.querySelector("[data-unstop]").hidden = !routed;
    // The picture is fetched only once it is wanted.
    if (copy(route.hidden ? null : document.querySelector("[data-route-map]"), route.querySelector(".route-map"))) {
      document.dispatchEvent(new Event("map:drawn"));
    }
    drawRoute();
  }

  function fill(box, name) {
    box.value = name;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  document.addEventListener("click", ({ target, defaultPrevented }) => {
    const pin = target.closest(".route-map .pin, .route-map .pin-name");
    const last = stops().filter(({ value }) => value).pop();
    if (last && target.closest("[data-unstop]")) fill(last, "");
    if (!pin || defaultPrevented || pin.dataset.name === last?.value) return;
    const next = stops()[stops().indexOf(last) + 1];
    if (next) fill(next, pin.dataset.name);
    form().querySelector(".map-bar [role=status]").textContent = next
      ? `To ${pin.dataset.name}. Tap another to go on.`
      : `A route has at most ${stops().length} stops.`;
  });
  // Enter takes a suggested place, and must not send half an order.
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches(".stops input")) event.preventDefault();
  });
  document.addEventListener("input", refresh);
  document.addEventListener("htmx:afterSettle", refresh);
  refresh();
}
