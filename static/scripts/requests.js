// Says why a request failed, and announces what the server answers.
{
  const trouble = document.getElementById("trouble");
  const noAnswer = trouble.textContent;

  // In the words of the server's own error page, if it sent one. Players have only to wait.
  const complain = (html) => {
    const page = new DOMParser().parseFromString(html ?? "", "text/html");
    const why = trouble.closest(".for-players") ? null : page.querySelector("[data-why]");
    const title = page.querySelector("h1")?.textContent;
    trouble.textContent = why ? `${title}. ${why.textContent}` : noAnswer;
    trouble.hidden = false;
  };

  // Watching for players' dice says nothing about whether the referee's own step was saved.
  const unasked = ({ elt }) => elt.matches("[data-unasked]");

  for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
    document.addEventListener(failure, ({ detail }) => unasked(detail) || complain(detail.xhr.responseText));
  }
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.xhr.status < 400 && !unasked(detail)) trouble.hidden = true;
  });

  // A plain form that cannot reach the server would be replaced by the browser's error page.
  let reached = null;
  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.method !== "post" || form === reached) return;
    if (!("requestSubmit" in form)) return; // Safari before 16 sends it unchecked
    event.preventDefault();
    const answer = await fetch("/healthz").catch(() => null);
    if (!answer?.ok) return complain(await answer?.text());
    trouble.hidden = true;
    reached = form;
    form.requestSubmit(event.submitter);
    reached = null;
  });

  // An address that is shared should not be mostly empty boxes.
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.verb !== "get") return;
    for (const [name, value] of [...detail.formData]) {
      if (value === "") detail.formData.delete(name);
    }
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    const news = [...target.querySelectorAll("[data-announce]")].map((each) => each.innerText);
    if (news.length) document.getElementById("announcer").textContent = news.join(" ");
  });

  // A phone that wakes asks at once, without waiting for the next poll.
  const wake = () => document.hidden || htmx.trigger(document.body, "wake");
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
}
