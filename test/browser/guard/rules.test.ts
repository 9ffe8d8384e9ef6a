import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { judge, type Rules } from "../../../src/browser/guard/rules.ts";

const base: Rules = { allowHosts: [], ownPorts: [19001], ownAddresses: ["192.168.1.5"] };

function outcome(url: string, rules: Partial<Rules> = {}, resolved?: string[]) {
  const verdict = judge(url, { ...base, ...rules }, resolved);
  return verdict.kind === "refused" ? verdict.message : verdict.kind;
}

test.each([
  "file:///etc/hosts",
  "javascript:alert(1)",
  "data:text/html,x",
  "chrome://settings",
  "view-source:http://a.test",
])("%s is refused for its scheme", (url) => expect(outcome(url)).toContain("Only http and https"));

test.each([
  ...["127.0.0.1", "127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1", "0.0.0.0", "①②⑦.0.0.1", "user@127.0.0.1"],
  ...["localhost", "LOCALHOST.", "a.localhost", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1"],
  ...["[::1]", "[::]", "[::ffff:127.0.0.1]", "[::127.0.0.1]", "[fe80::1]", "[fd00::1]", "[64:ff9b::a00:1]"],
])("%s is private, however it is spelt", (host) => {
  expect(outcome(`http://${host}/`)).toContain("private address");
});

test("a name is judged by every address that it has", () => {
  const url = "https://shop.test/";
  expect(outcome(url)).toBe("resolve");
  expect(outcome(url, {}, ["93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"])).toBe("allowed");
  expect(outcome(url, {}, ["93.184.216.34", "10.0.0.1"])).toContain("private address");
  expect(outcome(url, {}, [])).toContain("could not be found");
});

test.each([
  ["10.0.0.1", "http://10.0.0.1:8080", true],
  ["10.0.0.1:8080", "http://10.0.0.1:8080", true],
  ["10.0.0.1:80", "http://10.0.0.1", true],
  ["10.0.0.1:80", "http://10.0.0.1:8080", false],
  ["10.0.0.1", "http://10.0.0.10", false],
  ["::1", "http://[::1]:3000", true],
  ["http://Shop.lan/admin", "http://shop.lan", true],
  ["*.shop.lan", "http://eu.shop.lan", true],
  ["*.shop.lan", "http://a.eu.shop.lan", false],
  ["shop.lan", "http://myshop.lan", false],
])("allowing %s opens %s: %p", (entry, url, opens) => {
  expect(outcome(url, { allowHosts: [entry] }, ["10.9.9.9"]) === "allowed").toBe(opens);
});

test("the gateway is refused under every name, even an allowed one", () => {
  const rules = { allowHosts: ["127.0.0.1", "192.168.1.5", "box.lan"], publicUrl: "https://bot.test" };
  for (const url of ["127.0.0.1:19001", "localhost:19001", "192.168.1.5:19001", "box.lan:19001", "bot.test./api"]) {
    expect(outcome(`http://${url}`, rules, ["192.168.1.5"])).toContain("own gateway");
  }
  expect(outcome("http://box.lan:19001", rules, ["192.168.1.6"])).toBe("allowed");
});

test("any text gets a verdict, and no address in 10/8 is allowed", () => {
  const byte = fc.nat(255);
  fc.assert(
    fc.property(fc.string(), fc.string(), byte, byte, byte, (text, entry, b, c, d) => {
      expect(outcome(`http://${text}`, { allowHosts: [entry] })).toBeString();
      expect(outcome(`http://${(10 << 24) + (b << 16) + (c << 8) + d}/${text}`)).toContain("private address");
    }),
    { seed: 1 },
  );
});
