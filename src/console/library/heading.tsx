/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { worded } from "../../messages/index.ts";
import { consequencesFor, type SavedKind } from "../../tools/dependents.ts";
import type { Visit } from "../parts.ts";
import { Heading } from "../ui/blocks.tsx";
import { Action } from "../ui/controls.tsx";

interface Saved {
  c: Visit;
  kind: SavedKind;
  id: string;
  description?: string;
}

export function SavedHeading({ c, kind, id, description }: Saved) {
  const { say } = c.var;
  const dependents = c.var.parts.library.dependentsOf(kind, id);
  const consequences = consequencesFor(dependents).map((text) => worded(text, c.var.locale.language));
  return (
    <Heading title={id} about={description} up={[say("section.skills"), "/console/skills"]}>
      <a class="button" href={`/console/${kind}/${id}/edit`}>
        {say("button.edit")}
      </a>
      <Action verb="remove" confirm={[say("library.askToRemove", { id }), ...consequences].join("\n")}>
        {say("console.remove")}
      </Action>
    </Heading>
  );
}
