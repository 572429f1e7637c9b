// Pans and zooms the map, and turns clicks on it into the forms that pin places and start marches.
{
  let map;
  let lookingAt = () => null; // the zoom and the scroll of the map last drawn
  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

  function zoomable(view, sheet) {
    const picture = sheet.querySelector("img");
    const [width, height] = ["width", "height"].map((side) => picture.getAttribute(side));
    let zoom = 1;

    // The spot under (x, y), on the screen, stays there.
    function zoomTo(wanted, x, y) {
      const [frame, before] = [view.getBoundingClientRect(), sheet.getBoundingClientRect()];
      x ??= frame.left + frame.width / 2;
      y ??= frame.top + frame.height / 2;
      zoom = clamp(wanted, 1, Math.max(8, (2 * width * zoom) / before.width));
      map.style.setProperty("--zoom", zoom);
      const after = sheet.getBoundingClientRect();
      view.scrollBy(
        after.left + ((x - before.left) / before.width) * after.width - x,
        after.top + ((y - before.top) / before.height) * after.height - y,
      );
    }

    map.style.setProperty("--ratio", width / height);
    map.style.setProperty("--zoom", zoom);
    map.classList.add("live");

    // Saving reloads the referee's page, and a change redraws a player's. Neither loses their place.
    const key = `map:${location.pathname}:${picture.src}`;
    const here = () => [zoom, view.scrollLeft, view.scrollTop];
    let place = lookingAt();
    try {
      place ??= JSON.parse(sessionStorage.getItem(key));
      addEventListener("pagehide", () => view.isConnected && sessionStorage.setItem(key, JSON.stringify(here())));
    } catch {} // storage may be forbidden
    const [kept, left, top] = place ?? [1, 0, 0];
    zoomTo(kept);
    view.scrollTo(left, top);
    // Once it is off the page, it no longer knows how far it was scrolled.
    lookingAt = () => (place = view.isConnected ? here() : place);

    for (const button of map.querySelectorAll("[data-zoom]")) {
      button.addEventListener("click", () => zoomTo(zoom * button.dataset.zoom));
    }
    view.addEventListener("keydown", (event) => {
      const factor = { "+": 1.6, "=": 1.6, "-": 0.625, 0: 0 }[event.key];
      if (factor !== undefined && !event.ctrlKey && !event.metaKey) zoomTo(zoom * factor);
    });
    // A trackpad's pinch arrives as Ctrl and the wheel. The wheel alone scrolls, as everywhere.
    view.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoomTo(zoom * Math.exp(-clamp(event.deltaY, -30, 30) / 100), event.clientX, event.clientY);
    }, { passive: false });

    let pinch = null;
    function followFingers(event) {
      const [a, b] = event.touches;
      const last = pinch;
      pinch = b && {
        x: (a.clientX + b.clientX) / 2,
        y: (a.clientY + b.clientY) / 2,
        span: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1,
      };
      if (pinch && event.cancelable) event.preventDefault();
      if (!pinch || !last || event.type !== "touchmove") return;
      view.scrollBy(last.x - pinch.x, last.y - pinch.y);
      zoomTo((zoom * pinch.span) / last.span, pinch.x, pinch.y);
    }
    for (const type of ["touchstart", "touchmove"]) view.addEventListener(type, followFingers, { passive: false });

    let grip = null;
    let dragged = false;
    view.addEventListener("dragstart", (event) => event.preventDefault());
    view.addEventListener("pointerdown", ({ pointerType, button, clientX: x, clientY: y }) => {
      grip = pointerType === "mouse" && !button ? { x, y, left: view.scrollLeft, top: view.scrollTop } : null;
    });
    addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
      if (!grip) return;
      dragged ||= Math.hypot(x - grip.x, y - grip.y) > 5;
      if (dragged) view.scrollTo(grip.left + grip.x - x, grip.top + grip.y - y);
    });
    addEventListener("pointerup", () => {
      grip = null;
      setTimeout(() => (dragged = false)); // after the click that ends a drag
    });
    view.addEventListener("click", (event) => dragged && event.preventDefault(), { capture: true });
  }

  function commandable(view, sheet, slot) {
    const [hint, crosshair] = [map.querySelector("[role=status]"), map.querySelector(".crosshair")];
    const usualHint = hint.textContent;
    const open = (address, source) => htmx.ajax("GET", address, { source, target: slot });
    const pinForm = () => slot.querySelector("[data-pinning]")?.closest("form");
    let chosen = null;
    let marching = false; // the chosen army's panel is open

    function choose(token) {
      chosen?.removeAttribute("aria-current");
      chosen = token;
      marching = false;
      chosen?.setAttribute("aria-current", "true");
      map.classList.toggle("choosing", !!chosen);
      hint.textContent = chosen ? `${chosen.dataset.name}: choose a place, or the army again for other orders.` : usualHint;
    }

    // Each pin that is chosen in turn is the next stop.
    async function march(pin) {
      const stops = new URLSearchParams();
      const legs = marching ? [...slot.querySelectorAll(".leg")] : [];
      const filled = legs.map((leg) => leg.querySelectorAll("input")).filter(([to]) => to.value);
      for (const box of filled.flatMap((boxes) => [...boxes])) stops.set(box.name, box.value);
      stops.set(legs[filled.length]?.querySelector("input").name ?? "to", pin.dataset.name);
      await open(`${chosen.getAttribute("href")}?${stops}`, chosen);
      marching = true;
      hint.textContent = `${chosen.dataset.name}: give the days, or choose a place to go on to.`;
      const days = [...slot.querySelectorAll("form > .leg [name^=days]")].find((box) => !box.value);
      (days ?? slot.querySelector(".primary"))?.focus({ preventScroll: true });
    }

    function showSpot() {
      const form = pinForm();
      map.classList.toggle("pinning", !!form);
      crosshair.toggleAttribute("hidden", !form);
      for (const axis of form ? ["x", "y"] : []) {
        crosshair.setAttribute(axis, `${clamp(Number(form.elements[axis].value), 0, 100)}%`);
      }
    }

    function pinAt(x, y) {
      const box = sheet.getBoundingClientRect();
      const percent = (share) => Number((clamp(share, 0, 1) * 100).toFixed(2));
      const spot = { x: percent((x - box.left) / box.width), y: percent((y - box.top) / box.height) };
      const form = pinForm();
      if (form) {
        for (const axis in spot) form.elements[axis].value = spot[axis];
        form.dispatchEvent(new Event("input", { bubbles: true }));
        (form.elements.place ?? form.querySelector(".primary")).focus({ preventScroll: true });
      } else if (map.dataset.pinAt) open(`${map.dataset.pinAt}?${new URLSearchParams(spot)}`, view);
    }

    view.addEventListener("click", (event) => {
      if (event.defaultPrevented) return;
      const mark = event.target.closest("a[href]");
      event.preventDefault();
      // While a pin is being placed, a name or a token may be lying over the spot.
      if (pinForm() && event.detail && !event.target.matches(".reach, .head")) pinAt(event.clientX, event.clientY);
      else if (!mark) chosen ? choose(null) : pinAt(event.clientX, event.clientY);
      else if (mark.matches(".token") && mark !== chosen) choose(mark);
      else if (mark.matches(".pin, .pin-name") && chosen) march(mark);
      else {
        choose(null);
        open(mark.getAttribute("href"), mark);
      }
    });
    view.addEventListener("keydown", (event) => {
      if (event.key === "Escape") choose(null);
      if (event.key !== "Enter" || event.target !== view) return;
      event.preventDefault();
      const { left, top, width, height } = view.getBoundingClientRect();
      pinAt(left + width / 2, top + height / 2);
    });
    slot.addEventListener("input", showSpot);
    new MutationObserver(() => {
      showSpot();
      if (marching && !slot.firstElementChild) choose(null);
    }).observe(slot, { childList: true });
  }

  // A player's map is drawn afresh whenever it changes.
  function meetMap() {
    const found = document.querySelector(".map:not(.live)");
    if (!found) return;
    map = found;
    const [view, sheet] = [map.querySelector(".map-window"), map.querySelector(".map-sheet")];
    const slot = document.getElementById("map-slot");
    zoomable(view, sheet);
    // A battle is a plain link, which gives no order.
    sheet.addEventListener("click", (event) => event.target.closest(".battle-spot, .battle-name") && event.stopPropagation());
    if (slot) commandable(view, sheet, slot);
  }
  meetMap();
  document.addEventListener("htmx:beforeSwap", () => lookingAt());
  for (const drawn of ["htmx:afterSettle", "map:drawn"]) document.addEventListener(drawn, meetMap);
}
