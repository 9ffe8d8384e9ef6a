import type { Command } from "commander";
import { handler } from "../session.ts";

export function addRemove(
  group: Command,
  kind: "skills" | "resources" | "recipes" | "toolkits" | "schedules" | "hooks",
): void {
  group
    .command("remove <id>")
    .description("remove one")
    .action(
      handler(async (session, id: string) => {
        await session.call(`${kind}.remove`, { id });
        session.output.result({ id, removed: true }, `Removed ${id}.`);
      }),
    );
}
