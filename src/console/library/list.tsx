/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { riskOf } from "../../skills/index.ts";
import { oneLine } from "../../tools/wording/index.ts";
import type { Visit } from "../parts.ts";
import { Badge, Empty, Heading, Item, ListSection, RiskBadge, WithCode } from "../ui/blocks.tsx";
import { Action, SearchForm } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";

const MOST_LISTED = 100;

export function libraryPage(c: Visit, problem?: string): Response {
  const { library } = c.var.parts;
  const { say } = c.var;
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
    { title: say("section.skills"), section: "skills", problem },
    <>
      <Heading title={say("section.skills")} about={say("library.about")}>
        <a class="button" href="/console/import?template">
          {say("library.template")}
        </a>
        <a class="button primary" href="/console/import">
          {say("library.paste")}
        </a>
      </Heading>
      {(search || !none) && (
        <SearchForm search={search} label={say("library.search")} placeholder={say("library.searchHint")} say={say} />
      )}
      {none && (
        <Empty title={search ? say("library.notFound") : say("library.none")}>
          <WithCode text={say("library.howToAdd")} />
        </Empty>
      )}
      <ListSection
        id="resources"
        title={say("library.resources")}
        items={resources.map(({ ref, resource }) => (
          <Item
            id={`resource-${ref}`}
            title={ref}
            href={`/console/resources/${ref}`}
            lines={[oneLine(resource.description, 200)]}
          />
        ))}
      />
      <ListSection
        id="recipes"
        title={say("library.recipes")}
        items={recipes.map(({ id, description = "" }) => (
          <Item id={`recipe-${id}`} title={id} href={`/console/recipes/${id}`} lines={[oneLine(description, 200)]} />
        ))}
      />
      <ListSection
        id="skills"
        title={say("section.skills")}
        items={skills.slice(0, MOST_LISTED).map((skill) => (
          <Item
            id={`skill-${skill.id}`}
            title={skill.id}
            href={`/console/skills/${skill.id}`}
            lines={[oneLine(skill.description, 200), <code>{`${skill.api.method} ${skill.api.path}`}</code>]}
          >
            <RiskBadge risk={riskOf(skill)} say={say} />
          </Item>
        ))}
      />
      {skills.length > MOST_LISTED && (
        <p class="quiet">{say("library.more", { count: skills.length - MOST_LISTED })}</p>
      )}
      <ListSection
        id="toolkits"
        title={say("library.toolkits")}
        items={toolkits.map(({ id, description, enabled, skills: count }) => (
          <Item id={`toolkit-${id}`} title={id} lines={[description, say("library.skillCount", { count })]}>
            {!enabled && <Badge tone="plain">{say("library.disabled")}</Badge>}
            <Action verb={enabled ? "disable" : "enable"} values={{ toolkit: id }}>
              {enabled ? say("library.disable") : say("library.enable")}
            </Action>
            <Action verb="remove" values={{ toolkit: id }} confirm={say("library.askToRemoveToolkit", { id })}>
              {say("console.remove")}
            </Action>
          </Item>
        ))}
      />
    </>,
  );
}
