/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { maskField } from "../../config/mask.ts";
import { effectOf, looksDifferent, type Row } from "../../jobs/index.ts";
import { exactly, type FieldWords, oneLine } from "../../tools/wording/index.ts";

const LONGEST_SHOWN = 120;

interface Cell {
  name: string;
  value: unknown;
  currency?: string;
  words: FieldWords;
}

const textOf = ({ name, value, currency, words }: Cell): string =>
  words.typed(name, value, currency) ?? exactly(maskField(name, value));

/** Shows one value. A long one is folded, never cut. */
function Value(cell: Cell) {
  if (cell.value === undefined || cell.value === null) return <i>{cell.words.say("value.none")}</i>;
  const text = textOf(cell);
  const short = oneLine(text, LONGEST_SHOWN);
  if (text.length <= LONGEST_SHOWN) return <bdi>{short}</bdi>;
  return (
    <details>
      <summary>{short}</summary>
      <pre>{text}</pre>
    </details>
  );
}

export function Values({ values, ...rest }: { values: Record<string, unknown> } & Pick<Cell, "words" | "currency">) {
  return (
    <span>
      {Object.entries(values).map(([name, value]) => (
        <span class="pair">
          <span class="quiet">{rest.words.title(name)}</span> <Value name={name} value={value} {...rest} />{" "}
        </span>
      ))}
    </span>
  );
}

export function Change({ row, name, words }: { row: Row; name: string; words: FieldWords }) {
  const [before, after] = [row.before[name], row.after[name]];
  const cell = { name, currency: row.currency, words };
  const isSet = Object.hasOwn(row.after, name);
  if (effectOf(row) === "create") return <span class="after">{isSet && <Value {...cell} value={after} />}</span>;
  if (!isSet || !looksDifferent(before, after)) {
    return <span class="quiet">{Object.hasOwn(row.before, name) && <Value {...cell} value={before} />}</span>;
  }
  const part = words.partialChange(name, before, after);
  if (part) {
    return (
      <details class="change">
        <summary>{part}</summary>
        <pre class="before">{textOf({ ...cell, value: before })}</pre>
        <pre class="after">{textOf({ ...cell, value: after })}</pre>
      </details>
    );
  }
  return (
    <span class="change">
      <span class="before">
        <Value {...cell} value={before} />
      </span>
      {" → "}
      <span class="after">
        <Value {...cell} value={after} />
      </span>
    </span>
  );
}

export function RowName({ row: { label, key, code = key } }: { row: Row }) {
  return (
    <span class="name">
      <bdi>{oneLine(label || key, 300)}</bdi> {label && label !== code && <small>{oneLine(code, 100)}</small>}
    </span>
  );
}
