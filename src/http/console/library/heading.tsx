/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { worded } from "../../../messages/index.ts";
import { sayIn } from "../../../tools/wording/index.ts";
import { type Visit } from "../parts.ts";
import { Heading } from "../ui/blocks.tsx";
import { Action } from "../ui/controls.tsx";

interface Saved {
  c: Visit;
  kind: "skills" | "resources" | "recipes";
  id: string;
  description?: string;
}

export function SavedHeading({ c, kind, id, description }: Saved) {
  const say = sayIn(c.var.locale.language);
  const loss = worded(c.var.parts.library.lossOf(kind, id), c.var.locale.language);
  return (
    <Heading title={id} about={description} up={[say("section.skills"), "/console/skills"]}>
      <a class="button" href={`/console/${kind}/${id}/edit`}>
        {say("button.edit")}
      </a>
      <Action verb="remove" confirm={[say("library.askToRemove", { id }), loss].filter(Boolean).join("\n\n")}>
        {say("console.remove")}
      </Action>
    </Heading>
  );
}
