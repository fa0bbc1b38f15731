// Building the page. Text only ever enters it as text, so that no name is read as markup.

export const byId = (id) => document.getElementById(id);

/** Children that are strings become text nodes. */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

export function tinted(node, colour, property = "--who") {
  node.style.setProperty(property, colour);
  return node;
}

/** A function that calls `render` only when its argument has changed. */
export function whenChanged(render) {
  let shown;
  return (value) => {
    const key = JSON.stringify(value);
    if (key !== shown) render(value);
    shown = key;
  };
}

/** A canvas's context, sharp on any screen and measured in CSS pixels. */
export function surface(canvas, options) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [columns, rows] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== columns || canvas.height !== rows) [canvas.width, canvas.height] = [columns, rows];
  const pen = canvas.getContext("2d", options);
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return { pen, width, height };
}

export const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);

/** Whether a field needs the key. A list keeps ↑ and ↓, which the page does not use for a replay. */
export const isTyping = ({ target, key }) =>
  target.matches("input:not([type])") || (target.matches("input[type=number]") && !" ,.".includes(key));

export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;
