// Text only ever goes into a page as text nodes.

const present = (children) => children.filter((child) => child || child === 0);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...present(children));
  return made;
}

export const div = (className, ...children) => element("div", className, ...children);
export const span = (className, ...children) => element("span", className, ...children);

export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...present(children));
  return made;
}

// Redraws a part only when it differs, so that animations run once.
export function redraw(part, children) {
  const fresh = div("", ...children);
  if (part.innerHTML !== fresh.innerHTML) part.replaceChildren(...fresh.childNodes);
}
