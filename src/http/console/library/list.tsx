/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Child } from "hono/jsx";
import { riskOf } from "../../../skills/index.ts";
import { oneLine } from "../../../tools/wording/index.ts";
import type { Visit } from "../parts.ts";
import { Badge, Empty, Heading, Item, number, RISK_TONES, several } from "../ui/blocks.tsx";
import { Action } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";

const MOST_LISTED = 100;

function Shelf({ title, items }: { title: string; items: Child[] }) {
  if (items.length === 0) return null;
  return (
    <section id={title.toLowerCase()}>
      <h2>{title}</h2>
      <ul class="list">{items}</ul>
    </section>
  );
}

export function libraryPage(c: Visit, problem?: string): Response {
  const { library } = c.var.parts;
  const search = c.req.query("search")?.trim() ?? "";
  const matches = ({ id, description }: { id: string; description?: string }): boolean =>
    `${id} ${description ?? ""}`.toLowerCase().includes(search.toLowerCase());
  const skills = search ? library.skills.search(search, MOST_LISTED) : library.skills.list();
  const recipes = library.usableRecipes().filter(matches);
  const resources = library.resources.list().filter(({ resource }) => matches(resource));
  const toolkits = library.skills.toolkits().filter(matches);
  const none = skills.length + resources.length + recipes.length + toolkits.length === 0;
  return page(
    c,
    { title: "Skills", section: "skills", problem },
    <>
      <Heading title="Skills" about="A skill is one endpoint of a site. A recipe is a bulk change made of skills.">
        <a class="button" href="/console/import?template">
          From the template
        </a>
        <a class="button primary" href="/console/import">
          Paste or upload
        </a>
      </Heading>
      {(search || !none) && (
        <search>
          <form class="actions">
            <input
              type="search"
              name="search"
              value={search}
              aria-label="Search the skills"
              placeholder="Name or purpose"
            />
            <button type="submit">Search</button>
          </form>
        </search>
      )}
      {none && (
        <Empty title={search ? "Nothing found" : "No skills yet"}>
          Paste a cURL command, an OpenAPI file or a skill, or send <code>/learn URL</code> in the chat and show Pincer
          one edit.
        </Empty>
      )}
      <Shelf
        title="Resources"
        items={resources.map(({ ref, resource }) => (
          <Item
            id={`resource-${ref}`}
            title={ref}
            href={`/console/resources/${ref}`}
            lines={[oneLine(resource.description, 200)]}
          />
        ))}
      />
      <Shelf
        title="Recipes"
        items={recipes.map(({ id, description = "" }) => (
          <Item id={`recipe-${id}`} title={id} href={`/console/recipes/${id}`} lines={[oneLine(description, 200)]} />
        ))}
      />
      <Shelf
        title="Skills"
        items={skills.slice(0, MOST_LISTED).map((skill) => (
          <Item
            id={`skill-${skill.id}`}
            title={skill.id}
            href={`/console/skills/${skill.id}`}
            lines={[oneLine(skill.description, 200), <code>{`${skill.api.method} ${skill.api.path}`}</code>]}
          >
            <Badge tone={RISK_TONES[riskOf(skill)]}>{riskOf(skill)}</Badge>
          </Item>
        ))}
      />
      {skills.length > MOST_LISTED && (
        <p class="quiet">Search to find the other {number(skills.length - MOST_LISTED)}.</p>
      )}
      <Shelf
        title="Toolkits"
        items={toolkits.map(({ id, description, enabled, skills: count }) => (
          <Item id={`toolkit-${id}`} title={id} lines={[description, several(count, "skill")]}>
            {!enabled && <Badge tone="plain">Disabled</Badge>}
            <Action verb={enabled ? "disable" : "enable"} values={{ toolkit: id }}>
              {enabled ? "Disable" : "Enable"}
            </Action>
            <Action verb="remove" values={{ toolkit: id }} confirm={`Remove ${id}, with its skills and recipes?`}>
              Remove
            </Action>
          </Item>
        ))}
      />
    </>,
  );
}
