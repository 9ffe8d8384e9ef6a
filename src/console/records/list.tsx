/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { inLanguage } from "../../messages/formats.ts";
import { oneLine, present } from "../../tools/wording/index.ts";
import type { Visit } from "../parts.ts";
import { Heading, Item } from "../ui/blocks.tsx";
import { page } from "../ui/page.tsx";
import { HistorySearch } from "./history.tsx";

export function resourcesPage(c: Visit): Response {
  const { language } = c.var.locale;
  const { say } = c.var;
  const saved = c.var.parts.library.resources.list();
  return page(
    c,
    { title: say("records.title"), section: "resources" },
    <>
      <Heading title={say("records.title")} about={say(saved.length > 0 ? "records.about" : "export.noResources")} />
      {saved.length > 0 && (
        <ul class="list">
          {saved.map(({ ref, resource: { name, description } }) => (
            <Item
              id={`resource-${ref}`}
              title={ref}
              href={`/console/resources/${ref}`}
              lines={[
                present([language !== "en" && inLanguage(name, language), oneLine(description, 200)]).join(" · "),
              ]}
            />
          ))}
        </ul>
      )}
      <section>
        <h2>{say("history.title")}</h2>
        <p class="quiet">{say("history.about")}</p>
        <HistorySearch say={say} />
      </section>
    </>,
  );
}
