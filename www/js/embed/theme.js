// Light or dark with the host. Sites switch themes in many ways, but all of them change the colour of text.

/**
 * Keeps the frame's colour scheme in step with the element's `theme`, or else with the text around it.
 * @param {ShadowRoot} shadow
 * @param {HTMLElement} frame
 * @returns {() => void} Looks again.
 */
export function followTheme(shadow, frame) {
  // The outer span reports each change as a transition. The inner one gives the colour as lab(lightness a b).
  const [watcher, gauge] = [document.createElement("span"), document.createElement("span")];
  Object.assign(watcher.style, { position: "absolute", transition: "color 1ms" });
  gauge.style.color = "color-mix(in lab, currentcolor, currentcolor)";
  watcher.append(gauge);
  shadow.append(watcher);

  const update = () => {
    const lightness = parseFloat(getComputedStyle(gauge).color.replace("lab(", ""));
    const chosen = shadow.host.getAttribute("theme")?.match(/^(light|dark)$/)?.[0];
    frame.style.colorScheme = chosen ?? (lightness > 60 ? "dark" : "light");
  };
  watcher.addEventListener("transitionend", update);
  // A hidden element has no transitions, so it looks again when it gets a size.
  new ResizeObserver(update).observe(frame);
  return update;
}
