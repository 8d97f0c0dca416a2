// The Print and Copy buttons.

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain HTTP there is no clipboard API.
    const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
    box.className = "visually-hidden";
    document.body.append(box);
    box.focus({ preventScroll: true });
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    return copied;
  }
}

document.addEventListener("click", async ({ target }) => {
  if (target.closest("[data-print]")) print();
  const button = target.closest("[data-copy]");
  if (!button) return;
  button.dataset.label ??= button.textContent;
  button.textContent = (await copy(button.dataset.copy)) ? "Copied" : "Could not copy";
  button.focus();
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
});
