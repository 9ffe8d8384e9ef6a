export class SlackRefusal extends Error {
  constructor(
    readonly code: string,
    detail = "",
  ) {
    super(`${code} ${detail}`.trim());
  }
}

export type Block = Record<string, any>;

function must(condition: unknown, detail: string) {
  if (!condition) throw new SlackRefusal("invalid_blocks", detail);
}

const fits = (text: unknown, most: number) => typeof text === "string" && text.length > 0 && text.length <= most;
const unique = (ids: unknown[]) => new Set(ids).size === ids.length;

export function checkBlocks(blocks: Block[], most = 50) {
  must(blocks.length <= most, "too many blocks");
  must(unique(blocks.flatMap(({ block_id }) => block_id ?? [])), "block_id repeats");
  for (const block of blocks) {
    must(fits(block.block_id ?? "-", 255), "block_id");
    if (block.type === "section") must(fits(block.text?.text, 3000), "section text");
    else if (block.type === "header") must(fits(block.text?.text, 150), "header text");
    else if (block.type === "actions") checkButtons(block.elements);
    else if (block.type === "rich_text") checkRichText(block.elements);
    else if (block.type === "input") {
      must(fits(block.label?.text, 2000), "input label");
      must(fits(block.element.initial_value ?? "-", 3000), "initial value");
    } else must(false, `this double knows no ${block.type} block`);
  }
}

function checkButtons(buttons: Block[]) {
  must(buttons.length > 0 && buttons.length <= 25, "number of buttons");
  must(unique(buttons.map(({ action_id }) => action_id)), "action_id repeats");
  for (const { text, action_id, value, style } of buttons) {
    must(text.type === "plain_text" && fits(text.text, 75), "button text");
    must(fits(action_id, 255) && fits(value ?? "-", 2000), "button id");
    must([undefined, "primary", "danger"].includes(style), "button style");
  }
}

function checkRichText(sections: Block[]) {
  must(sections.length > 0, "empty rich text");
  for (const { type, elements } of sections) {
    must(/^rich_text_(section|preformatted|quote)$/.test(type) && elements.length > 0, "rich text section");
    for (const element of elements) {
      if (element.type === "text") must(fits(element.text, 12_000), "text element");
      if (element.type === "link") must(URL.canParse(element.url), "link element");
    }
  }
}

export function checkModal(view: Block) {
  must(fits(view.title?.text, 24) && fits(view.submit?.text, 24), "modal title");
  must(fits(view.callback_id, 255) && fits(view.private_metadata ?? "-", 3000), "modal ids");
  checkBlocks(view.blocks, 100);
}

export const unescaped = (text: string) =>
  text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

const runsOf = (blocks: Block[]): Block[] =>
  blocks.flatMap((block) =>
    block.type === "rich_text" ? block.elements.flatMap((s: Block) => s.elements) : (block.text ?? []),
  );

/** What a person reads: the blocks, if there are any. */
export function shownText(text: string, blocks: Block[]): string {
  return blocks.length > 0
    ? runsOf(blocks)
        .map((run) => run.text ?? run.url)
        .join("")
    : unescaped(text);
}

/** Whom Slack would notify. */
export function mentionsIn(text: string, blocks: Block[], findsNames: boolean): string[] {
  const runs = runsOf(blocks);
  const markup = [{ text, verbatim: !findsNames }, ...runs.filter(({ type }) => type === "mrkdwn")];
  return [
    ...markup.flatMap(({ text, verbatim }) => text.match(verbatim ? /<[@!][^>]*>/g : /<[@!][^>]*>|@\w+/g) ?? []),
    ...runs.filter(({ type }) => ["user", "usergroup", "broadcast"].includes(type)).map((run) => JSON.stringify(run)),
  ];
}
