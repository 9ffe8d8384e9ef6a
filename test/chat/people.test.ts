import { expect, test } from "bun:test";
import { People } from "../../src/chat/people.ts";
import { MINUTE } from "../../src/clock.ts";
import { openDatabase } from "../../src/db/index.ts";
import { TestClock } from "../support/clock.ts";

function setUp() {
  const clock = new TestClock();
  return { clock, people: new People(openDatabase(":memory:"), clock, ["telegram:1"]) };
}

test("only the owner's own doors, and the ids in a setting, have access at first", () => {
  const { people } = setUp();
  const roles = ["telegram:1", "terminal:owner", "slack:1", "telegram:owner", "terminal:owner2"].map((id) =>
    people.roleOf(id),
  );
  expect(roles).toEqual(["operator", "operator", undefined, undefined, undefined]);
});

test("a code lets its holder in once, until they are revoked", () => {
  const { people } = setUp();
  const code = people.pairingCode("slack:U2", "Viewer", "slack:D2")!;
  expect(people.roleOf("slack:U2")).toBeUndefined();
  expect(people.pair(code.toLowerCase(), "viewer")).toMatchObject({ id: "slack:U2", role: "viewer" });
  expect(() => people.pair(code, "operator")).toThrow("wrong, used or expired");
  people.revoke("slack:U2");
  expect(people.list().map(({ id }) => id)).toEqual(["telegram:1"]);
  expect(() => people.revoke("telegram:1")).toThrow("TELEGRAM_ALLOWED_USERS");
});

test("a stranger is told their code once a minute at most, and it expires", async () => {
  const { people, clock } = setUp();
  const ask = () => people.pairingCode("telegram:9", "Stranger", "telegram:9");
  const code = ask()!;
  expect(ask()).toBeUndefined();
  await clock.advance(MINUTE);
  expect(ask()).toBe(code);
  await clock.advance(14 * MINUTE);
  expect(() => people.pair(code, "operator")).toThrow("expired");
});
