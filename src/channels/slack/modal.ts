import type { types } from "@slack/bolt";
import type { Form } from "../../chat/message.ts";
import { message, worded } from "../../messages/index.ts";
import { plainText } from "./render.ts";

const MOST = { title: 24, name: 255, value: 3000, fields: 99 };
const LONGEST_SINGLE_LINE = 80;

/** A field that a modal cannot hold whole is left out, and named: a value that was cut would be saved cut. */
export function modalOf({ id, title, fields, language }: Form, address: string): types.ModalView {
  const shown = fields
    .filter(({ name, value }) => name.length <= MOST.name && value.length <= MOST.value)
    .slice(0, MOST.fields);
  const left = fields.filter((field) => !shown.includes(field)).map(({ name }) => name);
  const blocks: types.KnownBlock[] = shown.map(inputOf);
  const tooLong = worded(message("form.tooLong", { names: left.join(", ") }), language);
  if (left.length > 0) blocks.push({ type: "section", text: plainText(tooLong, 3000) });
  return {
    type: "modal",
    callback_id: id,
    private_metadata: address,
    title: plainText(title, MOST.title),
    submit: { type: "plain_text", text: worded(message("records.preview"), language) },
    blocks,
  };
}

function inputOf({ name, value }: Form["fields"][number]): types.InputBlock {
  return {
    type: "input",
    block_id: name,
    label: plainText(name, MOST.name),
    optional: true,
    element: {
      type: "plain_text_input",
      action_id: "value",
      initial_value: value || undefined,
      multiline: value.length > LONGEST_SINGLE_LINE || value.includes("\n"),
    },
  };
}
