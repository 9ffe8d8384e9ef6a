import { describe, expect, test } from "bun:test";
import { checkModel } from "../../../src/agent/index.ts";
import { providerOf, urlOf } from "../../../src/agent/model/providers.ts";
import { agentRigs, caller } from "../../support/agent.ts";
import { never, until } from "../../support/basics.ts";
import { callTool } from "../../support/model.ts";
import { PROVIDERS } from "../../support/model-rules.ts";

const rig = agentRigs();

const AWKWARD = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  additionalProperties: false,
  required: ["recipe", "gone"],
  properties: {
    recipe: { anyOf: [{ type: "string" }, { type: "object", additionalProperties: {} }] },
    list: { type: "array" },
    size: { type: ["number", "null"], enum: [1, 2], exclusiveMinimum: 0 },
    const: { type: "string", const: "x" },
    text: { type: "string", pattern: "\\S", maxLength: 65_536 },
    either: { type: ["object", "string"] },
    id: { description: "An id", anyOf: [{ type: "string" }, { type: "integer" }, { type: "null" }] },
    "filter[status]": { type: "string" },
  },
};

describe.each([...PROVIDERS])("%s", (provider) => {
  test("two calls run, and their message goes back in a form that the server takes", async () => {
    const { model, tools, calls, say } = rig({ provider });
    tools.specs = [
      { name: "plan", description: "", parameters: AWKWARD },
      { name: "list", description: "", parameters: { type: "object", properties: {} } },
    ];
    const args = { recipe: '{"set":{"a":1}}', text: '{"stays":"text"}' };
    model.script({ text: "\n\n", calls: [{ name: "plan", args }, { name: "plan" }] }, "ok");
    await say("go");
    expect(calls.map((call) => call.args)).toEqual([{ ...args, recipe: { set: { a: 1 } } }, {}]);
    expect(model.refusals).toEqual([]);
  });

  test("one refusal teaches that the model cannot see", async () => {
    const { model, tools, say, picture } = rig({ provider, vision: false });
    tools.run = () => ({ status: "done", text: "page", image: picture("shot") });
    model.script(callTool("browser"), callTool("browser")).always("ok");
    await say("go");
    await say("this?", { images: [picture("photo")] });
    expect(model.refusals).toHaveLength(1);
    expect(model.requests.at(-1)!.last).toContain("cannot see");
  });

  test("an overflow is known by its words", async () => {
    const { model, say } = rig({ provider, contextTokens: 100 });
    model.always("ok");
    await expect(say("go")).rejects.toThrow("too long");
  });
});

test("reasoning goes back whole to the model that wrote it, and to no other", async () => {
  const { model, say, restart } = rig({ provider: "openrouter" });
  model.always("ok");
  await say("one");
  await say("two");
  await say("three", { to: restart({ OPENAI_MODEL: "another" }) });
  expect(model.requests[1]!.messages[2].reasoning_details).toEqual([
    { type: "reasoning.text", format: "unknown", index: 0, text: "Let me think.", signature: "signed" },
  ]);
  expect(model.requests[2]!.messages[2]).toEqual({ role: "assistant", content: "ok" });
});

test("DeepSeek gets reasoning_content on calls that another model made", async () => {
  const { model, say, restart } = rig({ provider: "deepseek" });
  model.script(callTool("list")).always("ok");
  await say("one");
  await say("two", { to: restart({ OPENAI_MODEL: "another" }) });
  expect(model.requests[2]!.messages[2].reasoning_content).toBe("");
});

test("a cut, broken or failed request is sent again, and each call runs once", async () => {
  const { model, calls, say, hurry } = rig();
  const write = callTool("write", { n: 1, padding: "x".repeat(40) });
  model.script({ ...write, fault: "cut" }, { ...write, fault: "error" }, write, { status: 500 }, { status: 429 }, "ok");
  expect(await hurry(say("go"), 100)).toEqual({ end: "reply" });
  expect(calls).toHaveLength(1);
});

test("a stream that goes silent is given up and sent again", async () => {
  const { model, clock, events, say, hurry } = rig();
  model.script({ text: "Twelve chars and more", fault: "stall" }, "ok");
  const turn = say("go");
  await until(() => events.length > 0);
  await clock.advance(3 * 60_000);
  await hurry(turn, 100);
  expect(events.at(-1)).toEqual({ type: "text", step: 1, text: "ok" });
});

test("Retry-After is waited out, unless it is too long to keep a person waiting", async () => {
  const { model, clock, events, say, hurry } = rig();
  const start = clock.now();
  const busy = (seconds: string) => ({ status: 429, headers: { "retry-after": seconds } });
  model.script(busy("20"), () => String(clock.now() - start), busy("3600"));
  await hurry(say("go"));
  expect(Number((events.at(-1) as any).text)).toBeGreaterThanOrEqual(20_000);
  await expect(say("again")).rejects.toThrow("limiting requests");
});

test.each([
  [{ status: 404, text: "model not found" }, "Check OPENAI_MODEL and OPENAI_BASE_URL"],
  [{ status: 429, text: "insufficient_quota" }, "out of credit"],
  [{ status: 400, text: "gemma does not support tools" }, "cannot call tools"],
  [{ status: 400, text: "bad\nsk-test-key" }, "refused the request (bad [secret])"],
])("the refusal %j is one helpful line, with no retry", async (reply, line) => {
  const { model, say } = rig({ provider: "gemini" });
  model.always(reply);
  await expect(say("go")).rejects.toThrow(line);
  expect(model.requests).toHaveLength(1);
});

test("a wrong key and a dead server each name their setting", async () => {
  const { model, say, hurry, restart } = rig();
  await expect(say("go", { to: restart({ OPENAI_API_KEY: "sk-wrong" }) })).rejects.toThrow("OPENAI_API_KEY");
  await model.stop();
  const error = await hurry(say("go")).catch((error) => error);
  expect(error.message).toContain("OPENAI_BASE_URL");
});

test("a server that needs no key gets none", async () => {
  const { model, say } = rig({ apiKey: null });
  model.script("ok");
  await say("go");
  expect(model.requests[0]!.headers.has("authorization")).toBe(false);
});

test("with neither key nor address there is no model", async () => {
  const { agent, say } = rig({ apiKey: null }, { OPENAI_BASE_URL: "" });
  expect(agent.available).toBe(false);
  await expect(say("go")).rejects.toThrow("No model is set up");
});

test("a field that a refusal asks for is sent from then on", async () => {
  const { model, say } = rig();
  model.script({ status: 400, text: "To use function tools, use /v1/responses or set reasoning_effort to 'none'." });
  model.always("ok");
  await say("one");
  await say("two");
  expect(model.requests.map((request: any) => request.reasoning_effort)).toEqual([undefined, "none", "none"]);
});

test("one bad picture does not blind the model", async () => {
  const { model, say, picture } = rig();
  model.script({ status: 400, text: "You uploaded an unsupported image." }).always("ok");
  await say("one", { images: [picture("bad")] });
  await say("two", { images: [picture("good")] });
  expect(model.requests.map(({ images }) => images.length)).toEqual([1, 0, 1]);
});

test("a provider is known by its address", () => {
  const at = (baseUrl: string) => providerOf({ baseUrl, maxSteps: 1 });
  expect(at("https://generativelanguage.googleapis.com/v1beta/openai").plainSchemas).toBe(true);
  expect(at("https://api.deepseek.com").defaultModel).toBe("deepseek-flash");
  expect(at("http://localhost:11434/v1").cutsPrompts).toBe(true);
  expect(at("https://api.anthropic.com/v1/").plainNames).toBe(true);
  expect(at("https://dashscope-intl.aliyuncs.com/compatible-mode/v1").defaultModel).toBe("qwen-plus");
});

test.each([
  ["https://shop.openai.azure.com", "https://shop.openai.azure.com/openai/v1"],
  ["https://dashscope.aliyuncs.com", "https://dashscope.aliyuncs.com/compatible-mode/v1"],
  ["https://api.deepseek.com", "https://api.deepseek.com"],
  ["https://shop.openai.azure.com/own/path", "https://shop.openai.azure.com/own/path"],
])("the address %s means %s", (baseUrl, url) => {
  expect(urlOf({ baseUrl, maxSteps: 1 })).toBe(url);
});

test("the check tells a capable model from one that cannot call tools or see", async () => {
  const states = async ({ model, agent }: ReturnType<typeof rig>, apiKey = model.env.OPENAI_API_KEY) =>
    (await checkModel({ baseUrl: model.url, apiKey, maxSteps: 1 }, agent.preamble(caller), never)).map(
      ({ state }) => state,
    );
  const [able, unable] = [rig(), rig({ vision: false })];
  able.model.script(callTool("ping", { word: "hello" }), ({ images }) => (images.length ? "Green" : "?"));
  unable.model.always("Hello");
  expect(await states(able)).toEqual(["ok", "ok", "ok"]);
  expect(able.model.requests[0]!.text).toContain("You are Pincer");
  expect(able.model.requests[0]!.toolNames).toEqual(["ping", "list", "write", "browser"]);
  expect(able.model.requests[1]!.messages.map(({ role }) => role)).toContain("tool");
  expect(await states(unable)).toEqual(["ok", "failed", "warning"]);
  expect(await states(able, "sk-wrong")).toEqual(["failed"]);
});
