// Makes elements. A string among the children always becomes text, never markup.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(child => child));
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

function button(className, label, onclick) {
  return Object.assign(element("button", className, label), {onclick});
}

function styled(made, properties) {
  Object.entries(properties).forEach(([name, value]) => made.style.setProperty(name, value));
  return made;
}

function keyEntry(background, text) {
  return element("span", "", styled(element("i"), {background}), text);
}

/** Long names often differ only at their end, so it is the middle that goes. */
function shortened(name) {
  const letters = [...name];
  return letters.length <= 48 ? name || "(empty)" : `${letters.slice(0, 28).join("")}…${letters.slice(-16).join("")}`;
}

function shortName(name, shown = shortened(name)) {
  return Object.assign(element("bdi", "", shown), shown === name ? {} : {title: name});
}

/** Hides some views, and returns a button that brings them back. */
function folded(views, what, onChange = () => {}) {
  const toggle = button("tool", "", () => {
    show(views[0].hidden);
    onChange();
  });
  function show(open) {
    views.forEach(view => view.hidden = !open);
    toggle.textContent = `${open ? "Hide" : "Show"} ${counted(views.length, `more ${what}`)}`;
    toggle.ariaExpanded = open;
  }
  show(false);
  return views.length ? toggle : null;
}
