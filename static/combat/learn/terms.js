// Explains the game's words on a tap, in a dialog over the page. The words are highlighted and not wrapped, so
// the page's own elements stay as the server drew them, and so does a half-entered order.
const page = document.querySelector("[data-explained]");
// A tap on these already does something. Words there are listed by the Words button.
const CONTROLS = "a, button, summary, select, textarea, .form-check, label:has(input)";
const NOT_PROSE = "svg, script, style, template, dialog, h1, [hidden]";
const FINGER_PX = 5;

const reply = await fetch(page.dataset.explained);
if (!reply.ok) throw new Error("The terms could not be fetched.");
const fetched = document.createRange().createContextualFragment(await reply.text());
const dialog = fetched.querySelector("dialog");
const entries = [...fetched.querySelectorAll("[data-key]")];
const terms = entries.filter((entry) => entry.dataset.pattern);
const anyTerm = new RegExp(`\\b(?:${terms.map((entry) => `(${entry.dataset.pattern})`).join("|")})\\b`, "g");
await Promise.all(
  [...fetched.querySelectorAll("link")].map(
    (link) => new Promise((done) => document.head.append(Object.assign(link, { onload: done, onerror: done }))),
  ),
);

function* termsIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
    if (node.nodeType === Node.TEXT_NODE) return NodeFilter.FILTER_ACCEPT;
    return node.matches(NOT_PROSE) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  });
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const match of node.data.matchAll(anyTerm)) {
      const span = { startContainer: node, endContainer: node, startOffset: match.index };
      yield {
        entry: terms[match.slice(1).findIndex(Boolean)],
        span: new StaticRange({ ...span, endOffset: match.index + match[0].length }),
        within: node.parentElement,
      };
    }
  }
}

const isTappable = ({ within }) => within.closest("[data-terms]") || !within.closest(CONTROLS);

function isUnder({ span }, { clientX, clientY }) {
  const range = new Range();
  range.setStart(span.startContainer, span.startOffset);
  range.setEnd(span.endContainer, span.endOffset);
  const covers = (low, high, at) => low - FINGER_PX <= at && at <= high + FINGER_PX;
  return [...range.getClientRects()].some(
    (box) => covers(box.left, box.right, clientX) && covers(box.top, box.bottom, clientY),
  );
}

function askedAbout(event) {
  const link = event.target.closest("a[href*='/rules/#']");
  if (link) return entries.find((entry) => `#${entry.dataset.key}` === link.hash);
  if (!event.detail || event.target.closest(NOT_PROSE)) return undefined;
  const isTapped = (term) => term.within === event.target && isTappable(term) && isUnder(term, event);
  return [...termsIn(event.target)].find(isTapped)?.entry;
}

function show(shown) {
  dialog.querySelector("[data-shown]").replaceChildren(...shown);
  document.body.append(dialog);
  dialog.showModal();
}

/** Every term on the page, in the order of the rules. */
export function showAll() {
  const isDrawn = ({ within }) => (within.closest("select") ?? within).getClientRects().length;
  const found = new Set([...termsIn(page)].filter(isDrawn).map(({ entry }) => entry));
  show(terms.filter((entry) => found.has(entry)));
}

page.addEventListener(
  "click",
  (event) => {
    const entry = !(event.ctrlKey || event.metaKey || event.shiftKey) && askedAbout(event);
    if (!entry) return;
    event.preventDefault();
    event.stopPropagation();
    show([entry]);
  },
  true,
);

// The page has its own uses for Escape and Enter, such as cancelling an order.
addEventListener("keydown", (event) => dialog.open && event.stopPropagation(), true);
dialog.addEventListener("click", (event) => {
  event.stopPropagation();
  if (event.target.matches("dialog, [data-close]")) dialog.close();
});
dialog.addEventListener("close", () => dialog.open || dialog.remove());

let pending = null;
function underline() {
  pending = null;
  const marked = new Highlight();
  for (const term of termsIn(page)) if (isTappable(term)) marked.add(term.span);
  CSS.highlights.set("term", marked);
}
if (CSS.highlights) {
  underline();
  new MutationObserver(() => {
    if (pending === null) pending = setTimeout(underline, 100);
  }).observe(page, { childList: true, characterData: true, subtree: true });
}
