import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { type Exchange, messagesOf, recent } from "../../src/agent/exchange.ts";
import { refusalOf } from "../support/model-rules.ts";

const answered = (count: number): Exchange => ({
  kind: "answered",
  model: "m",
  results: Array(count).fill("result"),
  message: {
    role: "assistant",
    content: "text",
    tool_calls: count
      ? Array.from({ length: count }, (_, n) => ({
          id: `c${n}`,
          type: "function",
          function: { name: "f", arguments: "{}" },
        }))
      : undefined,
  },
});

test("any history, cut to any size, is valid, within the size, and starts with a person", () => {
  const exchange = fc.oneof(fc.constant<Exchange>({ kind: "said", text: "hi" }), fc.nat(8).map(answered));
  const property = fc.property(fc.array(exchange, { maxLength: 40, size: "max" }), fc.nat(20), (all, limit) => {
    const messages = messagesOf(recent(all, limit), [{ kind: "said", text: "now" }], "m");
    expect(refusalOf({ model: "m", messages }, "openai")).toBeUndefined();
    expect(messages.length).toBeLessThanOrEqual(limit + 1);
    expect(messages[0]!.role).toBe("user");
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
