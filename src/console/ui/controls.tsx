/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Child, PropsWithChildren } from "hono/jsx";
import type { Say } from "../../tools/wording/index.ts";
import type { FormValues } from "../form.ts";

interface ActionProps {
  verb: string;
  /** Sent along with the verb. */
  values?: Record<string, string>;
  look?: "primary" | "danger";
  /** A question that the person must confirm first. */
  confirm?: string;
  /** The button's name for a screen reader, where many read alike. */
  label?: string;
}

/** A button that posts to its own page. */
export function Action({ verb, values = {}, look, confirm, label, children }: PropsWithChildren<ActionProps>) {
  // The id stands for what the form sends, so that a live update replaces the button when that changes.
  const id = `${verb}-${Bun.hash(JSON.stringify(values)).toString(36)}`;
  return (
    <form id={id} method="post" data-confirm={confirm}>
      {Object.entries({ verb, ...values }).map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
      <button type="submit" class={look} aria-label={label}>
        {children}
      </button>
    </form>
  );
}

interface SearchProps {
  search?: string;
  /** The field's name for a screen reader. */
  label: string;
  placeholder: string;
  /** The page that shows the results, if it is not this one. */
  action?: string;
  /** Goes after the button, on the same line. */
  beside?: Child;
  say: Say;
}

/** A search field and its button. The children are further fields of the same form. */
export function SearchForm({
  search,
  label,
  placeholder,
  action,
  beside,
  say,
  children,
}: PropsWithChildren<SearchProps>) {
  return (
    <search id="search">
      <form action={action} class="stack">
        <div class="actions">
          <input type="search" name="search" value={search} aria-label={label} placeholder={placeholder} />
          <button type="submit">{say("jobPage.search")}</button>
          {beside}
        </div>
        {children}
      </form>
    </search>
  );
}

export function FormField({ label, hint, children }: PropsWithChildren<{ label: Child; hint?: Child }>) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}

export function TextArea({ text, ...attributes }: { text: string } & Record<string, unknown>) {
  // A parser drops the line break that follows the tag, so the text's own first one survives.
  return <textarea {...attributes}>{`\n${text}`}</textarea>;
}

/** A skill's parameter, or a recipe's input. */
interface Parameter {
  name: string;
  type?: string;
  description?: string;
  required?: boolean;
  default?: unknown;
  example?: unknown;
  enum?: unknown[];
}

/** Starts the name of a form field that holds a parameter or an input. */
export const VALUE = "value.";

const asText = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

export function ValueFields({
  parameters,
  form,
  say,
}: {
  parameters: readonly Parameter[];
  form: FormValues;
  say: Say;
}) {
  return (
    <div class="fields">
      {parameters.map((one) => (
        <FormField
          label={
            <>
              {one.name}{" "}
              <small>
                {[one.type && say("form.type", { type: one.type }), one.required && say("form.required")]
                  .filter(Boolean)
                  .join(say("list.comma"))}
              </small>
            </>
          }
          hint={one.description}
        >
          <ValueControl parameter={one} text={form.text(VALUE + one.name)} say={say} />
        </FormField>
      ))}
    </div>
  );
}

function ValueControl({ parameter, text, say }: { parameter: Parameter; text: string; say: Say }) {
  const name = VALUE + parameter.name;
  const choices =
    parameter.type === "boolean" ? [true, false] : parameter.type === "array" ? undefined : parameter.enum;
  if (parameter.type === "table") return <input type="file" name={name} accept=".csv,.tsv,.xlsx,.json,.txt" />;
  if (!choices) {
    const example = parameter.example === undefined ? "" : say("form.example", { value: asText(parameter.example) });
    return <input name={name} value={text} placeholder={asText(parameter.default) || example} autocomplete="off" />;
  }
  return (
    <select name={name}>
      <option value="">
        {parameter.default === undefined ? "" : say("form.default", { value: asText(parameter.default) })}
      </option>
      {choices.map(asText).map((choice) => (
        <option value={choice} selected={choice === text}>
          {choice}
        </option>
      ))}
    </select>
  );
}

/** The values of a form's `ValueFields`, without those that were left empty. */
export function givenValues(form: FormValues): Record<string, string> {
  return Object.fromEntries(Object.entries(form.under(VALUE)).filter(([, text]) => text !== ""));
}
