/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { InputError } from "../../errors.ts";
import { valueOfCell } from "../../jobs/sheets/index.ts";
import { message } from "../../messages/index.ts";
import { type Field, fieldsOf, type Resource, writtenBy } from "../../resources/index.ts";
import { asExpression } from "../../resources/query.ts";
import { isList, isNumeric } from "../../resources/types.ts";
import type { FieldWords } from "../../tools/wording/index.ts";
import type { FormValues } from "../form.ts";
import { FormField } from "../ui/controls.tsx";

type How = "set" | "add" | "percent" | "append" | "remove" | "empty";

function waysFor({ definition: { type } }: Field): How[] {
  if (isNumeric(type)) return ["set", "add", "percent", "empty"];
  if (type === "set") return ["append", "remove", "set", "empty"];
  return type === "boolean" ? ["set"] : ["set", "empty"];
}

export function changeableFields(resource: Resource): Field[] {
  const written = writtenBy(resource, "update");
  return fieldsOf(resource).filter(({ name }) => written.includes(name));
}

function ValueControl({ field, text, words }: { field: Field; text: string; words: FieldWords }) {
  const { type } = field.definition;
  const choices = type === "boolean" ? [true, false] : field.allowed;
  if (choices) {
    return (
      <select name="value">
        {choices.map((choice) => (
          <option value={String(choice)} selected={String(choice) === text}>
            {words.value(field.name, choice)}
          </option>
        ))}
      </select>
    );
  }
  if (isNumeric(type)) return <input name="value" value={text} type="number" step="any" />;
  return <input name="value" value={text} type={type === "date" ? "date" : "text"} autocomplete="off" />;
}

/** A field to change, and for each field the ways to change it. The page's script shows those of the chosen one. */
export function ChangeFields({ fields, form, words }: { fields: Field[]; form: FormValues; words: FieldWords }) {
  const { say } = words;
  const chosen = fields.find(({ name }) => name === form.text("field")) ?? fields[0];
  return (
    <div class="change">
      <FormField label={say("records.field")}>
        <select name="field">
          {fields.map((field) => (
            <option value={field.name} selected={field === chosen}>
              {words.title(field.name)}
            </option>
          ))}
        </select>
      </FormField>
      {fields.map((field) => (
        <fieldset data-field={field.name} disabled={field !== chosen}>
          <FormField label={say("records.how")}>
            <select name="how">
              {waysFor(field).map((how) => (
                <option value={how} selected={field === chosen && how === form.text("how")}>
                  {say("records.way", { how })}
                </option>
              ))}
            </select>
          </FormField>
          <FormField label={say("records.value")}>
            <ValueControl field={field} text={field === chosen ? form.text("value") : ""} words={words} />
          </FormField>
        </fieldset>
      ))}
    </div>
  );
}

/** Writes a value as a JSONata literal. `%` is escaped, so that a typed `%}` cannot end the expression. */
const literal = (value: unknown): string => JSON.stringify(value).replaceAll("%", "\\u0025");

/** The `set` or `add` of the recipe that the form asks for. `held` is a value that the field has in some record. */
export function changeFrom(field: Field, form: FormValues, held: unknown): object {
  const { name, definition } = field;
  const how = waysFor(field).find((one) => one === form.text("how")) ?? "set";
  const text = form.text("value").trim();
  if (how === "empty") return { set: { [name]: definition.type === "string" ? "" : null } };
  if (text === "") throw new InputError(message("records.noValue"));
  const isNumber = isNumeric(definition.type) && Number.isFinite(Number(text));
  const isChoice = isList(definition.type) && field.allowed !== undefined;
  const cell = isNumber ? Number(text) : definition.type === "boolean" ? text === "true" : text;
  const value = isChoice ? [text] : valueOfCell(field, cell, held);
  if (!(how === "percent" && isNumber)) field.fit(value);
  const own = asExpression(name).slice(2, -2).trim();
  const setTo = (expression: string): object => ({ set: { [name]: `{% ${expression} %}` } });
  switch (how) {
    case "add":
      return { add: { [name]: value } };
    case "percent": {
      const scaled = `${own} * (100 + ${value}) / 100`;
      return setTo(definition.type === "integer" ? `$round(${scaled})` : scaled);
    }
    case "append":
      return setTo(`$append(${own} ? ${own} : [], ${literal(field.fit(value))})`);
    case "remove":
      return setTo(`[${own}[$ != null and $not($ in ${literal(field.fit(value))})]]`);
    case "set":
      // A plain value can be edited on the plan's card.
      return /[{}$]/.test(text) ? setTo(literal(value)) : { set: { [name]: value } };
  }
}
