import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { decide, hostsNamedIn, type Risk, type Standing } from "../../src/tools/policy.ts";

const question = { title: "?", level: "moderate" } as const;
const [SHOP, OTHER] = ["https://shop.example", "https://other.example"];
const standing = (more: Partial<Standing> = {}): Standing => ({
  role: "operator",
  read: [],
  named: [],
  opened: [],
  granted: [],
  ...more,
});
const open = (site: string): Risk => ({ kind: "open", site, question });

test("whatever was granted, a viewer's write or click asks, and so does everything that always asks", () => {
  const sites = fc.subarray([SHOP, OTHER]);
  const any = fc.record({ read: sites, opened: sites, granted: sites, named: fc.constant(["shop.example"]) });
  const asks = fc.property(any, fc.boolean(), (marks, waived) => {
    const viewer = standing({ ...marks, role: "viewer" });
    expect(decide({ kind: "write", waived }, viewer)).toBe("ask");
    expect(decide({ kind: "interact", site: SHOP, question }, viewer)).toBe("ask");
    expect(decide({ kind: "operator" }, viewer)).toBe("refuse");
    expect(decide({ kind: "ask", question }, standing(marks))).toBe("ask");
    expect(decide({ kind: "write", waived }, standing(marks))).toBe(waived ? "run" : "ask");
  });
  fc.assert(asks, { seed: 1 });
});

test("a grant covers its own site alone", () => {
  expect(decide({ kind: "interact", site: SHOP, question }, standing({ granted: [SHOP] }))).toBe("run");
  expect(decide({ kind: "interact", site: OTHER, question }, standing({ granted: [SHOP], opened: [OTHER] }))).toBe(
    "ask",
  );
});

test("after reading a site, another one asks unless the person named or allowed it", () => {
  expect(decide(open(OTHER), standing())).toBe("run");
  expect(decide(open(SHOP), standing({ read: [SHOP] }))).toBe("run");
  expect(decide(open(OTHER), standing({ read: [SHOP] }))).toBe("ask");
  expect(decide(open(OTHER), standing({ read: [OTHER, SHOP] }))).toBe("ask");
  expect(decide(open(OTHER), standing({ read: [SHOP], opened: [OTHER] }))).toBe("run");
  expect(decide(open(OTHER), standing({ read: [SHOP], named: ["www.other.example"] }))).toBe("run");
  for (const near of ["https://other.example.evil.example", "https://x.other.example", "https://other.example:8443"]) {
    expect(decide(open(near), standing({ read: [SHOP], named: ["other.example"] }))).toBe("ask");
  }
});

test.each([
  ["compare with rival.example, please.", ["rival.example"]],
  ["open (https://Shop.example/a?b=c.d).", ["shop.example"]],
  ["打开shop.example看看", ["shop.example"]],
  ["http://127.0.0.1:4001/x and localhost:3000", ["127.0.0.1:4001", "localhost:3000"]],
  ["mail me@mail.example, add 10 or 1.5", []],
])("%s names %p", (text, hosts) => {
  expect(hostsNamedIn(text)).toEqual(hosts);
});
