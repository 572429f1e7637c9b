// Steps through the war by the arrow keys, and keeps the slider with the map.
{
  const slider = document.getElementById("slider");
  let worded = false; // the map in words is open

  document.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // In the map they pan, and with Alt they are the browser's Back and Forward.
    const taken = event.target.closest(".map-window, .stack-list, input:not(#slider), textarea, select");
    if (!way || taken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (event.shiftKey) return document.getElementById(way < 0 ? "earlier-event" : "later-event").click();
    slider.value = Number(slider.value) + way;
    slider.dispatchEvent(new Event("input"));
  });

  document.addEventListener("htmx:beforeSwap", () => (worded = !!document.querySelector(".map details[open]")));
  document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
    if (target.id !== "then") return;
    const when = document.getElementById("when");
    const date = when.querySelector("h1").textContent;
    // It may have been dragged further since it asked.
    if (detail.requestConfig.elt !== slider) slider.value = when.dataset.now;
    slider.setAttribute("aria-valuetext", date);
    document.getElementById("announcer").textContent = date;
    document.getElementById("stay")?.setAttribute("value", when.dataset.now);
    target.querySelector("details")?.toggleAttribute("open", worded);
  });
}
