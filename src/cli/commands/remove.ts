import type { Command } from "commander";
import { worded } from "../../messages/index.ts";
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
        const answer = await session.call(`${kind}.remove`, { id });
        const paused = Array.isArray(answer) ? answer : undefined;
        const also = paused?.length ? ` Paused with it: ${paused.join(", ")}.` : "";
        const dependents = answer && "recipes" in answer ? answer : undefined;
        // Loaded here, since it brings the libraries of recipes with it.
        const { consequencesFor } = await import("../../tools/dependents.ts");
        const consequences = dependents ? consequencesFor(dependents).map((text) => worded(text)) : [];
        session.output.result(
          { id, removed: true, paused, dependents },
          [`Removed ${id}.${also}`, ...consequences].join("\n"),
        );
      }),
    );
}
