/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import { type FieldDefinition, writtenBy } from "../../resources/index.ts";
import { handleForm } from "../form.ts";
import type { Env, Visit } from "../parts.ts";
import { Facts } from "../ui/blocks.tsx";
import { page } from "../ui/page.tsx";
import { SavedHeading } from "./heading.tsx";

function resourcePage(c: Visit, ref: string, problem?: string): Response {
  const resource = c.var.parts.library.resources.get(ref);
  const { say } = c.var;
  const [updated, created] = [writtenBy(resource, "update"), writtenBy(resource, "create")];
  const about = (name: string, { type, enum: allowed, unique, description }: FieldDefinition): string => {
    const access =
      !updated.includes(name) && (created.includes(name) ? say("library.onCreate") : say("library.readOnly"));
    return [
      type && say("form.type", { type }),
      allowed?.join(", "),
      unique && say("library.unique"),
      access,
      description,
    ]
      .filter(Boolean)
      .join(" · ");
  };
  return page(
    c,
    { title: ref, section: "skills", problem },
    <>
      <SavedHeading c={c} kind="resources" id={ref} description={resource.description} />
      <div class="card">
        <Facts facts={Object.entries(resource.fields).map(([name, field]) => ({ name, value: about(name, field) }))} />
      </div>
    </>,
  );
}

export function resourceRoutes(): Hono<Env> {
  return new Hono<Env>()
    .get("/resources/:id/definition", (c) => resourcePage(c, c.req.param("id")))
    .post("/resources/:id/definition", (c) => {
      const ref = c.req.param("id");
      const remove = (): Response => {
        c.var.parts.library.resources.remove(ref);
        return c.redirect("/console/skills", 303);
      };
      return handleForm(c, { remove }, (problem) => resourcePage(c, ref, problem));
    });
}
