// Slow: it counts the tokens of each provider's requests.
import { describe, expect, test } from "bun:test";
import { checkModel } from "../../../src/agent/index.ts";
import { agentRigs, caller, marksOf } from "../../support/agent.ts";
import { never } from "../../support/basics.ts";
import { callTool } from "../../support/model.ts";

const rig = agentRigs();

describe("the Responses API", () => {
  const NEWEST = { OPENAI_MODEL: "gpt-6-astra" };

  test("the newest model gets it unasked, with tools, pictures, usage and its own reasoning", async () => {
    const { agent, model, calls, events, say, picture } = rig({ responsesOnly: true }, NEWEST);
    const both = [{ name: "list", args: { n: 1 } }, { name: "write" }];
    model.script({ text: "Looking.", calls: both }, "Both of them ran.", "Yes.");
    await say("go", { images: [picture("photo")] });
    expect(calls.map(({ name, args }) => [name, args])).toEqual([
      ["list", { n: 1 }],
      ["write", {}],
    ]);
    expect(events.at(-1)).toEqual({ type: "text", step: 2, text: "Both of them ran." });
    await say("sure?");
    expect(model.refusals).toEqual([]);
    const { responses, images } = model.requests[1]!;
    expect(marksOf(images)).toEqual(["photo"]);
    expect(responses.store).toBe(false);
    expect(responses.tools.map((tool: any) => tool.strict)).toEqual([false, false, false]);
    expect(responses.input[2]).toMatchObject({ type: "reasoning", encrypted_content: "sealed" });
    expect(agent.usage(caller.conversation).input).toBe(model.requests.reduce((sum, { tokens }) => sum + tokens, 0));
  });

  test("a deployment under another name gets it once its refusals ask for it", async () => {
    const { model, calls, say } = rig({ provider: "azure", responsesOnly: true }, { OPENAI_MODEL: "shop" });
    model.script(callTool("list")).always("ok");
    await say("one");
    await say("two");
    expect(calls).toHaveLength(1);
    expect(model.refusals).toHaveLength(2);
  });

  test("a proxy without it gets Chat Completions", async () => {
    const { model, say } = rig({ without: ["/v1/responses"] }, NEWEST);
    model.script("ok");
    expect(await say("go")).toEqual({ end: "reply" });
  });

  test("PINCER_MODEL_API decides, and a refusal names it", async () => {
    const { say } = rig({ responsesOnly: true }, { ...NEWEST, PINCER_MODEL_API: "chat" });
    await expect(say("go")).rejects.toThrow("PINCER_MODEL_API=responses");
  });

  test("a history goes on across a change of API or model", async () => {
    const { model, say, restart } = rig({}, { PINCER_MODEL_API: "responses" });
    model.script(callTool("list"), "ok", callTool("list")).always("ok");
    await say("one");
    await say("two", { to: restart({ PINCER_MODEL_API: "chat" }) });
    await say("three");
    await say("four", { to: restart({ OPENAI_MODEL: "another" }) });
    expect(model.requests.map(({ responses }) => Boolean(responses))).toEqual([true, true, false, false, true, true]);
    expect(model.refusals).toEqual([]);
  });

  test("no call runs from a response that was cut, failed or incomplete", async () => {
    const { model, calls, say, hurry } = rig({}, NEWEST);
    const write = callTool("write");
    model.script({ ...write, fault: "cut" }, { ...write, fault: "error" }, { ...write, finish: "length" }, write, "ok");
    await hurry(say("go"), 100);
    expect(calls).toHaveLength(1);
    expect(model.refusals).toEqual([]);
  });
});

describe("limits", () => {
  const QUOTA = "You exceeded your current quota, please check your plan and billing details.";

  test.each([
    ["gemini", { text: `${QUOTA}\nPlease retry in 20.04466179s.` }, 20_045],
    ["gemini", { text: QUOTA, error: { details: [{ retryDelay: "31s" }] } }, 31_000],
    ["azure", { text: "You have exceeded token rate limit. Please retry after 12 seconds." }, 12_000],
    ["dashscope", { text: QUOTA, error: { code: "insufficient_quota" } }, 20_000],
  ] as const)("a 429 of %s is waited out: %j", async (provider, refusal, wait) => {
    const { model, clock, events, say, hurry } = rig({ provider });
    const start = clock.now();
    model.script({ status: 429, ...refusal }, () => String(clock.now() - start));
    await hurry(say("go"), 1000);
    expect(Number((events.at(-1) as any).text)).toBeGreaterThanOrEqual(wait);
  });

  const DAILY = { details: [{ violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel-FreeTier" }] }] };
  test.each([
    ["gemini", { status: 429, text: "Please retry in 9s.", error: DAILY }, "limiting requests"],
    ["gemini", { status: 429, text: "content_free_tier_requests, limit: 0. Please retry in 9s." }, "out of credit"],
    ["openai", { status: 429, text: QUOTA, error: { code: "insufficient_quota" } }, "out of credit"],
    ["openai", { status: 429, text: "Request too large for gpt on tokens per min (TPM): Limit 30000" }, "too long"],
    [
      "anthropic",
      { status: 400, text: "Your credit balance is too low to access the Anthropic API." },
      "out of credit",
    ],
    ["dashscope", { status: 400, text: "Access denied.", error: { code: "Arrearage" } }, "out of credit"],
    ["dashscope", { status: 403, text: "Spent.", error: { code: "AllocationQuota.FreeTierOnly" } }, "out of credit"],
    ["azure", { status: 403, text: "The subscription '1' is disabled and marked as read only." }, "out of credit"],
    ["azure", { status: 404, text: "The API deployment for this resource does not exist." }, "Check OPENAI_MODEL"],
    ["llamacpp", { status: 400, text: "Your credit balance is too low" }, "out of credit"],
  ] as const)("%s is not asked again after %j", async (provider, refusal, line) => {
    const { model, say } = rig({ provider });
    model.always(refusal);
    await expect(say("go")).rejects.toThrow(line);
    expect(model.requests).toHaveLength(1);
  });

  test("OpenRouter is asked for no longer a reply than a small balance covers", async () => {
    const { model, say } = rig({ provider: "openrouter", affordable: 3000 });
    model.script("ok");
    await say("go");
    expect(model.requests[0]!.max_tokens).toBe(3000);
    await expect(rig({ provider: "openrouter", affordable: 40 }).say("go")).rejects.toThrow("out of credit");
  });
});

test("a parameter whose name Anthropic refuses reaches its tool under that name", async () => {
  const { model, tools, calls, say } = rig({ provider: "anthropic" });
  const properties = { "ids[]": { type: "string" }, "ids{}": { type: "string" }, 状态: { type: "string" } };
  tools.specs = [{ name: "list", description: "", parameters: { type: "object", properties } }];
  model.script(({ tools }) => {
    const names = Object.keys(tools![0]!.function.parameters.properties);
    return callTool("list", Object.fromEntries(names.map((name, at) => [name, String(at)])));
  }, "ok");
  await say("go");
  expect(calls[0]!.args).toEqual({ "ids[]": "0", "ids{}": "1", 状态: "2" });
});

describe.each([
  ["that tells its context", {}, {}],
  ["behind a proxy", { without: ["/api/ps"] }, {}],
  ["at an unknown address", {}, { PINCER_MODEL_PROVIDER: "other" }],
])("Ollama %s", (_, options, env) => {
  const ollama = () => rig({ provider: "ollama", contextTokens: 2048, ...options }, env);

  test("a call runs only if the model saw the request, wherever the context ends", async () => {
    const { agent, model, tools, calls, say } = ollama();
    const outcomes = new Set<string>();
    model.script("ok");
    await say("Leave the tents alone");
    const room = 2048 - model.requests[0]!.tokens;
    for (const words of [room - 500, room - 120, room - 70, room - 55, room - 45, room - 20, room + 900]) {
      agent.reset(caller.conversation);
      model.reset();
      tools.run = () => ({ status: "done", text: "ok" });
      calls.length = 0;
      model.script(callTool("list", { pad: "a ".repeat(words) })).always(({ text, last }) => {
        return last === "ok" && calls.length === 1 ? callTool("write", { saw: text.includes("tents") }) : "Done.";
      });
      const outcome = await say("Leave the tents alone").catch((error) => error.message);
      expect(calls.filter(({ args }) => args.saw === false)).toEqual([]);
      if (calls.length < 2) expect(outcome).toContain("OLLAMA_CONTEXT_LENGTH");
      outcomes.add(calls.length === 2 ? "ran" : "refused");
    }
    expect([...outcomes]).toEqual(["ran", "refused"]);
  });

  test("a first request that is cut runs nothing", async () => {
    const { model, calls, say } = ollama();
    model.always(callTool("write"));
    await expect(say("word ".repeat(1500))).rejects.toThrow("OLLAMA_CONTEXT_LENGTH");
    expect(calls).toEqual([]);
  });

  test("a long history is shortened by Pincer, and no word of the answer to the cut one is shown", async () => {
    const { model, events, say } = ollama();
    model.script("ok", "From a cut prompt.", "From a whole one.");
    await say("word ".repeat(800));
    await say("more ".repeat(800));
    expect(events.map((event: any) => event.text)).toEqual(["ok", "From a whole one."]);
  });
});

test("the check fails on a context that cuts the prompt, and warns of one that leaves little room", async () => {
  const found = async (contextTokens: number) => {
    const { model, agent } = rig({ provider: "ollama", contextTokens });
    model.script(callTool("ping"), "Green");
    const settings = { baseUrl: model.url, apiKey: model.env.OPENAI_API_KEY, name: "scripted", maxSteps: 1 };
    return (await checkModel(settings, agent.preamble(caller), never)).filter(({ state }) => state !== "ok");
  };
  expect(await found(512)).toMatchObject([{ state: "failed", text: expect.stringContaining("OLLAMA_CONTEXT") }]);
  expect(await found(4096)).toMatchObject([{ subject: "context", state: "warning" }]);
  expect(await found(16_384)).toEqual([]);
});
