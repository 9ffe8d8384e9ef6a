import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { countTokens } from "gpt-tokenizer";
import { addressOf } from "../../../src/browser/tabs/index.ts";
import { InputError } from "../../../src/errors.ts";
import { actions, browserToolDescription, browserToolSchema, parseAction } from "../../../src/tools/browser/index.ts";

const CORE = `navigate get_content observe annotate_som click click_ref type fill_ref screenshot evaluate wait_for go_back
  go_forward get_url ai_browse start_gif_recording stop_gif_recording list_tabs create_tab close_tab switch_tab`;

test("the browser tool, as the model gets it, is at most 900 tokens", () => {
  const tool = { name: "browser", description: browserToolDescription, parameters: browserToolSchema };
  expect(countTokens(JSON.stringify({ type: "function", function: tool }))).toBeLessThanOrEqual(900);
});

test("the browser tool has the 21 actions and what forms need", () => {
  const offered = actions.filter((action) => action.offered).map(({ name }) => name);
  expect(offered).toContainValues(CORE.split(/\s+/));
  expect(offered).toContainValues(["press_key", "select_option", "hover", "scroll", "upload", "handle_dialog"]);
});

test("running script, uploading and reading cookies or storage always ask", () => {
  const asking = actions.filter(({ risk }) => risk === "always").map(({ name }) => name);
  expect(asking).toContainValues(["evaluate", "upload", "cookies", "storage_get", "response_body"]);
});

test("arguments are read as models and shells write them", () => {
  expect(parseAction({ action: "fill_ref", ref: 12, text: 5, submit: "true", url: "", page: null }).input).toEqual({
    ref: "12",
    text: "5",
    submit: true,
  });
  expect(parseAction({ action: "click", ref: "e3" }).input).toEqual({ selector: "e3" });
  expect(parseAction({ action: "select_option", ref: "e1", values: '["a","b"]' }).input.values).toEqual(["a", "b"]);
});

test("a wrong action or argument is named", () => {
  expect(() => parseAction({ action: "tap" })).toThrow(/no action "tap".*click_ref/);
  expect(() => parseAction({ action: "navigate" })).toThrow(/url/);
});

test("any arguments give a call or an input error", () => {
  const key = fc.constantFrom(...actions.flatMap(({ input }) => Object.keys(input.shape)));
  const action = fc.constantFrom(...actions.map(({ name }) => name));
  const property = fc.property(action, fc.dictionary(key, fc.jsonValue(), { maxKeys: 30 }), (action, args) => {
    try {
      return parseAction({ ...args, action }).action.name === action;
    } catch (error) {
      return error instanceof InputError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ["example.com/a b", "https://example.com/a%20b"],
  ["localhost:3000", "http://localhost:3000/"],
  ["shop.example.com:8443/admin", "https://shop.example.com:8443/admin"],
])("%s means %s", (text, address) => expect(addressOf(text)).toBe(address));

test.each([
  "file:///notes.txt",
  " JavaScript:alert(1)",
  "java\nscript:alert(1)",
  "chrome://settings",
  "view-source:http://a.test",
  "/notes.txt",
])("%j is refused as an address", (text) => expect(() => addressOf(text)).toThrow(InputError));
