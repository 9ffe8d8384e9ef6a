/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Card, Form } from "../../chat/message.ts";
import type { Say } from "../../tools/wording/index.ts";
import { Badge, Facts } from "../ui/blocks.tsx";
import { Action, FormField, TextArea, VALUE } from "../ui/controls.tsx";

// Cards draw their bar in letters, for platforms that have nothing else.
const BAR = /^[█░]+ ((\d+)\/(\d+).*)$/;

function FooterLine({ line, say }: { line: string; say: Say }) {
  const [, words, ended, total] = BAR.exec(line) ?? [];
  return (
    <p class={line.startsWith("⚠️") ? "note warn" : "quiet"}>
      {words && <progress value={ended} max={total} aria-label={say("jobPage.progress")} />}
      {words ?? line}
    </p>
  );
}

/** A narrow screen breaks a row between its changes, and not within one. */
const unbroken = (cell: string) => cell.split(/(?<= · )/).map((change) => <span class="unbroken">{change}</span>);

export function CardView({ card, say }: { card: Card; say: Say }) {
  const { title, danger, lines = [], fields = [], table = [], footer = [], buttons = [], job } = card;
  return (
    <article class={danger ? "card danger" : "card"}>
      <h2>
        {danger && <Badge tone="bad">{say("chatCard.takeCare")}</Badge>} {title}
      </h2>
      {lines.map((line) => (
        <p>{line}</p>
      ))}
      {fields.length > 0 && <Facts facts={fields} />}
      {table.length > 0 && (
        <Facts facts={table.map(([name = "", ...cells]) => ({ name, value: cells.map(unbroken) }))} />
      )}
      <footer>
        {footer.map((line) => (
          <FooterLine line={line} say={say} />
        ))}
      </footer>
      <div class="actions">
        {buttons.map(({ id, label, style }) => (
          <Action verb="tap" values={{ button: id }} look={style}>
            {label}
          </Action>
        ))}
        {job && <a href={`/console/jobs/${job}`}>{say("chatCard.everyRow")}</a>}
      </div>
    </article>
  );
}

export function EditDialog({ form, say }: { form: Form; say: Say }) {
  return (
    <dialog open aria-labelledby="dialog-title">
      <h2 id="dialog-title">{form.title}</h2>
      <form id="edit" method="post" class="stack">
        <input type="hidden" name="verb" value="edit" />
        <input type="hidden" name="card" value={form.id} />
        {form.fields.map(({ name, value }) => (
          <FormField label={name}>
            {/[\n\r]/.test(value) || value.length > 80 ? (
              <TextArea name={VALUE + name} text={value} rows={5} />
            ) : (
              <input name={VALUE + name} value={value} autocomplete="off" />
            )}
          </FormField>
        ))}
      </form>
      <form method="dialog" class="actions">
        <button type="submit" form="edit" class="primary">
          {say("chatCard.previewAgain")}
        </button>
        <button type="submit">{say("chatCard.close")}</button>
      </form>
    </dialog>
  );
}
