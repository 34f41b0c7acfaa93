// Builds elements as a tree, so that text can only ever be text.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Attributes */

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Attributes} attributes A function listens for the event so named.
 * @param {Child[]} children
 */
function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== undefined && value !== false) made.setAttribute(name, String(value));
  }
  fill(made, ...children);
  return made;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Replace what an element holds. The focus stays with its id, and what was unfolded stays so.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.id;
  const opened = [...parent.querySelectorAll("[open] > summary")].map((each) => each.textContent);
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  for (const summary of parent.querySelectorAll("summary")) {
    if (opened.includes(summary.textContent)) summary.parentElement?.setAttribute("open", "");
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @param {Event} event */
export function inputOf(event) {
  return /** @type {HTMLInputElement} */ (event.target);
}

/** @param {Element} select @param {string[][]} choices Each a value and its label. @param {string} [chosen] */
export function offer(select, choices, chosen) {
  const options = choices.map(([value, label]) => el("option", { value }, label));
  const isNew =
    options.length !== select.children.length ||
    options.some((each, at) => !each.isEqualNode(select.children[at]));
  if (isNew) fill(select, ...options);
  if (chosen !== undefined) /** @type {HTMLSelectElement} */ (select).value = chosen;
}

const DIGITS = "zero one two three four five six seven eight nine".split(" ");

/** Lowercase letters and digits alone, so that "Égalité Six" finds "egalite-6". @param {string} text */
export function plainName(text) {
  return text
    .normalize("NFD")
    .toLowerCase()
    .replace(/[a-z]+/g, (word) => (DIGITS.includes(word) ? String(DIGITS.indexOf(word)) : word))
    .replace(/[^a-z\d]/g, "");
}

/** The second test finds a number word that is only half typed. @param {string} name @param {string} typed */
export function nameHolds(name, typed) {
  return (
    plainName(name).includes(plainName(typed)) || name.toLowerCase().includes(typed.toLowerCase())
  );
}

/** With a capital, unless it starts with a file's name. @param {string} text */
export function sentence(text) {
  return /^[^:']*\.[a-z]\w*[:,] /.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
}

/** For a control that is about to go: the keyboard carries on from its result. @param {Element} result */
export function focusHeadingOf(result) {
  const heading = result.closest(".panel")?.querySelector("h2");
  heading?.setAttribute("tabindex", "-1");
  heading?.focus();
}

/** Say on a folded group of fields how many are filled in, since they change the figures. */
export function markFoldedValues() {
  for (const summary of document.querySelectorAll(".more:has(input, select) > summary")) {
    const fields = summary.parentElement?.querySelectorAll("input:not([type=file]), select") ?? [];
    const filled = /** @type {HTMLInputElement[]} */ ([...fields]).filter((field) =>
      field.type === "checkbox" ? field.checked : field.value && !("usual" in field.dataset),
    );
    if (summary.closest("[id$=-result], #verdicts")) continue;
    summary.setAttribute("data-filled", filled.length ? `${filled.length} set` : "");
  }
}

let errors = 0;

/**
 * Show an error under a field, and tie it to the field for screen readers.
 * @param {Element} input
 * @param {string} message
 */
export function markInvalid(input, message) {
  const id = `error-${++errors}`;
  input.setAttribute("aria-invalid", "true");
  input.setAttribute("aria-describedby", id);
  input.closest("label")?.after(el("p", { id, class: "error", role: "alert" }, sentence(message)));
  input.closest("details")?.setAttribute("open", "");
}

/** @param {Element} input */
export function markValid(input) {
  document.getElementById(input.getAttribute("aria-describedby") ?? "")?.remove();
  input.removeAttribute("aria-invalid");
  input.removeAttribute("aria-describedby");
}

/** @param {Blob} content @param {string} name */
export function download(content, name) {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
