// hx-swap="morph" and "morph:innerHTML". Idiomorph's own htmx extension also claims other out-of-band
// swaps, and nests their wrapper inside its target.
(() => {
  const styles = { morph: "outerHTML", "morph:outerHTML": "outerHTML", "morph:innerHTML": "innerHTML" };
  htmx.defineExtension("morph", {
    isInlineSwap: (swap) => styles[swap] === "outerHTML",
    handleSwap: (swap, target, fragment) =>
      styles[swap] && Idiomorph.morph(target, fragment.children, { morphStyle: styles[swap] }),
  });
})();
