import type { Spelling } from "../format/html.ts";

interface Rules {
  /** Reads the value from a page's text. Undefined where the text is not spelt this way. */
  read(text: string): unknown;
  write(value: number): string;
}

const MINUTES_IN_HOUR = 60;

function grouped(thousands: string, decimal: string): Rules {
  const pattern = new RegExp(`^-?(\\d+|\\d{1,3}([${thousands}]\\d{3})+)([${decimal}]\\d+)?$`);
  return {
    read: (text) =>
      pattern.test(text)
        ? Number(text.replace(new RegExp(`[${thousands}]`, "g"), "").replace(decimal, "."))
        : undefined,
    write: (value) => String(value).replace(".", decimal),
  };
}

export const SPELT: Record<Spelling, Rules> = {
  date: { read: (text) => (/^\d{4}-\d\d-\d\d$/.test(text) ? text : undefined), write: String },
  "h:mm": {
    read(text) {
      const [, hours, minutes] = /^(\d+):([0-5]\d)$/.exec(text) ?? [];
      return hours && Number((Number(hours) + Number(minutes) / MINUTES_IN_HOUR).toFixed(4));
    },
    write(value) {
      const minutes = Math.round(value * MINUTES_IN_HOUR);
      if (value < 0 || Math.abs(minutes - value * MINUTES_IN_HOUR) > 0.01) return String(value);
      return `${Math.floor(minutes / MINUTES_IN_HOUR)}:${String(minutes % MINUTES_IN_HOUR).padStart(2, "0")}`;
    },
  },
  "1,234.5": grouped(",", "."),
  "1.234,5": grouped(". \u00a0\u202f", ","),
};
