// The battle page: Enter answers the question, and focus lands on the next one.
{
  const table = document.getElementById("table");

  function focusQuestion() {
    const question = table.querySelector(".question");
    // On a phone, a focused box would raise the keyboard over the dice.
    const next = question.querySelector("[data-next]") ? "[data-next]" : "input:not([type=hidden])";
    const boxes = matchMedia("(pointer: coarse)").matches ? ".primary" : next;
    (question.querySelector(boxes) ?? question.querySelector(".primary")).focus();
    // What has just happened heads the question, and must not be scrolled away to show its button.
    if (question.getBoundingClientRect().top < 0) question.scrollIntoView();
  }

  table.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target !== table) return;
    focusQuestion();
    document.getElementById("odds-now")?.dispatchEvent(new Event("stepped"));
  });

  // The next question arrives between the two clicks of a double click, or as a key repeats.
  table.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("button, [data-zone]")) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, { capture: true });
  table.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.repeat) event.preventDefault();
  });

  table.addEventListener("click", ({ target }) => {
    const zone = target.closest("[data-zone]")?.dataset.zone;
    if (zone) table.querySelector(`.moves [value="${zone}"]`)?.click();
    if (target.dataset.verdict) {
      target.parentElement.querySelector("input").value = target.dataset.verdict;
      target.dispatchEvent(new Event("input", { bubbles: true })); // as if typed, for the draft
      target.form.querySelector(".primary").focus();
    }
  });

  // Under other rules, what the units that are ticked off add up to.
  function addUp(list) {
    const ticked = [...list.querySelectorAll(":checked")];
    const output = list.querySelector("output");
    const sum = (name) => ticked
      .reduce((total, box) => total + Number(box.dataset[name]), 0)
      .toLocaleString("en", { maximumFractionDigits: 2 });
    const { measure } = output.dataset;
    const heads = `${sum("heads")} ${sum("heads") === "1" ? "head" : "heads"}`;
    const total = measure ? `${sum("strength")} ${measure}, ${heads}` : heads;
    output.textContent = ticked.length ? `${ticked.length} ticked: ${total}` : "";
  }
  const addAllUp = () => table.querySelectorAll(".whole-units").forEach(addUp);
  for (const kind of ["input", "change", "htmx:afterSettle"]) table.addEventListener(kind, addAllUp);
  addEventListener("pageshow", addAllUp);

  focusQuestion();
}
