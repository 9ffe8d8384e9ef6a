import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { until } from "../support/basics.ts";
import { McpClient } from "../support/mcp.ts";
import { Pincer } from "../support/pincer.ts";

test("stop starts no gateway", async () => {
  await using pincer = new Pincer();
  expect(await pincer.json("stop")).toEqual({ stopped: false });
  expect(readdirSync(pincer.home.root).sort()).toEqual(["files", "profiles"]);
});

test("commands that start together share one passive gateway, which gives way to serve, as serve does not", async () => {
  await using pincer = new Pincer();
  expect(await Promise.all([1, 2, 3].map(() => pincer.json("jobs", "list")))).toEqual([[], [], []]);
  expect(pincer.address.passive).toBe(true);
  const served = await pincer.serve();
  expect(await pincer.run("serve")).toMatchObject({ code: 1, err: expect.stringContaining("Another gateway") });
  await pincer.json("jobs", "list");
  expect(pincer.address).toMatchObject({ pid: served.pid, passive: false });
  expect(await pincer.json("stop")).toEqual({ stopped: true });
  expect(await served.exited).toBe(0);
});

test("a passive gateway leaves when idle, also while an MCP client is connected", async () => {
  await using pincer = new Pincer();
  pincer.file("pincer.json", { browser: { idleSeconds: 2 } });
  await using mcp = await new McpClient().connect(pincer, ["mcp"]);
  await mcp.toolNames();
  await until(() => !existsSync(pincer.home.address));
  expect(await mcp.call("manage_jobs", { action: "list" })).toBe("There are no jobs yet.");
});

test("help, and a command to a running gateway, load no library but commander", async () => {
  await using pincer = new Pincer();
  await pincer.json("jobs", "list");
  const tell = 'process.on("exit", () => console.error(Object.keys(require.cache).join("\\n")));';
  const preload = `--preload=${pincer.file("tell.ts", tell)}`;
  for (const args of [["--help"], ["jobs", "list"], ["browser", "url"], ["browser", "--help"]]) {
    const child = Bun.spawn(pincer.command(...args).toSpliced(1, 0, preload), { env: pincer.env, stderr: "pipe" });
    const libraries = [...(await child.stderr.text()).matchAll(/node_modules\/([^/]+)/g)].map(([, name]) => name);
    expect([...new Set(libraries)], args.join(" ")).toEqual(["commander"]);
    expect(await child.exited).toBe(0);
  }
});
