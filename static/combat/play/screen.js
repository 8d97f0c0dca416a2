// The battle screen. It knows what is picked; the server knows the rules.
import { show, showMoreOfTheLog } from "./connection.js";
import { discard } from "./drafts.js";
import { all, battle, dock, enter, on, orderForm } from "./page.js";
import { choose } from "./picking.js";
import "./keys.js";

const NEW_BUTTONS_WAIT_MS = 600;
const AIMS = "[name=target], [name=point], [name=place], [name=to], [name=path]";
const A_YEAR_S = 365 * 24 * 3600;

battle.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const data = button?.dataset ?? {};
  if (data.pick) choose(data.pick, { adding: event.shiftKey || !battle.matches(".has-map") });
  else if ("go" in data) show(data.go);
  else if ("cancel" in data) {
    discard(orderForm()?.dataset.slot);
    show("");
  } else if (data.fill) enter(button.form.elements[data.fill], button.value);
  else if (data.log) showMoreOfTheLog(button);
  else if (data.measure) {
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP.
    document.cookie = `measure=${data.measure}; path=/; max-age=${A_YEAR_S}; samesite=lax`;
    show("");
  }
});

battle.addEventListener("input", ({ target }) => {
  if (target.form?.id !== "order") return;
  document.getElementById("refusal").replaceChildren();
  // An order is aimed at a unit or at the ground, and a move has a goal or a path, so the latest choice clears the other.
  const aims = all(AIMS, target.form);
  if (target.value && aims.includes(target)) {
    for (const other of aims) if (other !== target && other.value) enter(other, "");
  }
  if ("atOnce" in target.form.dataset && target.matches("select")) target.form.requestSubmit();
});

// Keeps the dock from hiding whatever has the focus, or the end of the page.
const dockSize = new ResizeObserver(([{ target }]) =>
  document.documentElement.style.setProperty("--dock-height", `${target.offsetHeight}px`),
);

function announce() {
  const news = all("#phase-bar p, [data-announce]").map((part) => part.textContent);
  const announcer = document.getElementById("announcer");
  if (announcer.textContent !== news.join(" ")) announcer.textContent = news.join(" ");
}

on("drawn", ({ asked, isNew, refused }) => {
  announce();
  dockSize.disconnect();
  dockSize.observe(dock());
  // A phone's keyboard would cover the refusal.
  if (refused && matchMedia("(pointer: coarse)").matches) document.activeElement.blur();
  // Someone else has changed the dock, and a tap that is on its way was meant for the buttons that were there.
  if (isNew && !asked) {
    battle.classList.add("is-changing");
    setTimeout(() => battle.classList.remove("is-changing"), NEW_BUTTONS_WAIT_MS);
  }
});

dockSize.observe(dock());

// The page can be played without it, so it waits for the rest.
if (battle.matches(".has-map")) addEventListener("load", () => import("./film.js"));
