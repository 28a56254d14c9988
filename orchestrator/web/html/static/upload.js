// The upload form and the page of progress both work without this.
"use strict";

const LOOK_EVERY_MS = 1000;
const ANNOUNCE_COUNTS_EVERY = 15; // looks: more often would drown a screen reader

function watchForm(form) {
  const { file } = form.elements;
  const sending = document.getElementById("sending");
  const limit = Number(form.dataset.megabytes);
  file.addEventListener("change", () => {
    const isTooLarge = [...file.files].reduce((sum, each) => sum + each.size, 0) > limit * 1e6;
    file.setCustomValidity(isTooLarge ? `That is over the limit of ${limit} MB. Send it in smaller parts.` : "");
    file.reportValidity();
  });
  form.addEventListener("submit", () => (sending.textContent = "Sending the file…"));
  window.addEventListener("pageshow", () => (sending.textContent = ""));
}

async function watchProgress() {
  const [stage, progress, spoken] = ["stage", "progress", "spoken"].map((id) => document.getElementById(id));
  for (let looks = 1; ; looks++) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    let now;
    try {
      now = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
    } catch {
      say(stage, "The server does not answer. Still trying…");
      continue;
    }
    if (!now.getElementById("progress")) return location.reload();
    say(stage, now.getElementById("stage").textContent);
    progress.replaceChildren(...now.getElementById("progress").childNodes);
    if (looks % ANNOUNCE_COUNTS_EVERY === 0) say(spoken, progress.textContent);
  }
}

function say(region, words) {
  if (region.textContent !== words) region.textContent = words;
}

if (document.getElementById("upload")) watchForm(document.getElementById("upload"));
else watchProgress();
