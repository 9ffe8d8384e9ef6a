/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import type { filtersOf, Resource } from "../../resources/index.ts";
import type { FieldWords } from "../../tools/wording/index.ts";
import { FormField, SearchForm } from "../ui/controls.tsx";
import { FILTER, type RecordsView, TESTS } from "./view.ts";

interface FinderProps {
  resource: Resource;
  /** The parameters by which the site's own list can be filtered. */
  filters: ReturnType<typeof filtersOf>;
  view: RecordsView;
  /** The address of the page with no search or filter. */
  path: string;
  words: FieldWords;
}

/** The search field and, folded below it, one condition on a field and the site's own filters. */
export function Finder({ resource, filters, view, path, words }: FinderProps) {
  const { say } = words;
  const isOpen = view.field !== "" || filters.some(({ name, required }) => required || name in view.filter);
  return (
    <SearchForm search={view.search} label={say("jobPage.search")} placeholder={say("history.placeholder")} say={say}>
      <details id="filters" open={isOpen}>
        <summary>{say("records.filter")}</summary>
        <div class="card">
          <div class="change">
            <FormField label={say("records.field")}>
              <select name="field">
                <option value="" />
                {Object.keys(resource.fields).map((name) => (
                  <option value={name} selected={name === view.field}>
                    {words.title(name)}
                  </option>
                ))}
              </select>
            </FormField>
            <FormField label={say("records.condition")}>
              <select name="test">
                {TESTS.map((test) => (
                  <option value={test} selected={test === view.test}>
                    {say("records.test", { test })}
                  </option>
                ))}
              </select>
            </FormField>
            <FormField label={say("records.value")}>
              <input name="value" value={view.value} autocomplete="off" />
            </FormField>
          </div>
          {filters.length > 0 && <p class="quiet">{say("records.siteFilters")}</p>}
          <div class="change">
            {filters.map(({ name, enum: allowed, description }) => (
              <FormField label={words.title(name)}>
                {allowed ? (
                  <select name={FILTER + name}>
                    <option value="" />
                    {allowed.map(String).map((choice) => (
                      <option selected={choice === view.filter[name]}>{choice}</option>
                    ))}
                  </select>
                ) : (
                  <input name={FILTER + name} value={view.filter[name]} title={description} autocomplete="off" />
                )}
              </FormField>
            ))}
          </div>
          <div class="actions">
            <button type="submit">{say("records.apply")}</button>
            <a href={path}>{say("jobPage.showAll")}</a>
          </div>
        </div>
      </details>
    </SearchForm>
  );
}
