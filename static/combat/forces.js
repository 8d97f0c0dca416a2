// The force builder: every tap counts, however slow the link, and the button stays under the finger.

const TAPPED_AGAIN = "button[data-repeats]";
const waiting = [];
let isSending = false;

const isForTheLineup = ({ target }) => target?.id === "lineup";

// Only one change goes at a time, so the taps made meanwhile wait their turn.
document.addEventListener("click", (event) => {
  const button = event.target.closest(TAPPED_AGAIN);
  if (!button || !isSending) return;
  event.preventDefault();
  const place = button.closest("#shelf, #lineup").id;
  waiting.push(`#${place} ${TAPPED_AGAIN}[name="${button.name}"][value="${button.value}"]`);
});

function sendTheNext() {
  isSending = false;
  while (waiting.length && !isSending) document.querySelector(waiting.shift())?.click();
}

document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (!isForTheLineup(detail)) return;
  isSending = true;
  detail.xhr.addEventListener("loadend", () => {
    if (detail.xhr.status !== 200) waiting.length = 0;
    // The reply is swapped in and set up first.
    setTimeout(sendTheNext, htmx.config.defaultSettleDelay + 10);
  });
});

// On a phone the force is above the library, which it would push down as it grows.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const shelf = document.getElementById("shelf");
  if (!isForTheLineup(detail) || !shelf || !detail.requestConfig.elt.contains(shelf)) return;
  const { top } = shelf.getBoundingClientRect();
  const holdStill = () => scrollBy({ top: shelf.getBoundingClientRect().top - top, behavior: "instant" });
  detail.xhr.addEventListener("loadend", holdStill);
});
