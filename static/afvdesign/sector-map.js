// A phone shows no tooltips, so the world under the pointer is also named above the map.
for (const kind of ["pointerover", "click"]) {
  document.addEventListener(kind, ({ target }) => {
    const title = target.closest?.(".sector-map g")?.querySelector("title");
    if (title) document.querySelector("[data-world-readout]").textContent = title.textContent;
  });
}
