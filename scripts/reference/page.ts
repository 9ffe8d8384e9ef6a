import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cliCaller } from "../../src/gateway/api/shared.ts";
import { startGateway } from "../../src/gateway/index.ts";
import { programFor } from "../../src/program.ts";
import { Catalogue } from "../../src/tools/catalogue.ts";
import { commandSections } from "./commands.ts";
import { toolSections } from "./tools.ts";

export const REFERENCE = join(import.meta.dir, "../../docs/reference.md");

/** The page, from the commands and tools that a new home has. */
export async function referencePage(): Promise<string> {
  await using steps = new AsyncDisposableStack();
  const root = steps.adopt(mkdtempSync(join(tmpdir(), "pincer-reference-")), (made) =>
    rmSync(made, { recursive: true }),
  );
  const env = { PINCER_HOME: root, PINCER_PORT: "0", PINCER_LOG_LEVEL: "error" };
  const { program } = await programFor(["browser"], env);
  const { parts } = steps.adopt(await startGateway({ env, passive: true }), (gateway) => gateway.stop());
  const catalogue = new Catalogue(parts);
  const modelTools = [...catalogue.offered(cliCaller(parts, "default")), catalogue.get("find_skills")];
  const sections = [
    "# Reference",
    "Every [command](#commands), [browser command](#browser-commands), [tool of the model](#the-models-tools), [browser action](#browser-actions) and [MCP tool](#mcp-tools). `scripts/write-reference` makes this page from their definitions: change those, and run it.",
    ...commandSections(program),
    ...toolSections(modelTools),
  ];
  return `${sections.join("\n\n")}\n`;
}
