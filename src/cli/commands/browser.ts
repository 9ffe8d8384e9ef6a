import type { Command } from "commander";

export function addBrowserCommand(program: Command): Command {
  return program.command("browser").description("drive the browser; nothing asks for approval");
}
