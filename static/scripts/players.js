// Back must not bring up what the referee has since taken away. Browsers may keep a page that was
// left even when told not to store it.
addEventListener("pagehide", ({ persisted }) => {
  if (persisted) document.body.replaceChildren();
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) location.reload();
});

// Nor may the last thing read out linger once it is off the page.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.serverResponse) document.getElementById("announcer").textContent = "";
});

// A refused roll or order has words of its own, and is no sign that the table is out of reach.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (["not-rolled", "not-done", "writing"].includes(detail.target.id) && [409, 429].includes(detail.xhr.status)) {
    Object.assign(detail, { shouldSwap: true, isError: false });
  }
});
