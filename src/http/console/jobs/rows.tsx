/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { Job, Jobs, Row, RowState } from "../../../jobs/index.ts";
import { Badge, Empty, number, Pager, several, Tabs, type Tone } from "../ui/blocks.tsx";
import { Action } from "../ui/controls.tsx";
import { pendingWord } from "./state.tsx";
import { Change, Name, Values } from "./values.tsx";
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

function Outcome({ job, row }: { job: Job; row: Row }) {
  const values = { key: keyField(row.key) };
  if (row.state === "pending" && job.state === "planned") return null;
  return (
    <>
      <Badge tone={TONES[row.state]}>{row.state === "pending" ? pendingWord(job) : row.state}</Badge>
      {row.reason && <small>{row.reason}</small>}
      {row.found && (
        <small>
          Found: <Values values={row.found} />
        </small>
      )}
      {row.settledBy && <small>Settled by {row.settledBy}</small>}
      {row.state === "unknown" && (
        <div class="actions">
          <Action verb="settleDone" values={values}>
            It was changed
          </Action>
          <Action verb="settleFailed" values={values}>
            It was not
          </Action>
        </div>
      )}
    </>
  );
}

function Table({ job, rows, open }: { job: Job; rows: Row[]; open: boolean }) {
  const fields = [...new Set(rows.flatMap(({ before, after }) => Object.keys({ ...before, ...after })))];
  const sends = rows.some(({ args }) => args);
  const outcomes = job.state !== "planned" || rows.some(({ state }) => state !== "pending");
  return (
    <div id="rows" class="sheet">
      <table>
        <thead>
          <tr>
            <th scope="col">{open ? "Row (tick to leave out)" : "Row"}</th>
            {fields.map((field) => (
              <th scope="col">{field}</th>
            ))}
            {sends && <th scope="col">Sends</th>}
            {outcomes && <th scope="col">State</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr id={`row-${Bun.hash(row.key).toString(36)}`} class={row.state}>
              <th scope="row">
                {open && row.state === "pending" ? (
                  <label>
                    <input type="checkbox" form="leave-out" name="key" value={keyField(row.key)} />
                    <span class="unseen">Leave out </span>
                    <Name row={row} />
                  </label>
                ) : (
                  <Name row={row} />
                )}
              </th>
              {fields.map((field) => (
                <td data-name={field}>
                  <Change row={row} field={field} />
                </td>
              ))}
              {sends && (
                <td data-name="Sends">
                  <Values values={row.args ?? {}} />
                </td>
              )}
              {outcomes && (
                <td class="outcome">
                  <Outcome job={job} row={row} />
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** One page of a job's rows. While the plan is `open`, rows can be left out. */
export function Rows({ job, jobs, view, open }: { job: Job; jobs: Jobs; view: View; open: boolean }) {
  const { search, state } = view;
  const path = `/console/jobs/${job.id}`;
  // On a phone, the summary above would fill the screen.
  const link = (to: Partial<View>): string => `${linkTo(path, to)}#finder`;
  const states: RowState[] | undefined = state === "pending" ? ["pending", "sending"] : state && [state];
  const count = search ? jobs.countRows(job.id, { search, states }) : job.counts[state ?? "total"];
  const last = Math.max(1, Math.ceil(count / ROWS_A_PAGE));
  const page = Math.min(view.page, last);
  const rows = jobs.rows(job.id, { search, states, offset: (page - 1) * ROWS_A_PAGE, limit: ROWS_A_PAGE });
  const removable = open && search && state !== "skipped" ? jobs.countRows(job.id, { search, states: ["pending"] }) : 0;
  const tabs = [undefined, ...ROW_STATES.filter((one) => job.counts[one] > 0 || one === state)].map((one) => ({
    name: `${one === "pending" ? pendingWord(job) : (one ?? "all")} ${number(job.counts[one ?? "total"])}`,
    href: link({ search, state: one }),
    current: one === state,
  }));
  return (
    <>
      <div id="finder">
        {(tabs.length > 2 || state) && <Tabs label="Rows by state" tabs={tabs} />}
        <search>
          <form action={`${path}#finder`} class="actions">
            {state && <input type="hidden" name="state" value={state} />}
            <input type="search" name="search" value={search} aria-label="Search the rows" placeholder="Name or key" />
            <button type="submit">Search</button>
          </form>
        </search>
      </div>
      {search && (
        <div id="found" class="actions">
          <span>
            {several(count, "row")} found for “{search}”.{open && " Approve covers the whole plan."}
          </span>
          <a href={link({ state })}>Show all</a>
          {removable > 0 && (
            <Action verb="leaveOutFound" confirm={`Leave out ${several(removable, "row")}? They cannot be put back.`}>
              Leave out {removable === 1 ? "this row" : `these ${number(removable)}`}
            </Action>
          )}
        </div>
      )}
      {rows.length > 0 ? <Table job={job} rows={rows} open={open} /> : <Empty title="No such rows" />}
      <Pager page={page} last={last} more={page < last} to={(to) => link({ ...view, page: to })} />
    </>
  );
}
