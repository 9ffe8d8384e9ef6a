import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { approveAndWait, askAndRun, printJob } from "../follow.ts";
import { collectPair, handler, type Session, upload, YES } from "../session.ts";
import { addLearnCommand } from "./learn.ts";
import { addRemove } from "./remove.ts";

const SHIPPED = join(import.meta.dir, "../../../skills");
const MOST_NAMED = 40;

async function importFile(session: Session, file: string, { baseUrl }: { baseUrl?: string }): Promise<void> {
  const shipped = join(SHIPPED, `${file}.json`);
  const path = /^[\w-]+$/.test(file) && !existsSync(file) && existsSync(shipped) ? shipped : file;
  const imported = await session.call("library.import", { ...upload(path), baseUrl });
  for (const warning of imported.warnings) session.output.warn(`Warning: ${warning}`);
  for (const { name, reason } of imported.skipped) session.output.warn(`Left out ${name}: ${reason}`);
  const lines = (["skills", "resources", "recipes"] as const)
    .filter((kind) => imported[kind].length > 0)
    .map((kind) => `Imported ${kind} (${imported[kind].length}): ${someOf(imported[kind])}`);
  session.output.result(imported, lines.join("\n"));
}

function someOf(ids: string[]): string {
  return [...ids.slice(0, MOST_NAMED), ...(ids.length > MOST_NAMED ? ["…"] : [])].join(", ");
}

async function callSkill(session: Session, id: string, { arg = {} }: { arg?: Record<string, string> }): Promise<void> {
  const result = await session.call("skills.call", { id, args: arg, profile: session.options.profile });
  const { waitsFor } = result;
  if (waitsFor && "approval" in waitsFor)
    return printReply(session, (await askAndRun(session, waitsFor.approval)).data);
  const jobId = waitsFor?.job ?? result.job;
  if (!jobId) return printReply(session, result.data);
  const job = await approveAndWait(session, await session.call("jobs.get", { id: jobId }));
  if (!job.wentWell) {
    session.fail();
    return printJob(session, job);
  }
  session.output.warn(job.text);
  printReply(session, await session.call("jobs.result", { id: jobId }));
}

function printReply({ output }: Session, reply: unknown = null): void {
  output.result(reply, typeof reply === "string" ? reply : undefined);
}

function addImport(group: Command, name: string, description: string): void {
  group
    .command(name)
    .description(description)
    .argument("<file>", "a file, or the name of a shipped toolkit")
    .option("--base-url <url>", "the site that its skills call")
    .option(...YES)
    .action(handler(importFile));
}

function addShow(group: Command, kind: "skills" | "resources" | "recipes"): void {
  group
    .command("show <id>")
    .description("print one as JSON")
    .action(handler(async (session, id: string) => session.output.result(await session.call(`${kind}.get`, { id }))));
}

function addExport(command: Command): void {
  command
    .option("--openapi", "as OpenAPI")
    .action(
      handler(async (session, toolkit: string | undefined, { openapi }: { openapi?: boolean }) =>
        session.output.result(await session.call("library.export", { toolkit, openapi })),
      ),
    );
}

function addSkills(skills: Command): void {
  skills
    .command("list")
    .description("list the skills")
    .action(
      handler(async (session) => {
        const none = "There are no skills yet. Add some with pincer skills import FILE.";
        session.output.list(
          await session.call("skills.list", {}),
          ({ id, api, risk }) => [id, risk, api.method, api.path],
          none,
        );
      }),
    );
  addShow(skills, "skills");
  addImport(skills, "import", "import skills, a toolkit, OpenAPI, Postman, HAR or a cURL command");
  addExport(skills.command("export [toolkit]").description("print every skill, or one toolkit"));
  addRemove(skills, "skills");
  skills
    .command("call <id>")
    .description("call a skill, and print its reply")
    .option("--arg <name=value>", "an argument; a list or object as JSON", collectPair)
    .option(...YES)
    .action(handler(callSkill));
  addLearnCommand(skills);
}

function addResources(resources: Command): void {
  resources
    .command("list")
    .description("list the resources")
    .action(
      handler(async (session) =>
        session.output.list(
          await session.call("resources.list", {}),
          ({ ref, toolkit, description }) => [ref, toolkit, description],
          "There are no resources yet. Add some with pincer toolkits install FILE, or pincer skills learn start URL.",
        ),
      ),
    );
  addShow(resources, "resources");
  addImport(resources, "import", "import a resource, a list of them, or a toolkit");
  addRemove(resources, "resources");
}

function addRecipes(recipes: Command): void {
  recipes
    .command("list")
    .description("list the recipes")
    .action(
      handler(async (session) => {
        const none = "There are no recipes yet. Add some with pincer recipes import FILE.";
        session.output.list(await session.call("recipes.list", {}), ({ id, description }) => [id, description], none);
      }),
    );
  addShow(recipes, "recipes");
  addImport(recipes, "import", "import a recipe, a list of them, or a toolkit");
  addRemove(recipes, "recipes");
}

function addToolkits(toolkits: Command): void {
  toolkits
    .command("list")
    .description("list the installed toolkits")
    .action(
      handler(async (session) =>
        session.output.list(
          await session.call("toolkits.list", {}),
          ({ id, enabled, skills, description }) => [
            id,
            enabled ? "enabled" : "disabled",
            `${skills} skills`,
            description,
          ],
          "No toolkit is installed. Add one with pincer toolkits install FILE.",
        ),
      ),
    );
  addImport(toolkits, "install", "install a toolkit");
  for (const verb of ["enable", "disable"] as const) {
    toolkits
      .command(`${verb} <id>`)
      .description(`${verb} its skills, resources and recipes`)
      .action(
        handler(async (session, id: string) => {
          const enabled = verb === "enable";
          const ids = await session.call("toolkits.enable", { id, enabled });
          const also = enabled
            ? ` Resumed: ${ids.join(", ")}. Runs that were held ask first.`
            : ` Paused with it: ${ids.join(", ")}.`;
          const json = { id, enabled, [enabled ? "resumed" : "paused"]: ids };
          session.output.result(json, `${id} is ${verb}d.${ids.length > 0 ? also : ""}`);
        }),
      );
  }
  addExport(toolkits.command("export <id>").description("print a toolkit as its file"));
  addRemove(toolkits, "toolkits");
}

export function addLibraryCommands(program: Command): void {
  addSkills(program.command("skills").description("the endpoints that Pincer can call"));
  addResources(program.command("resources").description("the kinds of record that Pincer can change"));
  addRecipes(program.command("recipes").description("saved bulk changes"));
  addToolkits(program.command("toolkits").description("sets of skills, resources and recipes"));
}
