// The keyboard of the review queue, and small comforts for the forms. Everything works without it.

(() => {
  "use strict";

  const root = document.documentElement;

  // A browser may refuse storage, and then nothing is remembered.
  const memory = (store) => ({
    get(key) { try { return window[store].getItem(key); } catch { return null; } },
    set(key, value) { try { window[store].setItem(key, value); } catch { /* as above */ } },
  });
  const forGood = memory("localStorage");
  const forNow = memory("sessionStorage");

  root.classList.add("scripted");
  root.classList.toggle("keyed", forGood.get("keys") !== "off");

  // Forms

  // What was sent and did not go through is put back when the reader comes back for it.
  const subjectOf = ({ elements }) => [location.pathname, elements.topic?.value, elements.group?.value].join();
  function restore({ subject, choice, ...typed }) {
    const radio = [...document.querySelectorAll(".act [name=choice]")].find(
      (found) => found.value === choice && subjectOf(found.form) === subject,
    );
    if (!radio) return;
    radio.checked = true;
    radio.closest("details")?.setAttribute("open", "");
    for (const name of ["why", "who", "a", "b"]) if (typed[name]) radio.form.elements[name].value = typed[name];
  }

  if (document.querySelector(".just-done")) forNow.set("unsent", "");
  if (forNow.get("unsent") && performance.getEntriesByType("navigation")[0]?.type === "back_forward") {
    restore(JSON.parse(forNow.get("unsent")));
  }

  const actionOf = (form) => new URLSearchParams(form.elements.choice?.value).get("action");

  // In the queue, the last reason for the same sort of act is offered, and typing replaces it.
  function choose(choice) {
    const { form } = choice;
    const { why } = form.elements;
    choice.checked = true;
    if (form.closest(".item") && why.value === (why.dataset.offered ?? "")) {
      why.value = why.dataset.offered = forNow.get(`why ${actionOf(form)}`) ?? "";
    }
    why.focus();
    why.select();
    return true;
  }

  document.addEventListener("submit", ({ target: form }) => {
    if (form.method !== "post") return;
    if (form.matches(".item .act")) forNow.set(`why ${actionOf(form)}`, form.elements.why.value);
    if (form.matches(".act")) {
      const { choice, why, who, a, b } = Object.fromEntries(new FormData(form));
      forNow.set("unsent", JSON.stringify({ subject: subjectOf(form), choice, why, who, a, b }));
    }
    form.setAttribute("aria-busy", "true");
  });
  window.addEventListener("pageshow", () => {
    for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
  });

  // Rows

  const rows = [...document.querySelectorAll(".item")];
  const currentRow = () => document.activeElement.closest(".item");

  function goTo(row) {
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }

  function move(step) {
    const row = currentRow();
    const inView = rows.find((other) => other.getBoundingClientRect().bottom > 80);
    const next = row ? rows[rows.indexOf(row) + step] : inView ?? rows.at(-1);
    const page = document.querySelector(`.pager [rel=${step > 0 ? "next" : "prev"}]`);
    if (next) goTo(next);
    else if (page) location.assign(`${page.href}#${step > 0 ? "first" : "last"}`);
    else if (step < 0) window.scrollTo(0, 0);
  }

  // After an act the page opens on the next row, or on the first if that one has gone.
  const wanted = location.hash.slice(1);
  if (rows.length && (wanted || document.querySelector(".just-done"))) {
    goTo(rows.find((row) => row.id === wanted) ?? rows.at(wanted === "last" ? -1 : 0));
  }

  // Keys

  const help = document.getElementById("keys");
  if (help) {
    const useKeys = document.getElementById("use-keys");
    useKeys.checked = root.classList.contains("keyed");
    useKeys.addEventListener("change", () => {
      forGood.set("keys", useKeys.checked ? "on" : "off");
      root.classList.toggle("keyed", useKeys.checked);
    });
    document.getElementById("show-keys").addEventListener("click", () => help.showModal());
  }

  const STEPS = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1 };

  // Whether the key meant something here.
  function press(key, target, isHeld) {
    const row = currentRow();
    if (key === "Escape" && row) {
      for (const choice of row.querySelectorAll("input:checked")) choice.checked = false;
      goTo(row);
      return true;
    }
    if (target.matches("input:not([type=radio]), textarea, select")) return false;
    if (key in STEPS && rows.length) {
      if (key.startsWith("Arrow") && target.matches("[type=radio]")) return false;
      move(STEPS[key]);
      return true;
    }
    if (isHeld) return false;
    if (key === "Enter") {
      if (target.matches("[name=choice]")) return choose(target);
      if (target !== row) return false;
      row.querySelector(".open").click();
      return true;
    }
    const control = [...document.querySelectorAll("[data-key]")].find(
      (found) => found.dataset.key === key && [row, null].includes(found.closest(".item")),
    );
    if (control?.name === "choice") return choose(control);
    control?.click();
    return Boolean(control);
  }

  document.addEventListener("keydown", (event) => {
    const isOurs = root.classList.contains("keyed") && !help?.open && !event.isComposing;
    if (!isOurs || event.ctrlKey || event.altKey || event.metaKey) return;
    if (event.shiftKey && event.key.startsWith("Arrow")) return;
    if (press(event.key, event.target, event.repeat)) event.preventDefault();
  });
})();
