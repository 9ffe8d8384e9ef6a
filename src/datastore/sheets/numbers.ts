export type DecimalMark = "." | ",";

const CODES = Intl.supportedValuesOf("currency").join("|");
const CURRENCY = String.raw`(?:[A-Z]{0,2}\p{Sc}|${CODES}|RMB|[Kk]r\.?|Fr\.|Rs\.?|zł|Kč|Ft|lei|元|円|원)`;
const AMOUNT = new RegExp(
  String.raw`^(?<before>[-+(]?) ?(?:${CURRENCY} ?)?(?<inner>[-+(]?)(?<digits>[\d.,][\d.,' ]*?)(?<exponent>[eE][-+]?\d+)?(?: ?${CURRENCY})?(?<after>[-)]?)$`,
  "u",
);

/** Groups of three, or India's groups of two before the last three. */
function spelling(decimal: DecimalMark): RegExp {
  const group = `[${decimal === "." ? "," : "."}' ]`;
  const whole = String.raw`\d*|[1-9]\d{0,2}(?:${group}\d{3})+|[1-9]\d?(?:${group}\d\d)+${group}\d{3}`;
  return new RegExp(String.raw`^(?=.*\d)(?<whole>${whole})(?:[${decimal}](?<fraction>\d*))?$`);
}

const SPELLINGS = { ".": spelling("."), ",": spelling(",") };
const SIGNS: Record<string, number> = { "": 1, "+": 1, "-": -1, "()": -1 };

/** What a text means under each decimal mark. `1,5` has one reading, `15` the same one twice, and `1,200` two. */
export function readNumber(text: string): Record<DecimalMark, number | undefined> {
  const plain = text
    .normalize("NFKC")
    .replace(/[−–]/g, "-")
    .replace(/’/g, "'")
    .replace(/(?<=\d[.,])-+(?=\D*$)/, "00");
  const { before = "", inner = "", digits = "", exponent = "", after = "" } = AMOUNT.exec(plain)?.groups ?? {};
  const sign = SIGNS[before + inner + after];
  const read = (decimal: DecimalMark): number | undefined => {
    const parts = SPELLINGS[decimal].exec(digits)?.groups;
    if (!parts || !sign) return undefined;
    const size = Number(`0${parts.whole?.replace(/\D/g, "")}.${parts.fraction ?? ""}${exponent}`);
    return size <= Number.MAX_SAFE_INTEGER ? sign * size + 0 : undefined;
  };
  return { ".": read("."), ",": read(",") };
}
