/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import { languageOfTag } from "../../tools/locales.ts";
import { FieldWords, jobName, sayIn } from "../../tools/wording/index.ts";
import { htmlLang, styles } from "../assets.ts";
import type { ConsoleParts } from "../parts.ts";
import { Empty, Heading } from "../ui/blocks.tsx";
import { Rows } from "./rows.tsx";
import { JobBadge, tally } from "./state.tsx";
import { Plan } from "./summary.tsx";
import { viewOf } from "./view.ts";

/** The page behind a card's link: one job's rows, to read. It has no session, no script, and no way to another page. */
export function linkedPlanRoutes({
  jobs,
  planLinks,
  locales,
}: Pick<ConsoleParts, "jobs" | "planLinks" | "locales">): Hono {
  const css = styles("base", "layout", "controls", "tables");
  return new Hono()
    .basePath("/plan")
    .get("/main.css", (c) => c.body(css, 200, { "content-type": "text/css; charset=utf-8" }))
    .get("/:code", (c) => {
      const id = planLinks.open(c.req.param("code"));
      const language = id
        ? locales.in(jobs.get(id).conversation).language
        : languageOfTag(c.req.header("accept-language") ?? "");
      const say = sayIn(language);
      const job = id === undefined ? undefined : jobs.get(id, language);
      const words = job && new FieldWords(job, language);
      const title = job ? jobName(job, language) : say("linkedPlan.gone");
      const document = (
        <html lang={htmlLang(language)}>
          <head>
            <meta charset="utf-8" />
            <meta name="viewport" content="width=device-width, initial-scale=1" />
            <meta name="robots" content="noindex" />
            <title>{`${title} · Pincer`}</title>
            <link rel="stylesheet" href="/plan/main.css" />
          </head>
          <body class="alone">
            <main>
              {job && words ? (
                <div id="content">
                  <Heading
                    title={title}
                    about={
                      <>
                        <JobBadge job={job} say={say} /> {job.id}
                      </>
                    }
                  />
                  <section id="summary" class="card">
                    <h2>{tally(job, say)}</h2>
                    <Plan job={job} preview={jobs.preview(job.id, language)} words={words} />
                    {job.state === "planned" && <p class="quiet">{say("linkedPlan.answerInChat")}</p>}
                  </section>
                  <Rows job={job} jobs={jobs} words={words} view={viewOf(c)} path={c.req.path} />
                </div>
              ) : (
                <Empty title={title}>{say("linkedPlan.why")}</Empty>
              )}
            </main>
          </body>
        </html>
      );
      return c.html(`<!doctype html>${document}`, job ? 200 : 404);
    });
}
