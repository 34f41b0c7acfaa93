// Takes the currency off an amount, as it is written in any language that the browser knows.

const SIGN = /^[A-Z]{0,3}\p{Sc}[A-Z]{0,2}$/u;
// After a number these mean thousands or millions, whatever currency shares the letter.
const MULTIPLE = /^[kmb]$/i;
const FRACTION_OF_A_UNIT = /[¢₥]/;

/** @type {Set<string> | undefined} */
let symbols;

/** @param {string} text */
function tidy(text) {
  return text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .trim();
}

function everySymbol() {
  const found = new Set(Intl.supportedValuesOf("currency"));
  for (const currency of [...found]) {
    for (const currencyDisplay of /** @type {const} */ (["symbol", "narrowSymbol"])) {
      const format = new Intl.NumberFormat(undefined, {
        style: "currency",
        currency,
        currencyDisplay,
      });
      found.add(tidy(format.formatToParts(1).find(({ type }) => type === "currency")?.value ?? ""));
    }
  }
  return found;
}

/** @param {string} text */
function isCurrency(text) {
  if (FRACTION_OF_A_UNIT.test(text)) return false;
  return SIGN.test(text) || (symbols ??= everySymbol()).has(text);
}

/** The text as it is, unless a currency stands before or after its number. @param {string} text */
export function withoutCurrency(text) {
  const parts = /^([-+\u2212]?)(\D*?)\s*([-\u2212]?[.,]?\d(?:.*\d)?)\s*(\D*)$/.exec(tidy(text));
  if (!parts) return text;
  const [, sign, before, number, after] = parts;
  const named = [before, after].filter(Boolean);
  return named.length && named.every(isCurrency) && !MULTIPLE.test(after) ? sign + number : text;
}
