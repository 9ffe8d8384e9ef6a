/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { number } from "./blocks.tsx";

const LONGEST_SHOWN = 100_000;

export function Reply({ value }: { value: unknown }) {
  if (value === undefined) return null;
  const whole = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return (
    <section id="result">
      <h2>The site answered</h2>
      <pre tabindex={0}>{whole.slice(0, LONGEST_SHOWN)}</pre>
      {whole.length > LONGEST_SHOWN && (
        <p class="quiet">
          These are the first {number(LONGEST_SHOWN)} of {number(whole.length)} characters.
        </p>
      )}
    </section>
  );
}
