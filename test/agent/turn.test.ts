import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { agentRigs, caller, marksOf } from "../support/agent.ts";
import { until } from "../support/basics.ts";
import { callTool } from "../support/model.ts";

const rig = agentRigs();
const several = (...names: string[]) => ({ calls: names.map((name, n) => ({ name, args: { n } })) });
const results = (request: any) => request.messages.filter((m: any) => m.role === "tool").map((m: any) => m.content);

test("a reply streams as growing text, and its tokens are counted", async () => {
  const { agent, model, events, say } = rig();
  model.script("Twelve chars and then more");
  expect(await say("hi")).toEqual({ end: "reply" });
  expect(events.map((event: any) => event.text)).toEqual([
    "Twelve chars",
    "Twelve chars and then mo",
    "Twelve chars and then more",
  ]);
  expect(agent.usage(caller.conversation)).toEqual({ input: model.requests[0]!.tokens, output: 6, calls: 1 });
  expect(agent.usage("test:2")).toEqual({ input: 0, output: 0, calls: 0 });
});

test("several calls run one after another, in order", async () => {
  const { model, tools, events, say } = rig();
  tools.run = async (name) => ({ status: name === "list" ? "error" : "done", text: name });
  model.script(several("list", "write"), "Done");
  await say("go");
  expect(events.map(({ type }) => type)).toEqual(["call", "result", "call", "result", "text"]);
  expect(results(model.requests[1])).toEqual(["Error: list", "write"]);
});

test("a waiting call ends the turn, and the outcome goes on from a valid history after a restart", async () => {
  const { model, tools, calls, say, restart } = rig();
  tools.run = () => ({ status: "waiting", text: "waiting for approval" });
  model.script(several("write", "list"), "All done");
  expect(await say("go")).toEqual({ end: "waiting" });
  expect([model.requests.length, calls.length]).toEqual([1, 1]);
  await say("Job j1: 3 done", { to: restart() });
  expect(results(model.requests[1])).toEqual(["waiting for approval", expect.stringContaining("Not run")]);
});

test("a crash in the middle of a call leaves a history that says so", async () => {
  const { model, tools, calls, say, restart } = rig();
  tools.run = (name) => (name === "write" ? new Promise(() => {}) : { status: "done", text: "rows" });
  model.script(several("list", "write", "list"), "Let me check");
  void say("go");
  await until(() => calls.length === 2);
  await say("well?", { to: restart() });
  expect(results(model.requests[1]).map((text: string) => text.split(":")[0])).toEqual([
    "rows",
    "Interrupted",
    "Not run",
  ]);
});

test("stopping ends a silent stream, and runs none of the calls that are left", async () => {
  const { model, tools, calls, events, say } = rig();
  const [first, second] = [new AbortController(), new AbortController()];
  model.script({ text: "Twelve chars and more", fault: "stall" }, several("list", "write"), "ok");
  const turn = say("go", { signal: first.signal });
  await until(() => events.length > 0);
  first.abort();
  expect(await turn).toEqual({ end: "stopped" });
  tools.run = () => {
    second.abort();
    return { status: "done", text: "rows" };
  };
  expect(await say("again", { signal: second.signal })).toEqual({ end: "stopped" });
  expect(calls).toHaveLength(1);
  expect(await say("and now?")).toEqual({ end: "reply" });
});

test("a note made during a call follows the call's result", async () => {
  const { agent, model, tools, say } = rig();
  tools.run = () => {
    agent.note(caller.conversation, "Job j2 ended");
    return { status: "done", text: "" };
  };
  model.script(several("list", "list"), "ok");
  await say("go");
  expect(model.requests[1]!.messages.map(({ role }) => role).join()).toBe("system,user,assistant,tool,tool,user,user");
});

test("a turn is sent whole up to the cap on steps, and the next gets 20 of its messages with its request", async () => {
  const { agent, model, say } = rig({ provider: "gemini" }, { PINCER_MAX_STEPS: "15" });
  model.script(...Array(15).fill(callTool("list"))).always("ok");
  expect(await say("the request")).toEqual({ end: "steps" });
  expect(model.requests[14]!.messages).toHaveLength(2 + 14 * 2);
  await say("go on");
  expect(model.requests[15]!.messages).toHaveLength(1 + 19 + 1);
  expect(model.requests[15]!.messages[1].content).toBe("the request");
  agent.note("test:2", "another conversation");
  agent.reset(caller.conversation);
  await say("fresh");
  expect(model.requests[16]!.messages).toHaveLength(2);
});

test("malformed arguments and names go back as errors, in a history that servers take", async () => {
  const { model, calls, say } = rig();
  const bad = [
    { name: "write", args: '{"n": 1', id: "same" },
    { name: "write", args: "[1]", id: "same" },
    { name: "functions.list", args: "", id: "" },
  ];
  model.script({ calls: bad }, "Sorry");
  await say("go");
  expect(calls.map(({ name, args }) => [name, args])).toEqual([["functions.list", {}]]);
  expect(results(model.requests[1])[0]).toContain('not a valid JSON object. Send the call again. You sent: {"n": 1');
});

test("a reply that hit the length limit runs no call, and its text says that it was cut", async () => {
  const { model, calls, events, say } = rig();
  model.script({ calls: [{ name: "write", args: "" }], finish: "length" }, { text: "Half", finish: "length" });
  await say("go");
  expect(calls).toEqual([]);
  expect(events.at(-1)).toMatchObject({ text: expect.stringContaining("cut off") });
});

test("an empty reply is an error, and leaves the history usable", async () => {
  const { model, say } = rig();
  model.script("", "Hello");
  await expect(say("hi")).rejects.toThrow("empty reply");
  expect(await say("hi")).toEqual({ end: "reply" });
});

test("the model sees the person's photo and only the turn's latest screenshot", async () => {
  const { model, tools, calls, say, picture } = rig();
  tools.run = () => ({ status: "done", text: "page", image: picture(`shot${calls.length}`) });
  model.script(several("browser", "browser"), callTool("browser")).always("ok");
  const photo = picture("photo");
  await say("like this", { images: [photo], screenshot: picture("shot0") });
  await say("thanks");
  rmSync(photo.path);
  await say("bye");
  expect(model.requests.map(({ images }) => marksOf(images).join())).toEqual([
    "photo,shot0",
    "photo,shot2",
    "photo,shot3",
    "photo",
    "",
  ]);
});

test("an overflow shortens old results, says so, and repeats no call", async () => {
  const { model, tools, calls, say } = rig({ contextTokens: 4000 });
  tools.run = () => ({ status: "done", text: "word ".repeat(2000) });
  model.script(callTool("list"), callTool("write"), "ok");
  expect(await say("go")).toEqual({ end: "reply" });
  expect([calls.length, model.refusals.length]).toEqual([2, 1]);
  expect(results(model.requests[2])).toEqual([expect.stringContaining("left out"), "word ".repeat(2000)]);
});

test("a message that can never fit is refused, and does not spoil the next", async () => {
  const { model, say } = rig({ contextTokens: 2000 });
  model.always("ok");
  await expect(say("word ".repeat(3000))).rejects.toThrow("too long for scripted");
  expect(await say("short")).toEqual({ end: "reply" });
});

test("calls that each end in a card are all made, up to one that may depend on the answers", async () => {
  const { model, tools, calls, say } = rig();
  tools.run = () => ({ status: "waiting", text: "waiting for approval" });
  model.script(several("automate", "automate", "write", "automate"));
  expect(await say("go")).toEqual({ end: "waiting" });
  expect([model.requests.length, calls.length]).toEqual([1, 2]);
});
