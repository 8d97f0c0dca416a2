// The referee's page. It knows what is selected and where the focus belongs; the server knows the rules.
(() => {
  const battle = document.getElementById("battle");
  const loader = document.getElementById("panel-loader");
  const find = (selector) => battle.querySelector(selector);
  const all = (selector, within = battle) => [...within.querySelectorAll(selector)];
  const words = (text) => text?.split(" ").filter(Boolean) ?? [];
  const DOUBLE_TAP_MS = 400;

  // Settling would put back the attributes that mark the selection, and leave new forms dead for a moment.
  Object.assign(htmx.config, { defaultSettleDelay: 0, attributesToSettle: [], timeout: 15000 });

  let selected = [];
  let sending = false;
  let usingKeys = false;
  let lastTap = { time: -Infinity };
  let shownDock = null;
  let shownTable = null;
  let shownPhase = null;
  // The tool that the dock is showing, if any.
  let tool = {};

  function markSelection() {
    const targets = find("#dock").dataset.targets;
    const inSight = new Set(words(targets));
    const picks = all("[data-pick]");
    const chosen = picks.filter((pick) => selected.includes(pick.dataset.pick));
    const members = new Set(chosen.flatMap((pick) => words(pick.dataset.units)));
    for (const pick of picks) {
      const { pick: id, side, units } = pick.dataset;
      pick.setAttribute("aria-pressed", chosen.includes(pick));
      pick.classList.toggle("included", members.has(id));
      const isEnemy = targets !== undefined && !units && side !== chosen[0]?.dataset.side;
      pick.classList.toggle("unsighted", isEnemy && !inSight.has(id));
    }
  }

  function loadPanel(values = {}) {
    // Until the new panel comes, the old one's main button must not be mistaken for it.
    if (!("check" in values)) {
      find("#main-button")?.setAttribute("disabled", "");
      tool = values;
    }
    markSelection();
    const asked = { selected: selected.join(" "), ...tool, ...values };
    htmx
      .ajax("GET", battle.dataset.panelUrl, { source: loader, swap: "none", values: asked })
      .catch(() => {});
  }

  function toggle(pick) {
    const { pick: id, side, units } = pick.dataset;
    const wasSelected = selected.includes(id);
    const pairing = find("#dock").dataset.pairing === "True";
    // A firer replaces a firer and a target a target. Formations and single units do not mix.
    const stays = ({ dataset }) =>
      dataset.pick !== id && Boolean(dataset.units) === Boolean(units) && !(pairing && dataset.side === side);
    selected = selected.filter((other) => stays(find(`[data-pick="${other}"]`)));
    if (!wasSelected) selected.push(id);
    loadPanel();
  }

  function isDoubleTap(event, button) {
    const near = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < 30;
    const soon = event.detail === 2 || event.timeStamp - lastTap.time < DOUBLE_TAP_MS;
    return event.detail > 0 && near && soon && !("repeatable" in button.dataset);
  }

  // In the capture phase, since the second tap of a double tap lands on whatever replaced the first button.
  battle.addEventListener(
    "click",
    (event) => {
      const button = event.target.closest("button, a.btn");
      if (!button) return;
      if (sending || isDoubleTap(event, button)) {
        event.preventDefault();
        event.stopPropagation();
      } else if (event.detail > 0 && (button.type === "submit" || "undoTo" in button.dataset)) {
        lastTap = { time: event.timeStamp, x: event.clientX, y: event.clientY };
      }
    },
    true,
  );

  battle.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    const data = button?.dataset ?? {};
    if (data.pick) toggle(button);
    else if (data.tool) {
      if (data.select || data.step) selected = words(data.select);
      loadPanel({ tool: data.tool, step: data.step ?? "" });
    } else if ("cancel" in data) {
      selected = [];
      loadPanel();
    } else if (data.undoTo) {
      const values = { kind: "undo", to: data.undoTo };
      htmx.ajax("POST", battle.dataset.commandUrl, { source: loader, swap: "none", values }).catch(() => {});
    }
  });

  battle.addEventListener("htmx:configRequest", ({ detail }) => {
    detail.formData.set("version", find("#version").dataset.version);
    if (detail.verb === "post" && detail.elt.closest("#dock")) {
      detail.path += `?${new URLSearchParams({ selected: selected.join(" "), ...tool })}`;
    }
  });

  battle.addEventListener("htmx:beforeRequest", (event) => {
    const { xhr, requestConfig } = event.detail;
    if (requestConfig.verb === "post") {
      if (sending) return event.preventDefault();
      sending = true;
      battle.setAttribute("aria-busy", "true");
    }
    // On the request itself, since the element that made it may be gone by the time that it ends.
    xhr.addEventListener("loadend", () => {
      if (requestConfig.verb === "post") {
        sending = false;
        battle.removeAttribute("aria-busy");
      }
      if (xhr.status === 422 && usingKeys) find("#dock input[data-first]")?.select();
      if (xhr.status) refresh();
    });
  });

  // The dock that is still showing stays usable, with the selection that it was drawn for.
  for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
    battle.addEventListener(failure, () => {
      find("#main-button")?.removeAttribute("disabled");
      selected = words(find("#dock").dataset.selected);
      markSelection();
    });
  }

  function refresh() {
    const dock = find("#dock");
    if (dock === shownDock) return;
    const wasShown = shownDock;
    shownDock = dock;
    selected = words(dock.dataset.selected);
    if (!dock.querySelector("[data-cancel]")) tool = {};
    // The whole table is redrawn only when this tab was out of date.
    if (wasShown && find("#table") !== shownTable) carryOver(wasShown, dock);
    shownTable = find("#table");
    markSelection();
    dropUndoneLog();
    dockSize.disconnect();
    dockSize.observe(dock);
    if (wasShown) find("#announcer").textContent = all("#phase-bar p, [data-announce]").map((part) => part.innerText).join(" ");
    const phase = find("#phase-bar p").textContent;
    // A phone's own keyboard would cover the dock, so only a mouse or keyboard moves the focus.
    if (usingKeys) nextFocus(dock, phase !== shownPhase)?.focus();
    else if (matchMedia("(pointer: fine)").matches) dock.querySelector("input[data-first]")?.focus();
    if (document.activeElement.matches("input[data-first]")) document.activeElement.select();
    shownPhase = phase;
  }

  battle.addEventListener("input", ({ target }) => (target.dataset.edited = ""));

  // What was entered is kept if the form is for the same order, which its hidden fields tell. A roll never is.
  function carryOver(oldDock, dock) {
    const purpose = (form) => all("[type=hidden]", form).map(({ value }) => value).join();
    for (const old of all("[data-edited]:not(.roll)", oldDock)) {
      const ticks = old.matches("[type=checkbox], [type=radio]");
      const same = (field) => field.name === old.name && (!ticks || field.value === old.value);
      const form = all("form", dock).find((each) => purpose(each) === purpose(old.form));
      const field = [...(form?.elements ?? [])].find(same);
      if (!field) continue;
      field[ticks ? "checked" : "value"] = old[ticks ? "checked" : "value"];
      field.closest("details")?.setAttribute("open", "");
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }

  function dropUndoneLog() {
    const step = Number(find("#version").dataset.step ?? Infinity);
    for (const item of all("#log > [data-number]")) if (Number(item.dataset.number) > step) item.remove();
    if (all("#log > li").length < 5) find("#log [hx-get]")?.click();
  }

  function nextFocus(dock, newPhase) {
    const first = dock.querySelector("[data-first]");
    if (first) return first;
    if (dock.querySelector("[name=kind][value$=fire]")) return find("#main-button");
    if (dock.dataset.targets !== undefined) {
      const side = find("[aria-pressed=true]").dataset.side;
      return find(`.unit.active:not(.unsighted, [data-side=${side}])`);
    }
    // While units are being picked the focus stays among them. A tool or a new phase takes it on.
    if (document.activeElement.closest("#board") && !tool.tool && !newPhase) return null;
    if (dock.querySelector("[data-cancel]")) {
      return dock.querySelector(".dock-body :is(button, select, input:not([type=hidden]), [tabindex])");
    }
    return find(".unit.ready") ?? find("#main-button");
  }

  function moveFocus(from, key) {
    const columns = all("#board section").map((column) => all("[data-pick]", column));
    const column = columns.findIndex((picks) => picks.includes(from));
    const place = columns[column].indexOf(from);
    const picks = columns[{ ArrowLeft: 0, ArrowRight: 1 }[key] ?? column];
    const step = { ArrowUp: -1, ArrowDown: 1 }[key] ?? 0;
    picks[Math.max(0, Math.min(place + step, picks.length - 1))].focus();
  }

  document.addEventListener("pointerdown", () => (usingKeys = false));
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    usingKeys = matchMedia("(hover: hover)").matches || key === "Tab" || usingKeys;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const typing = target.matches("input, select, textarea") && !target.matches(".roll:placeholder-shown");
    if (key === "Enter" && event.repeat) event.preventDefault();
    else if (key.startsWith("Arrow") && target.dataset.pick) {
      event.preventDefault();
      moveFocus(target, key);
    } else if (key.startsWith("Arrow") && target.matches("body, .dock-buttons .btn")) {
      event.preventDefault();
      (find(".unit.ready") ?? find("[data-pick]")).focus();
    } else if (key === "Escape" || (!typing && /^[a-z]$/i.test(key) && !event.repeat)) {
      const button = find(`[aria-keyshortcuts="${key}" i]`);
      if (button) event.preventDefault();
      button?.click();
    }
  });

  // Keeps the dock from hiding whatever has the focus, or the end of the page.
  const dockSize = new ResizeObserver(([{ target }]) =>
    document.documentElement.style.setProperty("--dock-height", `${target.offsetHeight}px`),
  );

  // Back from another tab or a locked phone: catch up with anything done elsewhere.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && !sending) loadPanel({ check: "" });
  });

  refresh();
})();
