// The library list: a selection that survives filtering and paging.

const KEY = "hulldown.library.selection";
const bar = document.getElementById("selection");
const chosen = new Set(remembered());

function remembered() {
  try {
    return JSON.parse(sessionStorage.getItem(`${KEY}.${bar.dataset.viewer}`)) ?? [];
  } catch {
    return [];
  }
}

function hiddenId(id) {
  return Object.assign(document.createElement("input"), { type: "hidden", name: "id", value: id });
}

function show() {
  for (const box of document.querySelectorAll("[data-select]")) {
    box.checked = chosen.has(box.value);
    box.removeAttribute("name"); // The hidden inputs speak for it, in the order of ticking.
  }
  bar.querySelector("[data-ids]").replaceChildren(...[...chosen].map(hiddenId));
  bar.querySelector("[data-count]").textContent = `${chosen.size} ticked`;
  const compare = bar.querySelector("[data-compare]");
  compare.disabled = chosen.size < 2 || chosen.size > Number(compare.dataset.compare);
  bar.hidden = chosen.size === 0;
  try {
    sessionStorage.setItem(`${KEY}.${bar.dataset.viewer}`, JSON.stringify([...chosen]));
  } catch {
    // Without storage the selection lasts as long as the page.
  }
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-select]")) return;
  if (target.checked) chosen.add(target.value);
  else chosen.delete(target.value);
  show();
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-select-none]")) chosen.clear();
  else if (target.matches("[data-select-page]")) {
    for (const box of document.querySelectorAll("[data-select]")) chosen.add(box.value);
  } else return;
  show();
});

// A column heading sorts through the form, so that the form and the list never disagree.
document.addEventListener("click", (event) => {
  const heading = event.target.closest("[data-sort]");
  if (!heading) return;
  event.preventDefault();
  const sort = document.getElementById("library-sort");
  sort.value = heading.dataset.sort;
  sort.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("htmx:afterSwap", show);
show();
