/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Say } from "../../tools/wording/index.ts";

const LONGEST_SHOWN = 100_000;

export function Reply({ value, say }: { value: unknown; say: Say }) {
  if (value === undefined) return null;
  const whole = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return (
    <section id="result">
      <h2>{say("console.siteAnswered")}</h2>
      <pre tabindex={0}>{whole.slice(0, LONGEST_SHOWN)}</pre>
      {whole.length > LONGEST_SHOWN && (
        <p class="quiet">{say("console.replyCut", { shown: LONGEST_SHOWN, all: whole.length })}</p>
      )}
    </section>
  );
}
