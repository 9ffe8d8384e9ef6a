import type { Command } from "commander";
import { addMcpCommands } from "./cli/commands/mcp.ts";
import { createProgram } from "./cli/index.ts";
import type { Environment } from "./config/home.ts";
import { addDemoCommand } from "./demo/command.ts";
import { addEvalCommand } from "./eval/command.ts";

/**
 * The whole command line: the CLI, and the parts that stand beside it. The browser's commands derive from its actions,
 * and are added only for a line that is about them. That line is returned with its alias replaced.
 */
export async function programFor(args: string[], env: Environment): Promise<{ program: Command; args: string[] }> {
  const program = createProgram();
  const browser = program.command("browser").description("drive the browser; nothing asks for approval");
  addMcpCommands(program, browser, async (...how) => (await import("./mcp/index.ts")).serveMcp(...how));
  addDemoCommand(program);
  addEvalCommand(program);
  const command = args.find((word, index) => !/^(-|help$)/.test(word) && args[index - 1] !== "--profile");
  if (command !== "browser") return { program, args };
  const { addBrowserCommands, browserLine } = await import("./cli/commands/browser/index.ts");
  const line = browserLine(args);
  await addBrowserCommands(browser, line, env);
  return { program, args: line };
}
