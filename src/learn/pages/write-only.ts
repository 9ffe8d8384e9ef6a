import { holdersOf, valuesOf } from "../../skills/html/controls.ts";
import type { Form } from "../../skills/html/in-page-forms.ts";
import { wordsOf } from "../../skills/names.ts";
import type { LearnedField } from "./form-fields.ts";
import type { Post } from "./posts.ts";
import { varies, wasTouched } from "./scripts.ts";

const ADDING = /^(add|new|send)\b|^(添加|新增)/i;
const REMARK = /\b(notes?|comments?|reason|reply|log|message)$|备注|评论|原因/i;

/**
 * Finds the boxes that only take input, such as "Add a note". Each save of one makes something new, which no read shows
 * and no undo takes back. A field that no record has filled yet looks the same, so a box needs a further sign.
 */
export function writeOnlyAmong(fields: LearnedField[], forms: Form[], post: Post, edited: string[]): LearnedField[] {
  const controlOf = ({ format }: LearnedField): string => format.control;
  const isSteady = (name: string): boolean => !edited.includes(name) && !varies(name, forms);
  const isEmpty = (name: string): boolean =>
    isSteady(name) && forms.every((form) => !holdersOf(form, name).flatMap(valuesOf).join(""));
  const isBox = (name: string): boolean =>
    forms.some((form) => holdersOf(form, name).some(({ type }) => type === "text" || type === "textarea"));
  // A form may also make a record of another kind, whose controls share a prefix: `entry[hours]`, `entry[activity]`.
  const groups = Map.groupBy(fields.map(controlOf), (name) => /^[^[]+(?=\[[a-z])/i.exec(name)?.[0]);
  groups.delete(undefined);
  const ofNewRecord = [...groups.values()].filter((names) => names.every(isEmpty) && names.filter(isBox).length > 1);

  const takesInput = (field: LearnedField): boolean => {
    const name = controlOf(field);
    if (!isBox(name) || !isSteady(name)) return false;
    const says = (pattern: RegExp): boolean =>
      [String(field.definition.title), wordsOf(name).join(" ")].some((text) => pattern.test(text));
    const wasNotKept = wasTouched(post, name) && Boolean(post.sent.get(name)?.join(""));
    return says(ADDING) || (isEmpty(name) && (wasNotKept || says(REMARK)));
  };
  const boxes = fields.filter(takesInput);
  // A box may have an option of its own, as `private_notes` is of `notes`.
  const isOption = (field: LearnedField): boolean =>
    isEmpty(controlOf(field)) && boxes.some(({ name }) => field.name.endsWith(`_${name}`));
  return fields.filter(
    (field) => boxes.includes(field) || isOption(field) || ofNewRecord.flat().includes(controlOf(field)),
  );
}
