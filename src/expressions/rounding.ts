import jsonata from "jsonata";

/** As many digits as a double holds exactly. Beyond them lies the noise of `134.5 * 1.15`, which is 154.67499999999998. */
const DIGITS = 15;

const builtInFormat = jsonata("$formatNumber($value, $picture, $options)");

function shifted(value: number, places: number): number {
  const [digits, exponent] = value.toExponential(DIGITS - 1).split("e");
  return Number(`${digits}e${Number(exponent) + places}`);
}

/** Rounds the decimal value, with halves away from zero, as a till does. JSONata's own rounds halves to even. */
export function round(value: number | undefined, precision = 0): number | undefined {
  if (value === undefined || !Number.isFinite(value)) return value;
  const places = Math.trunc(precision);
  const scaled = shifted(Math.abs(value), places);
  if (scaled >= 10 ** DIGITS) return value;
  return Math.sign(value) * shifted(Math.round(scaled), -places) + 0;
}

/** Rounds as `round` does, to the digits that the picture shows, and leaves the layout to JSONata. */
export function formatNumber(value: number | undefined, picture: string, options: object = {}): Promise<unknown> {
  const places = value ? placesOf(value, picture, options) : undefined;
  return builtInFormat.evaluate({}, { value: places === undefined ? value : round(value, places), picture, options });
}

/** How many decimal places of the value a picture shows. */
function placesOf(value: number, picture: string, options: object): number {
  const signs = { "decimal-separator": ".", "pattern-separator": ";", "exponent-separator": "e", ...options };
  const { percent = "%", "per-mille": perMille = "‰", digit = "#" }: Record<string, string> = { ...options };
  const pictures = picture.split(signs["pattern-separator"]);
  const own = (value < 0 ? pictures.at(-1) : pictures[0]) ?? "";
  const isDigit = (sign = ""): boolean => sign === digit || /\p{Nd}/u.test(sign);
  const exponentAt = own
    .split("")
    .findIndex((sign, at) => sign === signs["exponent-separator"] && isDigit(own[at - 1]) && isDigit(own[at + 1]));
  const [whole = "", fraction = ""] = (exponentAt < 0 ? own : own.slice(0, exponentAt)).split(
    signs["decimal-separator"],
  );
  const places = [...fraction].filter(isDigit).length;
  if (exponentAt < 0) return places + (own.includes(percent) ? 2 : own.includes(perMille) ? 3 : 0);
  return places + (whole.match(/\p{Nd}/gu)?.length ?? 0) - 1 - Math.floor(Math.log10(Math.abs(value)));
}
