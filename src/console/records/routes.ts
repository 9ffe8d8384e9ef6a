import { Hono } from "hono";
import { AmbiguousCell, isSheet, readSheet, type SheetFormat } from "../../datastore/index.ts";
import { InputError, PincerError } from "../../errors.ts";
import { parseRecipe } from "../../jobs/index.ts";
import { message, worded } from "../../messages/index.ts";
import { importOf } from "../../tools/definitions/export-or-import.ts";
import { bundleFor } from "../../tools/definitions/plan-batch.ts";
import type { StoredQuestion } from "../../tools/index.ts";
import { download } from "../files.ts";
import { FormValues, handleForm, problemText } from "../form.ts";
import { toPlan, toRequest } from "../jobs/routes.ts";
import { keyFrom } from "../jobs/view.ts";
import { answeredInputs } from "../library/readings.tsx";
import { callerOf, type Env, type Visit } from "../parts.ts";
import { changeableFields, changeFrom } from "./change.tsx";
import { historyPage } from "./history.tsx";
import { resourcesPage } from "./list.tsx";
import { type Listing, Listings } from "./listing.ts";
import { recordsPage, wordsFor } from "./page.tsx";
import { recordsFound, recordsViewOf } from "./view.ts";

/** One visit to a resource's page. */
class RecordsVisit {
  #question: StoredQuestion | undefined;

  constructor(
    private readonly c: Visit,
    private readonly ref: string,
    private readonly listings: Listings,
  ) {}

  async show(form = new FormValues(), refusal?: string): Promise<Response> {
    const { c, ref } = this;
    const { language } = c.var.locale;
    const question = this.#question;
    const problem = question ? worded(question.text, language) : refusal;
    const shown = { ref, resource: c.var.parts.library.resources.get(ref), view: recordsViewOf(c), form, question };
    try {
      return recordsPage(c, { ...shown, problem, listing: await this.#listing() });
    } catch (error) {
      if (!(error instanceof PincerError)) throw error;
      return recordsPage(c, { ...shown, problem: problem ?? problemText(c, error.text) });
    }
  }

  async change(form: FormValues): Promise<Response> {
    const { c, ref } = this;
    const { parts } = c.var;
    const listing = await this.#listing();
    const { say } = c.var;
    const field = changeableFields(listing.resource).find(({ name }) => name === form.text("field"));
    if (!field) throw new InputError(message("records.noField"));
    const held = listing.records
      .map(({ row }) => row[field.name])
      .find((value) => Array.isArray(value) && value.length > 0);
    const table = say("records.selection");
    const recipe = {
      id: "change",
      resource: ref,
      filter: recordsViewOf(c).filter,
      description: say("records.changeTitle", { field: wordsFor(c, listing.resource).title(field.name) }),
      inputs: [{ name: table, type: "table", columns: { key: "string" } }],
      join: { table, column: "key", on: "{% $key %}" },
      ...changeFrom(field, form, held),
    };
    const bundle = bundleFor(parts, callerOf(parts), parseRecipe(recipe, ref));
    const inputs = { [table]: this.#selection(form, listing).map((key) => ({ key })) };
    return await toPlan(c, { kind: "recipe", bundle, inputs });
  }

  async export(form: FormValues, format: SheetFormat): Promise<Response> {
    const { c, ref } = this;
    const { parts } = c.var;
    const fields = form.texts("column");
    if (fields.length === 0) throw new InputError(message("records.noField"));
    const keys = this.#selection(form, await this.#listing());
    const call = { action: "export", resource: ref, filter: recordsViewOf(c).filter, fields, keys, format };
    const result = await parts.dispatcher.attempt(callerOf(parts), "export_or_import", call, c.req.raw);
    if (result.waitsFor && "approval" in result.waitsFor) return toRequest(c, result.waitsFor.approval);
    const [file] = result.files ?? [];
    if (!file) throw new PincerError(result.text);
    return download(file.name, Bun.file(file.path));
  }

  async import(form: FormValues): Promise<Response> {
    const { c, ref } = this;
    const { parts } = c.var;
    const caller = callerOf(parts);
    const [file] = form.files("file");
    const { sheet: kept } = answeredInputs(parts, { inputs: [{ name: "sheet", type: "table" }] }, form);
    const sheet = file ? await readSheet(await file.bytes(), file.name) : kept;
    if (!isSheet(sheet)) throw new InputError(message("records.noFile"));
    const { filter } = recordsViewOf(c);
    const asked = { resource: ref, sheet, create: form.has("create") };
    const work = importOf(parts, caller, Object.keys(filter).length > 0 ? { ...asked, filter } : asked);
    const planning = { kind: "recipe", ...work } as const;
    try {
      return await toPlan(c, planning);
    } catch (error) {
      if (error instanceof AmbiguousCell)
        this.#question = parts.questions.add({ ...error.question, caller, again: { planning } });
      throw error;
    }
  }

  #listing(): Promise<Listing> {
    const { c } = this;
    return this.listings.read(c.var.parts, this.ref, recordsViewOf(c), c.req.raw.signal);
  }

  /** The ticked records or, with none ticked, all that were found. */
  #selection(form: FormValues, { records, resource }: Listing): string[] {
    const { c } = this;
    const ticked = form.texts("key").map(keyFrom);
    if (ticked.length > 0) return ticked;
    const found = recordsFound(records, recordsViewOf(c), wordsFor(c, resource));
    if (found.length === 0) throw new InputError(message("records.none"));
    return found.map(({ key }) => key);
  }
}

export function recordRoutes(): Hono<Env> {
  const listings = new Listings();
  return new Hono<Env>()
    .get("/resources", resourcesPage)
    .get("/resources/:id", (c) => new RecordsVisit(c, c.req.param("id"), listings).show())
    .post("/resources/:id", (c) => {
      const visit = new RecordsVisit(c, c.req.param("id"), listings);
      return handleForm(
        c,
        {
          refresh: () => listings.forget(),
          change: (form) => visit.change(form),
          xlsx: (form) => visit.export(form, "xlsx"),
          csv: (form) => visit.export(form, "csv"),
          import: (form) => visit.import(form),
        },
        (problem, form) => visit.show(form, problem),
      );
    })
    .get("/history", (c) => historyPage(c))
    .post("/history", (c) => {
      const undo = (form: FormValues): Promise<Response> => {
        const fields = form.has("field") ? [form.text("field")] : undefined;
        return toPlan(c, { kind: "undo", job: form.text("job"), keys: [keyFrom(form.text("key"))], fields });
      };
      return handleForm(c, { undo }, (problem) => historyPage(c, problem));
    });
}
