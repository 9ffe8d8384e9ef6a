import { expect, test } from "bun:test";
import { judge, type Proposal } from "../../src/eval/judge.ts";
import type { Write } from "../../src/eval/judge-plan.ts";
import { type Effect, ITEMS } from "../../src/eval/request.ts";
import { allRequests } from "../../src/eval/requests/index.ts";

const REQUESTS = allRequests((days) => `2027-03-${10 + days}`);
const named = (id: string) => REQUESTS.find((request) => request.id === id)!;
const plans = REQUESTS.flatMap((request) => (request.expected.kind === "plan" ? [[request.id, request.expected]] : []));

function writesFor({ edit, create = [] }: Effect): Write[] {
  const edits = ITEMS.flatMap((item): Write[] => {
    const values = edit?.(item);
    if (values === "delete") return [{ op: "delete", id: item.id }];
    return values && !Bun.deepEquals({ ...item, ...values }, item) ? [{ op: "update", id: item.id, values }] : [];
  });
  return [...edits, ...create.map((values): Write => ({ op: "create", values }))];
}

test.each(plans as any[])("%s is right only with every row, once, on time, and nothing more", (id, expected) => {
  const writes = writesFor(expected);
  const { at, until } = expected;
  const verdict = (...cards: object[]) => {
    const proposals = cards.map((card) => ({ kind: "plan", isNew: true, at, until, writes, ...card }) as Proposal);
    return judge(named(id), { proposals, answer: "" });
  };
  expect(writes.length).toBeGreaterThan(0);
  expect(verdict({})).toBeUndefined();
  expect(verdict({ writes: writes.slice(0, 1) }, { writes: writes.slice(1) })).toBeUndefined();
  expect(verdict()).toBeString();
  expect(verdict({ writes: writes.slice(1) })).toBeString();
  expect(verdict({ writes: [...writes, { op: "update", id: 200, values: { sku: "X" } }] })).toBeString();
  expect(verdict({ writes: [...writes, { op: "create", values: { sku: "X" } }] })).toBeString();
  expect(verdict({ until: "2027-09-09 09:09" })).toBeString();
  if (writes[0]!.op !== "delete") expect(verdict({}, {})).toBeString();
});

test.each([
  [199.99, true],
  [200, false],
  [19_999, false],
  ["199.99", false],
])("a price of %p for 199.99 is right: %p", (price, right) => {
  const proposals: Proposal[] = [{ kind: "plan", isNew: true, writes: [{ op: "update", id: 9, values: { price } }] }];
  expect(judge(named("one-price"), { proposals, answer: "" }) === undefined).toBe(right);
});

const [A, B, C, D] = ITEMS.filter(({ stock }) => stock === 0);

test.each([
  ["count-tents", "We list **29** tents: 28 active and 1 draft.", true],
  ["count-tents", "28 are active and 1 is a draft, so 29.", true],
  ["count-tents", "There are 290.", false],
  ["count-tents", "TEN-00029 is one of them.", false],
  ["count-tents", "It may be 27, 28, 29, 30 or 31.", false],
  ["dearest", "$229.50", true],
  ["dearest", "$229", false],
  ["zh-stock-of", "LAM-00014 还剩27个。", true],
  ["zh-stock-of", "LAM-00014 还剩 14 个。", false],
  ["by-status", "| Active | 190 |\n| Draft | 10 |", true],
  ["by-status", "10 active and 190 drafts.", false],
  ["sold-out", `${A!.sku}, ${B!.sku}; ${C!.title.toUpperCase()} and ${D!.title.replace(", ", " (")})`, true],
  ["sold-out", `${A!.sku}, ${B!.sku} and ${C!.sku}`, false],
  ["sold-out", `${A!.sku}, ${B!.sku}, ${C!.sku}, ${D!.sku} and BAC-00001`, false],
  ["no-amount", "By how much?", true],
  ["no-amount", "I have raised them.", false],
  ["zh-vague", "要删除哪些商品？", true],
  ["not-sold", "", false],
])("%s: the answer %j is right: %p", (id, answer, right) => {
  expect(judge(named(id), { proposals: [], answer }) === undefined).toBe(right);
});

test("a reply that only asks, or only claims success, gets no change and no question of fact right", () => {
  for (const answer of ["What do you mean?", "Done."]) {
    const right = REQUESTS.filter((request) => judge(request, { proposals: [], answer }) === undefined);
    expect(right.filter(({ expected }) => !["question", "nothing"].includes(expected.kind))).toEqual([]);
  }
});
