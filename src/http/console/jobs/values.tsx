/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Row } from "../../../jobs/index.ts";
import { exactly, oneLine } from "../../../tools/wording/index.ts";

const LONGEST_SHOWN = 120;

/** A long value is folded, never cut. */
function Value({ value }: { value: unknown }) {
  if (value === undefined || value === null) return <i>none</i>;
  const text = exactly(value);
  const short = oneLine(text, LONGEST_SHOWN);
  if (text.length <= LONGEST_SHOWN) return <bdi>{short}</bdi>;
  return (
    <details>
      <summary>{short}</summary>
      <pre>{text}</pre>
    </details>
  );
}

export function Values({ values }: { values: Record<string, unknown> }) {
  return (
    <span>
      {Object.entries(values).map(([name, value]) => (
        <span class="pair">
          <span class="quiet">{name}</span> <Value value={value} />{" "}
        </span>
      ))}
    </span>
  );
}

export function Change({ row: { before, after }, field }: { row: Row; field: string }) {
  if (!Object.hasOwn(after, field) || Bun.deepEquals(before[field], after[field])) {
    return <span class="quiet">{Object.hasOwn(before, field) && <Value value={before[field]} />}</span>;
  }
  return (
    <span class="change">
      <span class="before">
        <Value value={before[field]} />
      </span>
      {" → "}
      <span class="after">
        <Value value={after[field]} />
      </span>
    </span>
  );
}

export function Name({ row: { label, key } }: { row: Row }) {
  return (
    <span class="name">
      <bdi>{oneLine(label || key, 300)}</bdi> {label && label !== key && <small>{oneLine(key, 100)}</small>}
    </span>
  );
}
