// The battle page must not post the usual losses while other ones wait, unsent, in the aftermath.
{
  const tabs = new BroadcastChannel("aftermath");
  const brief = () => document.querySelector("form.as-it-stands");
  const momentOf = (form) => ({ path: new URL(form.action).pathname, revision: form.elements.revision.value });

  // drafts.js keeps it, for this tab alone. Storage may be forbidden.
  function hasDraft({ path, revision }) {
    try {
      return JSON.parse(sessionStorage.getItem(`draft:${path}`))?.values.revision[0] === revision;
    } catch {
      return false;
    }
  }

  function standAside({ path, revision }) {
    const form = brief();
    if (!form || momentOf(form).path !== path || momentOf(form).revision !== revision) return;
    form.remove();
    document.getElementById("changes-waiting").hidden = false;
  }

  function look() {
    if (!brief()) return;
    const moment = momentOf(brief());
    if (hasDraft(moment)) standAside(moment);
    else tabs.postMessage({ asked: moment });
  }

  function tell(moment) {
    if (hasDraft(moment)) tabs.postMessage({ waiting: moment });
  }

  tabs.onmessage = ({ data: { asked, waiting } }) => (asked ? tell(asked) : standAside(waiting));
  document.addEventListener("htmx:afterSwap", look);
  addEventListener("pageshow", look);
  // On the window, so that the draft has been kept by now.
  addEventListener("input", ({ target }) => target.form?.id === "aftermath" && tell(momentOf(target.form)));
}
