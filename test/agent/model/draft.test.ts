import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { Draft } from "../../../src/agent/model/draft.ts";

const call = fc.record({
  name: fc.constantFrom("list", "write"),
  json: fc.dictionary(fc.string(), fc.string()).map((args) => JSON.stringify(args)),
});

const style = fc.record({
  index: fc.constantFrom("counted", "zero", "none"),
  id: fc.constantFrom("first", "every", "none"),
  repeatsName: fc.boolean(),
  size: fc.integer({ min: 1, max: 40 }),
});

test("calls come out whole however a server numbers, names and splits them", () => {
  const property = fc.property(fc.array(call, { maxLength: 4 }), style, (calls, { index, id, repeatsName, size }) => {
    const draft = new Draft();
    for (const [at, { name, json }] of calls.entries()) {
      for (let from = 0; from < json.length; from += size) {
        const delta = {
          index: { counted: at, zero: 0, none: undefined }[index],
          id: id === "every" || (id === "first" && from === 0) ? `call${at}` : undefined,
          function: { name: from === 0 || repeatsName ? name : null, arguments: json.slice(from, from + size) },
        };
        draft.add({ choices: [{ delta: { tool_calls: [delta] } }] });
      }
    }
    expect(draft.calls.map(({ name, json }) => ({ name, json }))).toEqual(calls);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
