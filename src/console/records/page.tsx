/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { inLanguage } from "../../messages/formats.ts";
import { message, worded } from "../../messages/index.ts";
import { filtersOf, type Resource } from "../../resources/index.ts";
import type { StoredQuestion } from "../../tools/index.ts";
import { FieldWords, timeIn } from "../../tools/wording/index.ts";
import type { FormValues } from "../form.ts";
import { keyField } from "../jobs/view.ts";
import { Readings } from "../library/readings.tsx";
import type { Visit } from "../parts.ts";
import { Empty, Heading, Pager } from "../ui/blocks.tsx";
import { Action, FormField } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";
import { ChangeFields, changeableFields } from "./change.tsx";
import { Finder } from "./finder.tsx";
import type { Listed, Listing } from "./listing.ts";
import { addressOfPage, type RecordsView, recordsFound } from "./view.ts";

const RECORDS_A_PAGE = 25;
const MOST_COLUMNS = 6;

interface RecordsPage {
  ref: string;
  resource: Resource;
  view: RecordsView;
  /** The resource's records. Absent where the site could not be read. */
  listing?: Listing;
  form: FormValues;
  problem?: string;
  question?: StoredQuestion;
}

export function wordsFor(c: Visit, resource: Resource): FieldWords {
  return new FieldWords({ bundle: { resource } }, c.var.locale.language);
}

function Table({ records, field, words }: { records: Listed[]; field: string; words: FieldWords }) {
  const { say, resource } = words;
  const adds = (name: string): boolean =>
    records.some(({ row, label, code }) => name in row && row[name] !== label && row[name] !== code);
  const names = Object.keys(resource?.fields ?? {}).filter(adds);
  const columns = names.filter((name, at) => at < MOST_COLUMNS || name === field);
  return (
    <div id="rows" class="sheet records">
      <table>
        <thead>
          <tr>
            <th scope="col">{say("records.name")}</th>
            {columns.map((name) => (
              <th scope="col">{words.title(name)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {records.map(({ key, label, code, currency, row }) => (
            <tr>
              <th scope="row">
                <label>
                  <input type="checkbox" form="selection" name="key" value={keyField(key)} />
                  <span>
                    {label}{" "}
                    <a
                      href={`/console/history?${new URLSearchParams({ search: code ?? key })}`}
                      title={say("history.title")}
                    >
                      <small>{code ?? `#${key}`}</small>
                    </a>
                  </span>
                </label>
              </th>
              {columns.map((name) => (
                <td data-name={words.title(name)}>
                  <span>{words.value(name, row[name], currency)}</span>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** What can be done with the ticked records or, with none ticked, with all that were found. */
function Selection({ ref, resource, view, form, count, words }: RecordsPage & { count: number; words: FieldWords }) {
  const { say } = words;
  const fields = changeableFields(resource);
  return (
    <div id="decision">
      <form id="selection" method="post" data-ticks-of={JSON.stringify([ref, view.filter])} data-keeps-ticks>
        <p class="unticked quiet">{say("records.allFound", { records: words.records(count) })}</p>
        <div class="ticked actions">
          <strong class="count">{say("records.ticked")}</strong>
          <button type="reset">{say("records.untick")}</button>
        </div>
        {fields.length > 0 && (
          <details name="selection" open={form.text("verb") === "change"}>
            <summary>{say("records.change")}</summary>
            <ChangeFields fields={fields} form={form} words={words} />
            <div class="actions">
              <button type="submit" name="verb" value="change" class="primary">
                {say("records.preview")}
              </button>
              <span class="quiet">{say("records.nothingYet")}</span>
            </div>
          </details>
        )}
        <details name="selection">
          <summary>{say("records.export")}</summary>
          <div class="actions columns">
            {Object.keys(resource.fields).map((name) => (
              <label class="check">
                <input type="checkbox" name="column" value={name} checked /> {words.title(name)}
              </label>
            ))}
          </div>
          <div class="actions">
            <button type="submit" name="verb" value="xlsx" class="primary" data-downloads>
              Excel
            </button>
            <button type="submit" name="verb" value="csv" data-downloads>
              CSV
            </button>
          </div>
        </details>
      </form>
    </div>
  );
}

function Import({ resource, form, question, words }: RecordsPage & { words: FieldWords }) {
  const { say } = words;
  return (
    <details id="import" open={form.text("verb") === "import"}>
      <summary>{say("records.import")}</summary>
      <form method="post" enctype="multipart/form-data" class="card">
        <input type="hidden" name="verb" value="import" />
        <FormField label={say("records.file")} hint={say("records.fileHint")}>
          <input type="file" name="file" accept=".csv,.tsv,.xlsx,.txt" />
        </FormField>
        {resource.create && (
          <label class="check">
            <input type="checkbox" name="create" checked={form.has("create")} /> {say("records.create")}
          </label>
        )}
        <div class="actions">
          <button type="submit" class="primary">
            {say("records.preview")}
          </button>
        </div>
        {question && <Readings asked={question} language={words.language} />}
      </form>
    </details>
  );
}

export function recordsPage(c: Visit, shown: RecordsPage): Response {
  const { ref, view, listing, problem } = shown;
  const resource = listing?.resource ?? shown.resource;
  const words = wordsFor(c, resource);
  const { say, language } = words;
  const found = recordsFound(listing?.records ?? [], view, words);
  const filters = filtersOf(resource, c.var.parts.library.skills.get(resource.list.skill));
  const last = Math.max(1, Math.ceil(found.length / RECORDS_A_PAGE));
  const at = Math.min(view.page, last);
  return page(
    c,
    { title: ref, section: "resources", problem },
    <>
      <Heading
        title={(language !== "en" && inLanguage(resource.name, language)) || ref}
        about={resource.description}
        up={[say("records.title"), "/console/resources"]}
      />
      <div class="stack tools">
        <Finder resource={resource} filters={filters} path={c.req.path} view={view} words={words} />
        {(resource.update ?? resource.create) && <Import {...shown} words={words} />}
      </div>
      {listing && !listing.whole && <p class="note warn">{worded(message("plan.shifting"), language)}</p>}
      <div id="found" class="actions">
        {listing && (
          <span>
            {words.records(found.length)}{" "}
            <small>{say("records.readAt", { time: timeIn(c.var.locale.timezone, listing.at, language) })}</small>
          </span>
        )}
        <Action verb="refresh">{say("records.refresh")}</Action>
      </div>
      {listing && found.length === 0 && <Empty title={say("records.none")} />}
      {found.length > 0 && (
        <Table records={found.slice((at - 1) * RECORDS_A_PAGE, at * RECORDS_A_PAGE)} field={view.field} words={words} />
      )}
      <Pager page={at} last={last} more={at < last} to={(to) => `${addressOfPage(c, to)}#found`} say={say} />
      <a href={`/console/resources/${ref}/definition`}>{say("records.definition")}</a>
      {listing && <Selection {...shown} resource={resource} count={found.length} words={words} />}
    </>,
  );
}
