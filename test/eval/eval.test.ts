import { afterAll, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { allRequests } from "../../src/eval/requests/index.ts";
import { type ModelRequest, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { TelegramDouble } from "../support/telegram.ts";
import { RIGHT, WRONG } from "./answers.ts";

const model = new ModelServer({ rough: true });
afterAll(() => model.stop());

const REQUESTS = allRequests((days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10));

/** Answers each message from the table, and then repeats what the tool said, as a model reads out a result. */
const answering = (answers: typeof RIGHT) => (request: ModelRequest) => {
  if (request.messages.at(-1).role === "tool") return request.last;
  const said = request.messages.filter(({ role, content }) => role === "user" && !content.startsWith("["));
  const { id } = REQUESTS.find(({ messages }) => said[0].content.split("\n")[0] === messages[0])!;
  const answer = [answers[id]!].flat()[said.length - 1] ?? "Done.";
  return typeof answer === "function" ? answer(request) : answer;
};

test("every request can be answered rightly through the real agent, away from the user's data and bot", async () => {
  const telegram = new TelegramDouble();
  await using pincer = new Pincer({ ...model.env, ...telegram.env() });
  model.reset();
  model.always(answering(RIGHT));
  const before = readdirSync(pincer.home.root, { recursive: true });
  const { right, total, requests, tokens } = await pincer.json("eval", "--concurrency", "3");

  expect(requests.filter((verdict) => !verdict.right)).toEqual([]);
  expect([right, total]).toEqual([REQUESTS.length, REQUESTS.length]);
  expect(total).toBeGreaterThanOrEqual(60);
  expect(requests.filter(({ language }) => language === "zh").length).toBeGreaterThanOrEqual(total / 3);
  expect(tokens.input).toBe(model.requests.reduce((sum, request) => sum + request.tokens, 0));
  expect(readdirSync(pincer.home.root, { recursive: true })).toEqual(before);
  expect(telegram.calls).toEqual([]);
  await telegram.stop();
}, 180_000);

test("each wrong answer is listed as a miss with its reason, and the command still succeeds", async () => {
  await using pincer = new Pincer(model.env);
  model.always(answering({ ...RIGHT, ...Object.fromEntries(Object.entries(WRONG).map(([id, [one]]) => [id, one])) }));
  const { out, code } = await pincer.run("eval", "--only", "top-up", ...Object.keys(WRONG));
  expect(code).toBe(0);
  for (const [id, [, reason]] of Object.entries(WRONG)) expect(out).toMatch(new RegExp(`✗ ${id}: .*\n .*${reason}`));
  expect(out).toContain(`scripted was right at the first card in 1 of ${Object.keys(WRONG).length + 1} requests`);
  expect(out).toMatch(/1 of the misses ended in an error.*\nTokens: [\d,]+ in/);
}, 120_000);

test.each([
  [{ OPENAI_API_KEY: "", OPENAI_BASE_URL: "" }, [], 2, "no model to try"],
  [{}, ["--only", "sheet"], 2, "The groups are changes"],
  [{ OPENAI_API_KEY: "sk-wrong" }, [], 1, "refused the key"],
])(
  "with %j %j there is no score, and the error says why",
  async (env, args, status, words) => {
    await using pincer = new Pincer({ ...model.env, ...env });
    const { err, code } = await pincer.run("eval", ...args);
    expect([code, err]).toEqual([status, expect.stringContaining(words)]);
  },
  60_000,
);
