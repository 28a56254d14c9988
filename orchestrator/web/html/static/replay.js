// Shows a debate one turn at a time. Without this script, all of them show.
(() => {
  const stepper = document.querySelector(".stepper");
  if (!stepper) return;
  const scenes = [...document.querySelectorAll(".scene")];
  const [previous, next, place, all] = ["previous", "next", "place", "all"].map((id) => document.getElementById(id));
  const last = scenes.length - 1;
  let current = 0;
  let showsAll = false;

  function draw() {
    scenes.forEach((scene, index) => scene.classList.toggle("offstage", !showsAll && index !== current));
    document.querySelectorAll(".chart .column").forEach((column, round) => {
      column.classList.toggle("now", !showsAll && round === Number(scenes[current].dataset.scored));
    });
    // Not `disabled`, which would drop the keyboard's focus.
    previous.setAttribute("aria-disabled", current === 0);
    next.setAttribute("aria-disabled", current === last);
    all.textContent = showsAll ? "One at a time" : "Show all";
    place.textContent = current === last ? "The outcome" : `Turn ${current + 1} of ${last}`;
  }

  function step(by) {
    if (!scenes[current + by]) return;
    current += by;
    draw();
    history.replaceState(null, "", `#${scenes[current].id}`);
    const { top } = scenes[current].getBoundingClientRect();
    if (showsAll || top < stepper.offsetHeight || top > innerHeight * 0.7) scenes[current].scrollIntoView();
  }

  // A link to a step or a turn brings its scene on.
  function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    const scene = target?.closest(".scene");
    if (!scene) return;
    current = scenes.indexOf(scene);
    draw();
    target.scrollIntoView();
  }

  previous.addEventListener("click", () => step(-1));
  next.addEventListener("click", () => step(1));
  all.addEventListener("click", () => {
    showsAll = !showsAll;
    draw();
  });
  addEventListener("hashchange", () => reveal(location.hash));
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!by || isModified || event.target.closest("input, textarea, select, .table")) return;
    event.preventDefault();
    step(by);
  });

  stepper.hidden = false;
  draw();
  reveal(location.hash);
})();
