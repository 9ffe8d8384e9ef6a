import type { Command } from "commander";
import { addBrowserCommand } from "./cli/commands/browser.ts";
import { addMcpCommands } from "./cli/commands/mcp.ts";
import { createProgram } from "./cli/index.ts";
import { addDemoCommand } from "./demo/command.ts";

/** The whole command line: the CLI, and the parts that stand beside it. */
export function buildProgram(): Command {
  const program = createProgram();
  const browser = addBrowserCommand(program);
  addMcpCommands(program, browser, async (...how) => (await import("./mcp/index.ts")).serveMcp(...how));
  addDemoCommand(program);
  return program;
}
