// Keeps the page of a pending debate up to date, and loads the whole record once there is one.
(() => {
  const PAUSE = 2000;
  const pending = (page) => page.querySelector("[data-pending]");
  let shown = pending(document).innerHTML;

  async function look() {
    const answer = await fetch(location.pathname);
    if (answer.status === 429 || answer.status >= 500) return true;
    const now = pending(new DOMParser().parseFromString(await answer.text(), "text/html"));
    if (!now) {
      location.reload();
      return false;
    }
    if (now.innerHTML !== shown) {
      shown = now.innerHTML;
      pending(document).replaceWith(now);
    }
    return true;
  }

  async function follow() {
    // The server may be restarting, and the debate will go on when it has.
    if (document.hidden || (await look().catch(() => true))) setTimeout(follow, PAUSE);
  }

  setTimeout(follow, PAUSE);
})();
