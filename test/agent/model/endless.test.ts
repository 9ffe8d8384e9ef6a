import { expect, test } from "bun:test";
import { Model } from "../../../src/agent/model/index.ts";
import { systemClock } from "../../../src/clock.ts";
import { never, quietLog, until } from "../../support/basics.ts";

const event = (delta: object) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`;
const words = "and so on ".repeat(100);

test.each([
  ["text", event({ content: words })],
  ["reasoning", event({ reasoning_content: words })],
  ["a call's arguments", event({ tool_calls: [{ index: 0, function: { name: "plan", arguments: words } }] })],
  ["empty blocks", event({ reasoning_details: [{}, {}, {}, {}] })],
  ["one event", words.repeat(50)],
])("a reply that streams %s for ever is ended, and not asked for again", async (_, piece) => {
  const seen = { requests: 0, hungUp: false, longest: 0 };
  using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch({ signal }) {
      seen.requests++;
      signal.onabort = () => Object.assign(seen, { hungUp: true });
      const pull = async (stream: ReadableStreamDefaultController) => {
        await Bun.sleep(1);
        stream.enqueue(piece.repeat(10));
      };
      return new Response(new ReadableStream({ pull }), { headers: { "content-type": "text/event-stream" } });
    },
  });
  const model = new Model({ baseUrl: server.url.href, name: "m" } as any, systemClock, quietLog);
  const onText = (text: string) => Object.assign(seen, { longest: text.length });
  await expect(model.ask([], [], { signal: never, onText })).rejects.toThrow("past 500,000 characters");
  await until(() => seen.hungUp);
  expect(seen.requests).toBe(1);
  expect(seen.longest).toBeLessThanOrEqual(500_000);
});
