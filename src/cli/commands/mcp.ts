import type { Command } from "commander";
import type { Environment } from "../../config/home.ts";
import { handler } from "../session.ts";

/** The MCP servers stand beside the CLI, so the entry point hands them in. */
type ServeMcp = (scope: "browser" | "all", env: Environment, profile?: string) => Promise<void>;

export function addMcpCommands(program: Command, browser: Command, serve: ServeMcp): void {
  browser
    .command("mcp")
    .description("serve the browser to an MCP client over stdio; nothing asks for approval")
    .action(handler(({ env, options }) => serve("browser", env, options.profile)));
  program
    .command("mcp")
    .description("serve the browser, skills, data and jobs to an MCP client over stdio, with approvals")
    .action(handler(({ env, options }) => serve("all", env, options.profile)));
}
