import { expect, test } from "bun:test";
import { commandHints, respell, respellMessage } from "../../src/chat/spelling.ts";
import { message, worded } from "../../src/messages/index.ts";

const slack: any = { commandPrefix: () => "/pincer " };

test("every command in a catalogue has enough fixed words beside it to be told from a page's text", () => {
  expect(commandHints().length).toBeGreaterThan(20);
  const wordsBeside = ({ before, after }) => (before + after.replace(/^[a-z]+/, "")).trim();
  expect(commandHints().filter((hint) => Buffer.byteLength(wordsBeside(hint)) < 4)).toEqual([]);
});

test.each(["en", "zh"] as const)("in %s, Pincer's commands are respelled, and a file's name is not", (language) => {
  const files = "/run /recipes, send /stop";
  const text = `Failed: ${worded(message("chat.gotTable", { files }), language)}`;
  const { card }: any = respellMessage({ kind: "card", card: { title: "/undo", footer: [text] } }, slack, "D1");
  expect(card.title).toBe("/undo");
  expect(card.footer[0]).toContain(files);
  expect(card.footer[0].match(/\/pincer \w+/g)).toEqual(["/pincer run", "/pincer recipes", "/pincer import"]);
  expect(respell(text, {} as any, "1")).toBe(text);
});
