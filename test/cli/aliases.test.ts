import { expect, test } from "bun:test";
import { argumentsOf } from "../../src/cli/commands/browser/actions.ts";
import { browserLine } from "../../src/cli/commands/browser/index.ts";
import { commandSpecs } from "../../src/gateway/browser/commands.ts";

const specs = commandSpecs().toSorted((one, other) => other.words.length - one.words.length);

function read(line: string) {
  const words = browserLine(["browser", ...line.split(" ")]).slice(1);
  const spec = specs.find((known) => known.words.every((word, index) => words[index] === word))!;
  const { args, file } = argumentsOf(spec, { words: words.slice(spec.words.length), named: {} });
  return { ...args, file };
}

test.each([
  ["open shop.example", { action: "navigate", url: "shop.example" }],
  ["get url", { action: "get_url" }],
  ["snapshot -i", { action: "observe" }],
  ["eval 1 + 1", { action: "evaluate", script: "1 + 1" }],
  ["type hello", { action: "type", selector: ":focus", text: "hello" }],
  ["type e3 hello there", { action: "type", selector: "e3", text: "hello there" }],
  ["press e3 Enter", { action: "press_key", ref: "e3", key: "Enter" }],
  ["scroll 300", { action: "scroll", direction: "down", pixels: "300" }],
  ["scrollintoview @e3", { action: "scroll", ref: "@e3" }],
  ["screenshot e3", { action: "screenshot", ref: "e3" }],
  ["screenshot e3 a.JPG", { action: "screenshot", ref: "e3", format: "jpeg", file: "a.JPG" }],
  ["upload @e3 a.png b.png", { action: "upload", ref: "@e3", paths: ["a.png", "b.png"] }],
  ["upload ./a.png b.png", { action: "upload", paths: ["./a.png", "b.png"] }],
  ["wait 1500", { action: "wait_for", time: 1.5 }],
  ["dialog --dismiss", { action: "handle_dialog", accept: "dismiss" }],
  ["set viewport 800x600", { action: "resize", width: "800", height: "600" }],
  ["storage set session k v", { action: "storage_set", session: true, key: "k", value: "v" }],
  ["storage set session 7", { action: "storage_set", key: "session", value: "7" }],
  ["tab new", { action: "create_tab" }],
])("%s is understood", (line, expected) => {
  expect(read(line)).toEqual(expected);
});

test.each(["type e3", "type #name", "type 12"])(
  "%s lacks its text, and is not typed into the focused field",
  (line) => {
    expect(() => read(line)).toThrow("The text is missing");
  },
);

test("only the command is put into our words, wherever the common options stand", () => {
  expect(browserLine(["--json", "browser", "--profile", "open", "open", "eval"]).join(" ")).toBe(
    "--json browser --profile open navigate eval",
  );
});
