// Puts a map's tokens and names where map-layout.js finds room, at every zoom, and opens its stacks.
{
  const MARGIN = 12; // between a spot and the edge

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const name in attributes) made.setAttribute(name, attributes[name]);
    made.append(...children);
    return made;
  }

  function arrange(map, signal) {
    const [view, sheet, list, unnamed] = [".map-window", ".map-sheet", ".stack-list", ".map-unnamed"].map((part) => map.querySelector(part));
    const all = (selector) => [...sheet.querySelectorAll(selector)];
    // Each mark lies in an <svg> of its own, at a share of the picture's width and height.
    const spotIn = (holder, end = "") => ({ holder, end, share: ["x", "y"].map((axis) => parseFloat(holder.getAttribute(axis + end)) / 100) });
    const spotOf = (mark) => ({ mark, ...spotIn(mark.parentNode) });
    const labels = all(".pin-name, .battle-name").map(spotOf);
    const pins = all(".pin, .battle-spot").map((mark, n) => {
      const [battle, label] = [mark.matches(".battle-spot"), labels[n]];
      return { ...spotOf(mark), label, room: battle ? 12 : 8, urgent: battle || !!label.mark.querySelector(".note") };
    });
    const tokens = all(".token").map((mark) => {
      const radius = Number(mark.querySelector("circle")?.getAttribute("r") ?? mark.querySelector("rect").getAttribute("width") / 2);
      const colour = [...mark.classList].find((name) => !["token", "secret"].includes(name)) ?? "";
      const nose = mark.querySelector("path")?.transform.baseVal.getItem(0);
      return { ...spotOf(mark), radius, colour, heading: nose && (nose.angle * Math.PI) / 180 };
    });
    const arrows = [...all(".march path").map(spotOf), ...all(".march line").flatMap((line) => [spotIn(line, 1), spotIn(line, 2)])];
    const tethers = sheet.querySelector(".tethers");
    let stacks = new Map(); // from each one's button to its tokens
    let drawnOut = null;
    let opened = null;

    function measureNames() {
      for (const pin of pins) {
        const { x, y, width, height } = pin.label.mark.getBBox();
        pin.name = { across: width / 2 + 3, down: height / 2 + 0.5 };
        pin.label.middle = { x: x + width / 2, y: y + height / 2 };
      }
    }

    function stackOf({ tokens: crowd, x, y }) {
      const colours = [...new Set(crowd.map(({ colour }) => colour))];
      const arcs = colours.map((colour, n) =>
        shape("circle", { class: `arc ${colour}`, r: 12, pathLength: colours.length, "stroke-dasharray": `1 ${colours.length - 1}`, "stroke-dashoffset": -n }),
      );
      const title = shape("title", {}, `${crowd.length} together: ${crowd[0].mark.dataset.name} and ${crowd.length - 1} more`);
      const count = shape("text", { "font-size": crowd.length > 99 ? 9 : 12 }, crowd.length);
      const button = { class: "stack", role: "button", tabindex: 0, "aria-expanded": false, transform: `translate(${x} ${y})` };
      return shape("g", button, title, shape("circle", { r: 15 }), ...arcs, count);
    }

    function draw() {
      const { width, height } = sheet.getBoundingClientRect();
      if (!width || !height) return;
      const active = document.activeElement;
      const focused = stacks.get(list.contains(active) ? opened : active)?.[0] ?? tokens.find(({ mark }) => mark === active);
      close();
      for (const spot of [...pins, ...labels, ...tokens, ...arrows]) {
        spot.x = Math.min(Math.max(spot.share[0] * width, MARGIN), width - MARGIN);
        spot.y = Math.min(Math.max(spot.share[1] * height, MARGIN), height - MARGIN);
        spot.holder.setAttribute(`x${spot.end}`, `${(100 * spot.x) / width}%`);
        spot.holder.setAttribute(`y${spot.end}`, `${(100 * spot.y) / height}%`);
      }
      for (const token of tokens) token.alone = token === drawnOut || token.mark.hasAttribute("aria-current");
      const { marks, names } = layOutMap(width, height, pins, tokens);

      for (const pin of pins) {
        const [box, { mark, middle }] = [names.get(pin), pin.label];
        mark.classList.toggle("no-room", !box);
        if (box) mark.setAttribute("transform", `translate(${box.x - pin.x - middle.x} ${box.y - pin.y - middle.y})`);
      }
      const missing = pins.length - names.size;
      unnamed.textContent = missing ? `Zoom in for ${missing} more ${missing > 1 ? "names" : "name"}.` : "";

      for (const button of stacks.keys()) button.remove();
      stacks = new Map();
      for (const each of marks) {
        const [first] = each.tokens;
        let shown = first.mark;
        for (const { holder } of each.tokens) holder.toggleAttribute("hidden", each.tokens.length > 1);
        if (each.tokens.length > 1) {
          first.holder.before((shown = stackOf(each)));
          stacks.set(shown, each.tokens);
        } else shown.setAttribute("transform", `translate(${each.x - first.x} ${each.y - first.y})`);
        if (each.tokens.includes(focused)) shown.focus({ preventScroll: true });
      }
      tethers.setAttribute("d", marks.flatMap((each) => each.tokens.map(({ x, y }) => `M${x} ${y}L${each.x} ${each.y}`)).join(""));
    }

    function close() {
      const button = opened;
      opened = null;
      button?.setAttribute("aria-expanded", false);
      list.hidden = true;
    }

    // An army that is picked stands apart from its stack, and is then like any other token.
    function pick(token) {
      drawnOut = token;
      draw();
      const linked = token.mark.hasAttribute("href");
      if (!linked) token.mark.setAttribute("tabindex", -1);
      token.mark.focus();
      if (linked) token.mark.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    }

    function open(button) {
      close();
      const rows = stacks.get(button).map((token) => {
        const [row, badge, words] = ["button", "b", "span"].map((tag) => document.createElement(tag));
        row.type = "button";
        badge.className = token.colour;
        badge.textContent = token.mark.querySelector("text").textContent;
        words.textContent = token.mark.querySelector("title").textContent;
        row.append(badge, " ", words);
        row.addEventListener("click", () => pick(token));
        return row;
      });
      list.replaceChildren(...rows);
      list.hidden = false;
      button.setAttribute("aria-expanded", true);
      opened = button;
      const [frame, at, own] = [view, button, list].map((each) => each.getBoundingClientRect());
      const left = at.right + own.width < frame.right ? at.right + 2 : at.left - own.width - 2;
      const beside = left >= frame.left;
      const top = beside ? Math.max(Math.min(at.top, frame.bottom - own.height), frame.top) : at.bottom + 2;
      list.style.setProperty("left", `${beside ? left - frame.left : (frame.width - own.width) / 2}px`);
      list.style.setProperty("top", `${top - frame.top}px`);
      rows[0].focus();
    }

    sheet.addEventListener("click", (event) => {
      const button = event.target.closest(".stack");
      // While a pin is being placed, a click is for the ground beneath.
      if (!button || event.defaultPrevented || map.matches(".pinning")) return;
      event.stopPropagation();
      button === opened ? close() : open(button);
    });
    sheet.addEventListener("keydown", (event) => {
      if (!stacks.has(event.target) || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      open(event.target);
    });
    list.addEventListener("keydown", (event) => {
      const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling, Escape: opened }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      next?.focus();
      if (event.key === "Escape") close();
    });
    // A click that only closes the list does not also pin a place.
    view.addEventListener("click", (event) => {
      if (opened && !event.target.closest("a, .stack")) event.preventDefault();
    }, { capture: true });
    const leave = ({ target }) => list.contains(target) || opened?.contains(target) || close();
    document.addEventListener("click", leave, { signal });
    document.addEventListener("focusin", (event) => event.target === view || leave(event), { signal });

    // The names' size changes with the window's, and again when their font arrives.
    const redraw = () => {
      measureNames();
      draw();
    };
    const sizes = new ResizeObserver(redraw);
    sizes.observe(sheet);
    signal.addEventListener("abort", () => sizes.disconnect());
    document.fonts.addEventListener("loadingdone", redraw, { signal });
    map.classList.add("arranged");
  }

  // A player's map is drawn afresh whenever it changes.
  let gone = null;
  function meetMap() {
    const map = document.querySelector(".map:not(.arranged)");
    if (!map) return;
    gone?.abort();
    gone = new AbortController();
    arrange(map, gone.signal);
  }
  meetMap();
  for (const drawn of ["htmx:afterSettle", "map:drawn"]) document.addEventListener(drawn, meetMap);
}
