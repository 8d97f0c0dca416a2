// Opens the Share menu over the page. It is fetched at each opening, so it is of the design on the screen.
const dialog = document.getElementById("share");
const body = document.getElementById("share-body");

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-share]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  htmx.trigger(body, "htmx:abort");
  body.replaceChildren();
  // Closing gives the focus back to the link, which a tap does not always give it.
  link.focus();
  dialog.showModal();
  htmx.ajax("GET", link.href, { source: body, target: body }).catch(() => {});
});

// A failure is told in the banner, which the menu would cover.
body.addEventListener("htmx:afterRequest", ({ detail }) => detail.successful || dialog.close());
// Undo and Back can change the design under the menu. The page's other live forms do not matter to it.
document
  .getElementById("design-form")
  ?.addEventListener("live:state", ({ detail }) => detail.state === "fresh" || dialog.close());
dialog.addEventListener("click", ({ target }) => target.matches("dialog, [data-close]") && dialog.close());
