import { expect, test } from "bun:test";
import { DeliveryError } from "../../src/chat/channel.ts";
import { Conversations } from "../../src/chat/conversations.ts";
import { Delivery } from "../../src/chat/delivery.ts";
import { Outbox } from "../../src/chat/outbox.ts";
import { openDatabase } from "../../src/db/index.ts";
import { quietLog } from "../support/basics.ts";
import { TestClock } from "../support/clock.ts";

/** A platform that takes a call a second for each chat, and splits text at `|`. */
function setUp(db = openDatabase(":memory:")) {
  const clock = new TestClock(0);
  const calls: string[] = [];
  const faults = new Map<string, () => Error | undefined>();
  const call = async (address: string, what: string) => {
    const fault = faults.get(address)?.();
    if (fault) throw fault;
    return String(calls.push(`${clock.now() / 1000}s ${address} ${what}`));
  };
  const channel: any = {
    render: ({ text }) => text.split("|"),
    pace: (address) => [{ key: address.split("/")[0], gapMs: 1000 }],
    send: call,
    edit: (address, id, part) => call(address, `#${id} ${part}`),
  };
  const outbox = new Outbox(db, clock);
  const delivery = new Delivery(outbox, new Conversations(db, outbox), new Map([["x", channel]]), clock, quietLog);
  delivery.start();
  const post = (address: string, text: string, key?: string) =>
    outbox.post(`x:${address}`, { kind: "text", text }, key);
  return { db, clock, calls, faults, outbox, delivery, post };
}

test("edits are merged, and wait for new messages", async () => {
  const { clock, calls, post } = setUp();
  for (let done = 0; done < 9; done++) {
    post("a", `${done} done`, "progress");
    await clock.advance(100);
  }
  post("a", "report");
  await clock.advance(5000);
  expect(calls).toEqual(["0s a 0 done", "1s a report", "2s a #1 8 done"]);
});

test("a reply that outgrows one message keeps its order", async () => {
  const { clock, calls, post } = setUp();
  post("a", "one", "reply");
  await clock.advance(1);
  post("a", "one!|two", "reply");
  post("a", "card");
  await clock.advance(5000);
  expect(calls).toEqual(["0s a one", "1s a two", "2s a card", "3s a #1 one!"]);
});

test("a throttled chat waits as long as it was told, and holds up no other", async () => {
  const { clock, calls, faults, post } = setUp();
  faults.set("a", () => (clock.now() === 0 ? new DeliveryError("429", "later", 7000) : undefined));
  post("a", "report");
  post("b", "hello");
  await clock.advance(10_000);
  expect(calls).toEqual(["0s b hello", "7s a report"]);
});

test("what a platform has not taken goes out after a restart, once", async () => {
  const first = setUp();
  first.faults.set("a", () => (first.calls.length > 0 ? new DeliveryError("down", "later") : undefined));
  first.post("a", "one|two");
  await first.clock.advance(60_000);
  await first.delivery.stop();
  const second = setUp(first.db);
  await second.clock.advance(5000);
  expect([first.calls, second.calls, second.outbox.undelivered()]).toEqual([["0s a one"], ["0s a two"], 0]);
});

test("a refused message counts as undelivered, and the next one still goes", async () => {
  const { clock, calls, faults, outbox, post } = setUp();
  faults.set("a", () => (clock.now() === 0 ? new DeliveryError("too long", "never") : undefined));
  post("a", "bad");
  post("a", "good");
  await clock.advance(5000);
  expect([calls, outbox.undelivered()]).toEqual([["1s a good"], 1]);
});

test("an answer goes before a backlog, also one in other threads of its chat, and its edits take turns with that", async () => {
  const { clock, calls, outbox, post } = setUp();
  outbox.inBackground(() => {
    for (let n = 0; n < 200; n++) post(`a/${n % 20}`, "report");
  });
  await clock.advance(1500);
  post("a/19", "answer");
  await clock.advance(2000);
  expect(calls.slice(2)).toContainEqual(expect.stringContaining("answer"));

  outbox.inBackground(() => ["one", "two", "three"].forEach((text) => void post("b", text)));
  for (const text of ["a", "ab", "abc", "abcd"]) {
    post("b", text, "reply");
    await clock.advance(900);
  }
  const sent = calls.filter((call) => call.includes(" b ")).map((call) => call.split(" ").at(-1));
  expect(sent).toEqual(["a", "ab", "one", "abcd"]);
});
