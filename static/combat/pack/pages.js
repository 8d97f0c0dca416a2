// Cuts a game pack into pages of a fixed size. Only the browser knows how tall its text comes out, and only by
// counting pages can blank ones keep two players off one sheet: browsers ignore `break-before: right`.
import { spreadLabels } from "./labels.js";

// Anything smaller moves to the next page whole.
const SPLITS_OVER = 0.6;
const isContent = (element) => !element.hasAttribute("data-repeats");

function addPage(pack, title, owner) {
  const page = pack.querySelector("#pack-page").content.firstElementChild.cloneNode(true);
  page.querySelector("h2").textContent = title;
  page.querySelector(".pack-owner").textContent = owner;
  pack.append(page);
  return page;
}

/** Pours a part into as many pages as it needs. `nextPage` adds one. */
function pour(part, nextPage) {
  let body = nextPage().querySelector(".pack-body");
  // The elements that are being split, outermost first, and their pieces on this page.
  const splitting = [];
  let pieces = [];

  function holder() {
    for (const whole of splitting.slice(pieces.length)) {
      const piece = whole.cloneNode(false);
      piece.append(...[...whole.querySelectorAll(":scope > [data-repeats]")].map((head) => head.cloneNode(true)));
      (pieces.at(-1) ?? body).append(piece);
      pieces.push(piece);
    }
    return pieces.at(-1) ?? body;
  }

  function place(block) {
    holder().append(block);
    if (body.scrollHeight <= body.clientHeight) return;
    const splits = block.hasAttribute("data-splits") && block.offsetHeight > SPLITS_OVER * body.clientHeight;
    block.remove();
    if (splits) {
      splitting.push(block);
      for (const child of [...block.children].filter(isContent)) place(child);
      splitting.pop();
      pieces = pieces.slice(0, splitting.length);
      return;
    }
    for (const piece of pieces.reverse()) if (![...piece.children].some(isContent)) piece.remove();
    pieces = [];
    if (body.childElementCount) body = nextPage().querySelector(".pack-body");
    holder().append(block);
  }

  for (const block of [...part.children]) place(block);
}

function layOut(pack) {
  const parts = pack.querySelector("#pack-parts");
  const twoSided = pack.hasAttribute("data-two-sided");
  let count = 0;

  function startSheet() {
    if (!twoSided || count % 2 === 0) return;
    const blank = document.createElement("div");
    blank.className = "pack-blank";
    pack.append(blank);
    count += 1;
  }

  for (const bundle of document.importNode(parts.content, true).children) {
    const pages = [];
    let afterCutOut = false;
    for (const part of bundle.children) {
      const cutOut = part.hasAttribute("data-cut-out");
      const first = pages.length;
      pour(part, () => {
        if (!pages.length || cutOut || afterCutOut) startSheet();
        afterCutOut = cutOut;
        count += 1;
        const title = part.dataset.title + (pages.length > first ? ", continued" : "");
        pages.push(addPage(pack, title, bundle.dataset.owner));
        return pages.at(-1);
      });
    }
    pages.forEach((page, index) => {
      page.querySelector(".pack-number").textContent = `Page ${index + 1} of ${pages.length}`;
    });
  }
  parts.remove();
  for (const map of pack.querySelectorAll(".pack-map")) spreadLabels(map);
  document.getElementById("pack-count").textContent = `${count} ${count === 1 ? "page" : "pages"}`;
}

function fitToScreen(pack) {
  pack.style.removeProperty("--fit");
  const fit = pack.parentElement.clientWidth / pack.querySelector(".pack-page").offsetWidth;
  pack.style.setProperty("--fit", Math.min(fit, 1));
}

function refresh() {
  const pack = document.querySelector(".pack");
  if (!pack) return;
  if (pack.querySelector("#pack-parts")) layOut(pack);
  fitToScreen(pack);
}

document.addEventListener("htmx:afterSwap", refresh);
addEventListener("resize", refresh);
refresh();
