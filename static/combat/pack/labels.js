// Spreads the labels of the map on one page as the screen's are spread, but once and for all.
import { spread } from "../maps/labels.js";

const FIXED = ".map-edge text, .map-objective path";

export function spreadLabels(svg) {
  for (const label of svg.querySelectorAll("[textLength]")) label.removeAttribute("textLength");
  const cmPerPx = svg.viewBox.baseVal.width / svg.getBoundingClientRect().width;
  const leftOut = spread({ svg, root: svg, cmPerPx }, svg.querySelector(".map-leaders"), FIXED);
  for (const label of leftOut) label.remove();
  if (leftOut.length) svg.closest(".pack-page").classList.add("is-crowded");
}
