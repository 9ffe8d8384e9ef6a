import { expect, test } from "bun:test";
import { gatewayAddress } from "../../src/extension/address.ts";

test.each([
  [" localhost:19001 ", "http://localhost:19001"],
  ["[::1]:19001/", "http://[::1]:19001"],
  ["bot.shop.test", "https://bot.shop.test"],
  ["wss://shop.test/pincer/", "https://shop.test/pincer"],
])("%p means %s", (typed, address) => expect(gatewayAddress(typed)).toBe(address));

test.each(["", "ftp://shop.test", "http://"])("%p is refused with an example", (typed) => {
  expect(() => gatewayAddress(typed)).toThrow("localhost:19001");
});
