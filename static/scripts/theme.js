// Runs before the page is drawn, so that a dark table gets no white flash.
{
  const root = document.documentElement;
  root.classList.add("scripted");

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
    localStorage.setItem("marchwarden-theme", root.dataset.theme);
  });

  // The server dates things by the referee's clock, not its own. Players are given no cookie.
  if (!location.pathname.startsWith("/p/")) {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    const zone = `${timeZone}|${-new Date().getTimezoneOffset()}`;
    document.cookie = `marchwarden_zone=${zone}; path=/; max-age=31536000; samesite=lax`;
  }

  const chosen = localStorage.getItem("marchwarden-theme");
  if (chosen) root.dataset.theme = chosen;
}
