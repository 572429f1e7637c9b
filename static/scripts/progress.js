// Shows how an upload is going, and that a download is being made.
{
  const QUICK = 400; // milliseconds; a bar for less would only flicker
  const WAITING = "marchwarden_waiting"; // a cookie, which the download's answer takes away
  const bars = new Map();

  function stop(owner) {
    clearTimeout(bars.get(owner)?.timer);
    bars.get(owner)?.line.remove();
    bars.delete(owner);
  }

  // With no `share`, the bar only shows that something is happening.
  function show(owner, words, share) {
    if (!bars.has(owner)) {
      const line = Object.assign(document.createElement("p"), { className: "progress" });
      line.append(document.createElement("progress"), document.createElement("span"));
      const appear = () => {
        owner.matches("form") ? owner.append(line) : (owner.closest(".actions, p") ?? owner).after(line);
        line.scrollIntoView({ block: "nearest" });
        document.getElementById("announcer").textContent = line.textContent;
      };
      bars.set(owner, { line, timer: setTimeout(appear, QUICK) });
    }
    const [bar, label] = bars.get(owner).line.children;
    label.textContent = bar.ariaLabel = words;
    share === undefined ? bar.removeAttribute("value") : (bar.value = share);
  }

  const hasFile = (form) => form.matches("form") && [...form.querySelectorAll("[type=file]")].some((box) => box.files.length);
  const megabytes = (bytes) => (bytes / 2 ** 20).toFixed(1);

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (hasFile(detail.elt)) detail.timeout = 0; // on a slow line it can take minutes
  });

  document.addEventListener("htmx:beforeSend", ({ detail: { xhr, elt: form } }) => {
    if (!hasFile(form)) return;
    show(form, "Sending…");
    document.getElementById("trouble").hidden = true; // it was about the last try
    // Once all is sent it is too late, and the answer shows what came of it.
    const [cancel, abort] = [form.querySelector("[data-close]"), () => xhr.abort()];
    cancel?.addEventListener("click", abort);
    xhr.upload.addEventListener("loadend", () => cancel?.removeEventListener("click", abort));
    xhr.upload.addEventListener("progress", ({ loaded, total }) => {
      if (loaded < total) show(form, `Sent ${megabytes(loaded)} of ${megabytes(total)} MB`, loaded / total);
      else show(form, "Sent. Working on it…");
    });
    xhr.addEventListener("loadend", () => stop(form));
  });

  // On the window, so that htmx and requests.js have had their say.
  addEventListener("submit", ({ target: form, defaultPrevented }) => {
    if (!defaultPrevented && hasFile(form)) show(form, "Reading the file…");
  });

  // Once it begins, the browser shows the rest: its length is sent ahead.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-slow]");
    if (!link) return;
    document.cookie = `${WAITING}=1; path=/; max-age=120; samesite=lax`;
    show(link, "Making the download…");
    const watch = setInterval(() => {
      if (document.cookie.includes(`${WAITING}=`)) return;
      clearInterval(watch);
      stop(link);
    }, 100);
  });

  addEventListener("pagehide", () => [...bars.keys()].forEach(stop));
}
