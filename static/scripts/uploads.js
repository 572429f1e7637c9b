// Holds back files that are too large. The server could only refuse them after a long wait, or cut them off.
{
  const FILE_BOX = "input[data-most]";

  function refusalOf({ files, dataset }) {
    const large = [...files].find((file) => file.size > dataset.most);
    if (large) return `“${large.name}” is too large. ${dataset.refusal}`;
    const total = [...files].reduce((sum, file) => sum + file.size, 0);
    if (total <= dataset.mostTogether) return null;
    return `Together these are over ${dataset.mostTogether / 2 ** 20} MB. Add fewer at once.`;
  }

  // As the `errors` macro draws the server's refusals, and in their place.
  function check(box) {
    const [refusal, id] = [refusalOf(box), `${box.id}_error`];
    const described = (box.getAttribute("aria-describedby") ?? "").split(" ").filter((each) => each !== id);
    document.getElementById(id)?.remove();
    box.ariaInvalid = refusal ? "true" : null;
    box.setAttribute("aria-describedby", [...described, ...(refusal ? [id] : [])].join(" ").trim());
    if (!refusal) return true;
    const message = Object.assign(document.createElement("p"), { id, className: "wrong", role: "alert" });
    message.textContent = refusal;
    box.closest(".field").append(message);
    message.scrollIntoView({ block: "nearest" });
    return false;
  }

  document.addEventListener("change", ({ target }) => target.matches(FILE_BOX) && check(target));

  // Captured, so that it comes before htmx and requests.js.
  document.addEventListener(
    "submit",
    (event) => {
      const box = [...event.target.querySelectorAll(FILE_BOX)].find((each) => !check(each));
      if (!box) return;
      event.preventDefault();
      event.stopPropagation();
      box.value = ""; // not every browser lets a choice be taken back, and the rest may do without it
      box.focus();
    },
    { capture: true },
  );
}
