/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { RowHistory } from "../../jobs/history/index.ts";
import { HistoryWords } from "../../tools/wording/history.ts";
import { jobTitle, type Say } from "../../tools/wording/index.ts";
import { rowName } from "../../tools/wording/names.ts";
import { keyField, linkTo, viewOf } from "../jobs/view.ts";
import type { Visit } from "../parts.ts";
import { Empty, Heading, Pager } from "../ui/blocks.tsx";
import { Action, SearchForm } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";

const ROWS_A_PAGE = 30;

export function historyWords({ var: { parts, locale } }: Visit): HistoryWords {
  return new HistoryWords(locale, (person) => parts.people.nameOf(person, locale.language));
}

export function HistorySearch({ search, say }: { search?: string; say: Say }) {
  return (
    <SearchForm
      search={search}
      label={say("history.title")}
      placeholder={say("history.placeholder")}
      action="/console/history"
      say={say}
    />
  );
}

function PastRow({ c, row, words }: { c: Visit; row: RowHistory; words: HistoryWords }) {
  const { say } = words;
  const { job, undoable } = row;
  const values = { job: job.id, key: keyField(row.key) };
  const changes = words.changes(row);
  const isOneOfMany = changes.length > 1;
  return (
    <li>
      <div>
        <strong>{rowName(row)}</strong>
        {changes.map(({ text, field }) => (
          <div class="past">
            <span>{text}</span>
            {undoable && !field?.undoneBy && (
              <Action
                verb="undo"
                values={isOneOfMany && field?.field ? { ...values, field: field.field } : values}
                label={`${say("button.undo")}: ${text}`}
              >
                {say("button.undo")}
              </Action>
            )}
          </div>
        ))}
        <p class="quiet">
          {words.stamp(row)} ·{" "}
          <a href={`/console/jobs/${job.id}`}>
            {job.id} {jobTitle(job, c.var.locale.language)}
          </a>
        </p>
        {undoable && isOneOfMany && (
          <Action verb="undo" values={values}>
            {say("history.undoRow")}
          </Action>
        )}
      </div>
    </li>
  );
}

export function historyPage(c: Visit, problem?: string): Response {
  const words = historyWords(c);
  const { say } = words;
  const { search, page: at } = viewOf(c);
  const past = search ? c.var.parts.history.of(search, at * ROWS_A_PAGE) : { rows: [], more: false };
  const rows = past.rows.slice((at - 1) * ROWS_A_PAGE);
  return page(
    c,
    { title: say("history.title"), section: "resources", problem },
    <>
      <Heading
        title={say("history.title")}
        about={say("history.about")}
        up={[say("records.title"), "/console/resources"]}
      />
      <HistorySearch search={search} say={say} />
      {search && rows.length === 0 && (
        <Empty title={say("records.none")}>{say("history.none", { text: search })}</Empty>
      )}
      {rows.length > 0 && (
        <ul id="past" class="list">
          {rows.map((row) => (
            <PastRow c={c} row={row} words={words} />
          ))}
        </ul>
      )}
      <Pager page={at} more={past.more} to={(page) => linkTo("/console/history", { search, page })} say={say} />
    </>,
  );
}
