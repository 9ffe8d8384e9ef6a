// Slow: it sends hundreds of generated messages and cards.
import { afterAll, describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { SlackChannel } from "../../src/channels/slack/index.ts";
import { TelegramChannel } from "../../src/channels/telegram/index.ts";
import { type Card, cardText, type Message } from "../../src/chat/message.ts";
import { openChannel } from "../support/channel.ts";
import { SlackDouble } from "../support/slack.ts";
import { TelegramDouble } from "../support/telegram.ts";

const RUNS = { seed: 7, numRuns: 150 };

const MENTIONS = ["@here", "@channel", "@someone", "@", "<!channel>", "<!here|here>", "<@U123>", "<!subteam^S1>"];
const MARKUP = [
  "*",
  "**",
  "_",
  "`",
  "```",
  "\n```\n",
  "~",
  "~~",
  "\\",
  "<",
  ">",
  "&",
  "&amp;",
  "<b>",
  "|",
  "[",
  "](",
  ")",
];
const LINES = [" ", "\n", "\n\n", "\r\n", "\n# ", "\n> ", "\n- ", "\n1. ", "\n    ", "\n|-|-|\n", "\n[ref]: ", ' "'];
const LINKS = [
  "[me](tg://user?id=1)",
  "[shop](https://example.com/a)",
  "[@you](https://example.com)",
  "http://x",
  "[ref]",
];
const piece = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...MENTIONS, ...MARKUP, ...LINES, ...LINKS, "👩‍👩‍👧", "é", "漢字") },
  { weight: 3, arbitrary: fc.nat(99_999).map((n) => `word${n}`) },
  { weight: 1, arbitrary: fc.string({ unit: "binary" }) },
);
const short = fc.array(piece, { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));
const long = fc.tuple(short, fc.integer({ min: 2, max: 150 })).map(([text, times]) => text.repeat(times));
const anyText = fc.oneof({ weight: 3, arbitrary: short }, long).filter((text) => /word/.test(text));
const anyCard: fc.Arbitrary<Card> = fc.record({
  title: anyText,
  danger: fc.boolean(),
  lines: fc.array(short, { maxLength: 2 }),
  fields: fc.array(fc.record({ name: short, value: anyText }), { maxLength: 2 }),
  table: fc.array(fc.array(short, { minLength: 1, maxLength: 3 }), { maxLength: 4 }),
  footer: fc.array(short, { maxLength: 2 }),
  buttons: fc.constant([{ id: "a", label: "Approve" }]),
});

// A stretch of nothing but white space cannot be a message.
const withoutLongGaps = (text: string) => text.replace(/\s{100,}/g, " ").trim();

describe.each([
  ["Telegram", () => openChannel(TelegramChannel, new TelegramDouble())],
  ["Slack", () => openChannel(SlackChannel, new SlackDouble())],
])("on %s", (_name, open) => {
  const t = open();
  afterAll(() => t[Symbol.asyncDispose]());

  /** Sends a message, and then edits its first part to itself, since edits have limits of their own. */
  async function deliver(message: Message) {
    t.platform.sent.length = 0;
    const { address } = t.platform.member();
    const [id] = await t.post(address, message);
    await t.channel.edit(address, id!, t.channel.render(message)[0] as any);
    expect([t.platform.refused, t.platform.mentioned]).toEqual([[], []]);
    return t.platform.sent.map(({ text }) => text);
  }

  test("any text arrives whole and mentions nobody", async () => {
    const property = fc.asyncProperty(anyText, async (text) => {
      expect(withoutLongGaps((await deliver({ kind: "text", text })).join(""))).toBe(withoutLongGaps(text));
    });
    await fc.assert(property, RUNS);
  });

  test("any card arrives whole, with its buttons at the end, and mentions nobody", async () => {
    const property = fc.asyncProperty(anyCard, async (card) => {
      const parts = await deliver({ kind: "card", card });
      const tight = (text: string) => withoutLongGaps(text.replace(/\n+/g, "\n"));
      expect(tight(parts.join(""))).toBe(tight(cardText(card)));
      expect(t.platform.sent.findIndex(({ buttons }) => buttons.length > 0)).toBe(parts.length - 1);
    });
    await fc.assert(property, RUNS);
  });

  test("any Markdown keeps every word, in its text, a link or a code block's language, and mentions nobody", async () => {
    const property = fc.asyncProperty(anyText, async (text) => {
      const parts = await deliver({ kind: "markdown", text });
      const beside = JSON.stringify(t.platform.sent).match(/"(url|language)":"(\\.|[^"])*"/g) ?? [];
      const arrived = parts.join("") + beside.join();
      expect(text.match(/word\d+/g)?.filter((word) => !arrived.includes(word))).toEqual([]);
    });
    await fc.assert(property, RUNS);
  });

  test("a long code block is split between lines, and each part is still code", async () => {
    const code = Array.from({ length: 400 }, (_, line) => `const a_${line} = b*c < d && "@here";`).join("\n");
    const parts = await deliver({ kind: "markdown", text: `\`\`\`js\n${code}\n\`\`\`` });
    expect(parts.length).toBeGreaterThan(3);
    expect(parts.join("")).toBe(code);
    for (const part of parts) expect(part).toStartWith("const");
    for (const message of t.platform.sent) expect(JSON.stringify(message)).toMatch(/"(pre|rich_text_preformatted)"/);
  });

  test("text with no spaces is split between characters as people see them", async () => {
    for (const part of await deliver({ kind: "text", text: "👩‍👩‍👧".repeat(1100) }))
      expect(part).toMatch(/^(👩‍👩‍👧)+$/u);
  });

  test("blank text and half a character are not refused", async () => {
    expect(await deliver({ kind: "markdown", text: " \n" })).toEqual(["(empty)"]);
    expect(await deliver({ kind: "text", text: "a\ud83d" })).toEqual(["a\ufffd"]);
  });
});
