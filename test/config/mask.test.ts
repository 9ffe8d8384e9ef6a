import { expect, test } from "bun:test";
import { mask, maskField, rememberSecrets } from "../../src/config/mask.ts";

const JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJlLWhlcmU";

test.each([
  [`Session ${JWT} has expired.`, "Session [secret] has expired."],
  ["GET https://a.test/feed?api_key=abc&page=2 failed", "GET https://a.test/feed?api_key=[secret]&page=2 failed"],
  ["/wc?consumer_key=ck_1&consumer_secret=cs_2", "/wc?consumer_key=[secret]&consumer_secret=[secret]"],
  ["/maps?key=AIzaSyA1234&apiKey=x1", "/maps?key=[secret]&apiKey=[secret]"],
  ['{"access_token":"abcdefghij","id":"abcdefghij"}', '{"access_token":"[secret]","id":"abcdefghij"}'],
  [String.raw`{"body":"{\"refreshToken\":\"abcdefghij\"}"}`, String.raw`{"body":"{\"refreshToken\":\"[secret]\"}"}`],
  ["Invalid access_token: tok_9f8e7d6c5b4a.", "Invalid access_token: [secret]."],
  ["The API key 9f8e7d6c5b4a3210 is revoked", "The API key [secret] is revoked"],
  ["Authorization: Bearer abc123.def", "Authorization: Bearer [secret]"],
  ["https://bob:hunter2@a.test/", "https://[secret]@a.test/"],
  ["use shpat_0123456789abcdef0123", "use [secret]"],
])("%s is masked, and masking again changes nothing", (text, shown) => {
  expect(mask(text, [])).toBe(shown);
  expect(mask(shown, [])).toBe(shown);
});

test("a record's secrets are found by their names, at any depth, and the record itself is left alone", () => {
  const record = {
    id: 7,
    access_token: "abcdefghij",
    owner: { apiKey: "abcdefghij", password: "a b", tokens: ["abcdefghij"] },
    meta: [{ key: "stripe_secret", value: "abcdefghij" }],
  };
  const before = structuredClone(record);
  expect(JSON.stringify(mask(record, []))).not.toMatch(/abcdefghij|a b/);
  expect(record).toEqual(before);
  expect(maskField("X-Auth-Token", "abcdefghij")).toBe("[secret]");
});

test("a shop's ordinary data is not masked", () => {
  const record = {
    key: "PROJECT-12345",
    sku: "9f8e7d6c5b4a32109f8e7d6c5b4a3210",
    name: "Gift token",
    title: "Ring Bearer cushions, a token of appreciation. Secret compartment: 20x30",
    secret: "It has a false bottom",
    tokens: 12,
    nextPageToken: "CiAKGjBpNDd2Nmp2",
    url: "https://shop.test:8443/a@2x.png?page_token=CiAKGjBpNDd2&key=color&v=1712345678",
    at: new Date(0),
  };
  expect(mask(record, [])).toEqual(record);
});

test("a remembered secret is masked however it is spelt", () => {
  rememberSecrets(["plain/words here"]);
  expect(mask(["plain/words here", "plain%2Fwords%20here", "plain\\/words here"])).toEqual(Array(3).fill("[secret]"));
});

test.each(["1", "eyJ", "a-", "token ", '"token":', "?a", "://a:", "Bearer a"])("a megabyte of %s is read", (piece) => {
  const text = `key ${piece.repeat(2 ** 20 / piece.length)}`;
  expect(mask(text, []).length).toBe(text.length);
});
