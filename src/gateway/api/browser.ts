import { resolve } from "node:path";
import { z } from "zod";
import { procedure } from "../../http/procedures.ts";
import type { ActionResult } from "../../tools/browser/index.ts";
import { type CommandSpec, commandSpecs } from "../browser/commands.ts";
import { DirectBrowser } from "../browser/direct.ts";
import { saveResult, saveValue, withPaths } from "../browser/save.ts";
import { browserSpecs, browserTool, filenameOf } from "../browser/tools.ts";
import type { Parts } from "../parts.ts";
import { cliCaller, id, mcpCall, mcpCaller, nothing, profile } from "./shared.ts";

const command = z.object({
  args: z.record(z.string(), z.unknown()),
  profile,
  folder: z.string(),
  file: z.string().optional(),
});
const ofProfile = z.object({ profile });

/** For `--json`, a result is its data. One with a file, or with no data, is an object with its text. */
function printed(result: ActionResult & { path?: string }): { text: string; json: unknown } {
  const files = [...(result.files ?? []), ...(result.image ? [result.image] : [])];
  const { data, path = files[0]?.path } = result;
  const json = "data" in result && !path ? (data ?? null) : { text: result.text, path, data };
  return { text: withPaths({ text: result.text, files }), json };
}

/** The `pincer browser` commands, `mcp` among them. */
export function browserProcedures(parts: Pick<Parts, "browsers" | "tabs" | "home" | "dispatcher" | "browse">) {
  const { browsers } = parts;
  let specs: CommandSpec[] | undefined;
  return {
    "browser.commands": procedure(nothing, () => (specs ??= commandSpecs())),
    "browser.command": procedure(command, async ({ args, profile, folder, file }, signal) => {
      const result = await new DirectBrowser(parts, cliCaller(parts, profile), folder).run(args, signal);
      return printed(file ? saveResult(result, resolve(folder, file)) : result);
    }),
    "browser.tools": procedure(nothing, browserSpecs),
    "browser.tool": procedure(mcpCall, async ({ name, args, folder, ...client }, signal) => {
      const tool = browserTool(name);
      const result = await new DirectBrowser(parts, mcpCaller(parts, client), folder).run(tool.toArgs(args), signal);
      const filename = filenameOf(tool, args);
      const save = name === "browser_evaluate" ? saveValue : saveResult;
      const shown = filename ? save(result, resolve(folder, filename)) : result;
      return { text: withPaths(shown), image: shown.image?.path };
    }),
    "browser.status": procedure(ofProfile, ({ profile }) => browsers.status(profile)),
    "browser.start": procedure(ofProfile, ({ profile }) => browsers.get(profile).then(() => browsers.status(profile))),
    "browser.stop": procedure(ofProfile, async ({ profile }) => {
      const stopped = browsers.current(profile) !== undefined;
      await browsers.stop(profile);
      return { stopped };
    }),
    "profiles.list": procedure(nothing, () =>
      Promise.all(browsers.profiles.list().map(({ id }) => browsers.status(id))),
    ),
    "profiles.create": procedure(id.extend({ cdpUrl: z.string().optional() }), ({ id, cdpUrl }) =>
      browsers.profiles.create(id, cdpUrl),
    ),
    "profiles.delete": procedure(id, ({ id }) => browsers.profiles.remove(id)),
    "profiles.reset": procedure(id, ({ id }) => browsers.profiles.reset(id)),
  };
}
