/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Heading } from "../ui/blocks.tsx";
import { Action } from "../ui/controls.tsx";

interface Saved {
  kind: "skills" | "resources" | "recipes";
  id: string;
  description?: string;
}

export function SavedHeading({ kind, id, description }: Saved) {
  return (
    <Heading title={id} about={description} up={["Skills", "/console/skills"]}>
      <a class="button" href={`/console/${kind}/${id}/edit`}>
        Edit
      </a>
      <Action verb="remove" confirm={`Remove ${id}?`}>
        Remove
      </Action>
    </Heading>
  );
}
