import { expect, test } from "bun:test";
import { markdownSpans } from "../../src/channels/markdown.ts";
import { textOf } from "../../src/channels/spans.ts";

const shown = (markdown: string) => textOf(markdownSpans(markdown));

test.each([
  "a_b*c <x> &",
  "SKU_12_b and 2*3*4",
  "from ~5 to ~10, or ~7~",
  "[note]: first\n\n[note]: second",
  "<b>&amp;</b> <!channel>",
  "https://example.com/a_b_c?x=1&y=2 www.example.com me@example.com",
])("%p is not markup, and stays as it is", (text) => {
  expect(shown(text)).toBe(text);
});

test("styles nest, and code takes none", () => {
  expect(markdownSpans("**a *b* `c`** ~~d~~")).toEqual([
    { text: "a ", bold: true },
    { text: "b", bold: true, italic: true },
    { text: " ", bold: true },
    { text: "c", code: "inline" },
    { text: " " },
    { text: "d", strike: true },
  ]);
});

test("headings, lists, tasks and quotes keep their shape", () => {
  const markdown = "# Plan\n\n3. one\n   - deep\n7. two\n\n- [x] done\n- [ ] open\n\n> a\n> b";
  expect(shown(markdown)).toBe("Plan\n\n3. one\n   • deep\n7. two\n\n• ☑ done\n• ☐ open\n\n│ a\n│ b");
});

test("only a public web address becomes a link; any other is written out", () => {
  expect(markdownSpans("[shop](https://example.com/a)")).toEqual([{ text: "shop", link: "https://example.com/a" }]);
  expect(shown("[me](tg://user?id=1) [local](http://localhost:3000)")).toBe(
    "me (tg://user?id=1) local (http://localhost:3000)",
  );
});

test("a narrow table is a grid, and a wide one a paragraph for each row", () => {
  expect(markdownSpans("| Name | Stock |\n|---|--:|\n| **Tent** | 5 |\n| 帐篷 | 120 |")).toEqual([
    { text: "Name  Stock\n----  -----\nTent      5\n帐篷    120", code: "block" },
  ]);
  const note = "x".repeat(70);
  expect(shown(`| Name | Note |\n|-|-|\n| Tent | ${note} |\n| Pack | |`)).toBe(
    `Name: Tent\nNote: ${note}\n\nName: Pack\nNote: `,
  );
});

test("a cell without a heading is not lost", () => {
  expect(shown("| a |\n|-|\n| b | extra |")).toContain("extra");
});

test("a paragraph of thousands of stars is not parsed", () => {
  const text = "_a*".repeat(6000);
  expect(markdownSpans(text)).toEqual([{ text }]);
});
