// Marks what is new since this browser last showed the page. The server draws one page for
// everyone, so the browser remembers: only digests, and only the end of the link.
{
  const [, , token, ...page] = location.pathname.split("/");
  const key = `news:${token.slice(-6)}:${page.join("/")}`;
  const firstPage = (new URLSearchParams(location.search).get("page") ?? "1") === "1";
  let before = null;

  // Things that read alike are counted from the oldest, which comes last.
  function marked() {
    const times = new Map();
    return [...document.querySelectorAll("[data-mark]")].reverse().map((element) => {
      const { mark } = element.dataset;
      times.set(mark, (times.get(mark) ?? 0) + 1);
      return [`${mark}-${times.get(mark)}`, element];
    });
  }

  function showNews() {
    const shown = marked();
    const marks = shown.map(([mark]) => mark);
    try {
      // On a first visit nothing is new.
      before ??= new Set(JSON.parse(localStorage.getItem(key)) ?? marks);
      // What arrives in a tab that nobody is looking at has not been seen.
      if (marks.length && !document.hidden) localStorage.setItem(key, JSON.stringify(marks));
    } catch {
      return; // storage may be forbidden
    }
    for (const [mark, element] of shown) {
      if (before.has(mark) || element.querySelector(".new-mark")) continue;
      const badge = Object.assign(document.createElement("span"), { className: "new-mark", textContent: "New" });
      (element.querySelector(".label") ?? element).append(" ", badge);
    }
  }

  if (firstPage) {
    showNews();
    document.addEventListener("htmx:afterSettle", showNews);
    document.addEventListener("visibilitychange", showNews);
  }
}
