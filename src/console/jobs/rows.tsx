/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { effectOf, type Job, type Jobs, type Row, type RowState } from "../../jobs/index.ts";
import type { FieldWords } from "../../tools/wording/index.ts";
import { Badge, Empty, formatCount, Pager, Tabs, type Tone } from "../ui/blocks.tsx";
import { Action, SearchForm } from "../ui/controls.tsx";
import { stateWord } from "./state.tsx";
import { Change, RowName, Values } from "./values.tsx";
import { keyField, linkTo, ROW_STATES, type View } from "./view.ts";

const ROWS_A_PAGE = 50;

const TONES: Record<RowState, Tone> = {
  pending: "plain",
  sending: "busy",
  done: "good",
  failed: "bad",
  skipped: "plain",
  unknown: "warn",
};

/** A job, and what its reader may do to its rows. */
interface Shown {
  job: Job;
  words: FieldWords;
  leavesOut?: boolean;
  settles?: boolean;
}

function Outcome({ job, words, settles, row }: Shown & { row: Row }) {
  const { say } = words;
  const values = { key: keyField(row.key) };
  if (row.state === "pending" && job.state === "planned") return null;
  return (
    <>
      <Badge tone={TONES[row.state]}>{stateWord(job, row.state, say)}</Badge>
      {row.reason && <small>{row.reason}</small>}
      {row.found && (
        <small>
          {say("jobPage.found")} <Values values={row.found} currency={row.currency} words={words} />
        </small>
      )}
      {row.lost && (
        <small>
          {say("jobPage.lost")} <Values values={row.lost} currency={row.currency} words={words} />
        </small>
      )}
      {row.settledBy && <small>{say("jobPage.settledBy", { name: row.settledBy })}</small>}
      {settles && row.state === "unknown" && (
        <div class="actions">
          <Action verb="settleDone" values={values}>
            {say("jobPage.wasChanged")}
          </Action>
          <Action verb="settleFailed" values={values}>
            {say("jobPage.wasNot")}
          </Action>
        </div>
      )}
    </>
  );
}

function Table({ rows, ...shown }: Shown & { rows: Row[] }) {
  const { job, words, leavesOut } = shown;
  const { say } = words;
  const fields = [...new Set(rows.flatMap(({ before, after }) => Object.keys({ ...before, ...after })))];
  const sends = rows.some(({ args, also }) => args ?? also);
  const outcomes = job.state !== "planned" || rows.some(({ state }) => state !== "pending");
  return (
    <div id="rows" class="sheet">
      <table>
        <thead>
          <tr>
            <th scope="col">{say(leavesOut ? "jobPage.rowToTick" : "jobPage.row")}</th>
            {fields.map((name) => (
              <th scope="col">{words.title(name)}</th>
            ))}
            {sends && <th scope="col">{say("jobPage.sends")}</th>}
            {outcomes && <th scope="col">{say("jobPage.state")}</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr id={`row-${Bun.hash(row.key).toString(36)}`} class={row.state}>
              <th scope="row">
                {leavesOut && row.state === "pending" ? (
                  <label>
                    <input type="checkbox" form="leave-out" name="key" value={keyField(row.key)} />
                    <span class="unseen">{say("jobPage.leaveOut")} </span>
                    <RowName row={row} />
                  </label>
                ) : (
                  <RowName row={row} />
                )}
                {effectOf(row) !== "update" && (
                  <Badge tone={effectOf(row) === "delete" ? "bad" : "good"}>
                    {say("row.effect", { effect: effectOf(row) })}
                  </Badge>
                )}
              </th>
              {fields.map((name) => (
                <td data-name={name in row.before || name in row.after ? words.title(name) : undefined}>
                  <Change row={row} name={name} words={words} />
                </td>
              ))}
              {sends && (
                <td data-name={say("jobPage.sends")}>
                  <Values values={{ ...row.args, ...row.also }} words={words} />
                </td>
              )}
              {outcomes && (
                <td class="outcome">
                  <Outcome {...shown} row={row} />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** One page of a job's rows. `path` is the address of the page that shows them. */
export function Rows({ jobs, view, path, ...shown }: Shown & { jobs: Jobs; view: View; path: string }) {
  const { job, words, leavesOut } = shown;
  const { say, language } = words;
  const { search, state } = view;
  // On a phone, the summary above would fill the screen.
  const link = (to: Partial<View>): string => `${linkTo(path, to)}#finder`;
  const states: RowState[] | undefined = state === "pending" ? ["pending", "sending"] : state && [state];
  const count = search ? jobs.countRows(job.id, { search, states }) : job.counts[state ?? "total"];
  const last = Math.max(1, Math.ceil(count / ROWS_A_PAGE));
  const page = Math.min(view.page, last);
  const rows = jobs.rows(job.id, { search, states, offset: (page - 1) * ROWS_A_PAGE, limit: ROWS_A_PAGE }, language);
  const removable =
    leavesOut && search && state !== "skipped" ? jobs.countRows(job.id, { search, states: ["pending"] }) : 0;
  const tabs = [undefined, ...ROW_STATES.filter((one) => job.counts[one] > 0 || one === state)].map((one) => ({
    name: `${stateWord(job, one ?? "all", say)} ${formatCount(job.counts[one ?? "total"])}`,
    href: link({ search, state: one }),
    current: one === state,
  }));
  return (
    <>
      <div id="finder">
        {(tabs.length > 2 || state) && <Tabs label={say("jobPage.byState")} tabs={tabs} />}
        <SearchForm
          search={search}
          label={say("jobPage.searchRows")}
          placeholder={say("jobPage.nameOrKey")}
          action={`${path}#finder`}
          say={say}
        >
          {state && <input type="hidden" name="state" value={state} />}
        </SearchForm>
      </div>
      {search && (
        <div id="found" class="actions">
          <span>
            {say("jobPage.rowsFound", { count, search })} {leavesOut && say("jobPage.coversAll")}
          </span>
          <a href={link({ state })}>{say("jobPage.showAll")}</a>
          {removable > 0 && (
            <Action verb="leaveOutFound" confirm={say("jobPage.askToLeaveOut", { count: removable })}>
              {say("jobPage.leaveOutFound", { count: removable })}
            </Action>
          )}
        </div>
      )}
      {rows.length > 0 ? <Table {...shown} rows={rows} /> : <Empty title={say("jobPage.noSuchRows")} />}
      <Pager page={page} last={last} more={page < last} to={(to) => link({ ...view, page: to })} say={say} />
    </>
  );
}
