/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { join } from "node:path";
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { Shelf } from "../../tools/library.ts";
import type { Say } from "../../tools/wording/index.ts";
import { withOwnControls } from "../advice.ts";
import { FormValues, handleForm } from "../form.ts";
import type { Env, Visit } from "../parts.ts";
import { Heading } from "../ui/blocks.tsx";
import { FormField, TextArea } from "../ui/controls.tsx";
import { page } from "../ui/page.tsx";
import { type KeptUpload, Uploads } from "./uploads.ts";

const TEMPLATE = join(import.meta.dir, "../../../skills/template.json");

/** What is being edited. Only a new import can be a file, or in another format. */
interface Subject {
  title: string;
  up: [name: string, href: string];
  text: string;
  isNew?: boolean;
}

function Contents({ shelf, saved, taken, say }: { shelf: Shelf; saved: boolean; taken: string[]; say: Say }) {
  const named = (kind: string, items: { id: string }[]): Child[] =>
    items.map(({ id }) => [" ", saved ? <a href={`/console/${kind}/${id}`}>{id}</a> : <code>{id}</code>]);
  const notes = [
    ...shelf.warnings,
    ...shelf.skipped.map(({ name, reason }) => say("editor.leftOut", { name, reason })),
  ];
  return (
    <>
      <p class="note good">
        {saved ? say("editor.saved") : say("editor.valid")}
        {named("skills", shelf.skills)}
        {named(
          "resources",
          shelf.resources.map(({ id }) => ({ id: saved && shelf.toolkit ? `${shelf.toolkit.id}.${id}` : id })),
        )}
        {named("recipes", shelf.recipes)}
      </p>
      {taken.length > 0 && <p class="note warn">{say("editor.replaces", { saved, ids: taken.join(", ") })}</p>}
      {notes.length > 0 && <p class="note warn">{withOwnControls(notes.join("\n"), say)}</p>}
    </>
  );
}

function editorPage(
  c: Visit,
  subject: Subject,
  form: FormValues,
  extras: { problem?: string; answer?: Child; saved?: boolean; kept?: KeptUpload } = {},
) {
  const { say } = c.var;
  const about = subject.isNew && say("editor.formats");
  return page(
    c,
    { ...extras, title: subject.title, section: "skills" },
    <>
      <Heading title={subject.title} about={about} up={subject.up} />
      <form method="post" enctype="multipart/form-data" class="stack">
        <TextArea
          name="text"
          class="source"
          text={form.has("text") ? form.text("text") : subject.text}
          aria-label={say("editor.definition")}
          aria-invalid={extras.problem ? "true" : undefined}
          spellcheck="false"
          autocapitalize="off"
          data-saved={String(extras.saved ?? true)}
        />
        {extras.kept && (
          <label class="check">
            <input type="checkbox" name="kept" value={extras.kept.id} checked />{" "}
            {say("file.useKept", { file: extras.kept.file.name })}
          </label>
        )}
        {subject.isNew && (
          <div class="fields">
            <FormField label={say("editor.file")} hint={say("editor.fileHint")}>
              <input type="file" name="file" />
            </FormField>
            <FormField label={say("library.address")} hint={say("editor.addressHint")}>
              <input
                name="baseUrl"
                value={form.text("baseUrl")}
                inputmode="url"
                placeholder="https://shop.example.com"
              />
            </FormField>
          </div>
        )}
        <div class="actions">
          <button type="submit" name="verb" value="check">
            {say("editor.check")}
          </button>
          <button type="submit" name="verb" value="save" class="primary">
            {say("editor.save")}
          </button>
        </div>
      </form>
    </>,
  );
}

function edit(c: Visit, subject: Subject, uploads?: Uploads): Response | Promise<Response> {
  if (c.req.method === "GET") return editorPage(c, subject, new FormValues());
  const { library } = c.var.parts;
  const { say } = c.var;
  let kept: KeptUpload | undefined;
  const read = async (form: FormValues, save: boolean): Promise<Response> => {
    kept = uploads?.of(form);
    const file = kept?.file;
    if (!file && !form.text("text").trim()) throw new InputError(message("editor.empty"));
    const bytes = file ? await file.bytes() : Buffer.from(form.text("text"));
    const shelf = await library.read(bytes, file?.name ?? "The text", form.text("baseUrl").trim() || undefined);
    const taken = [
      ...shelf.skills.filter(({ id }) => library.skills.find(id)),
      ...shelf.resources.filter((resource) => library.resources.replacedBy(resource, shelf.toolkit?.id)),
      ...shelf.recipes.filter(({ id }) => library.recipes.find(id)),
    ].flatMap(({ id }) => (!subject.isNew && id === c.req.param("id")?.split(".").at(-1) ? [] : id));
    if (save) library.save(shelf);
    return editorPage(c, subject, form, {
      saved: save,
      kept,
      answer: <Contents shelf={shelf} saved={save} taken={taken} say={say} />,
    });
  };
  const verbs = { check: (form: FormValues) => read(form, false), save: (form: FormValues) => read(form, true) };
  return handleForm(c, verbs, (problem, form) => editorPage(c, subject, form, { problem, saved: false, kept }));
}

export function editorRoutes(): Hono<Env> {
  const uploads = new Uploads();
  return new Hono<Env>()
    .on(["GET", "POST"], "/import", async (c) => {
      const { say } = c.var;
      const text = c.req.query("template") === undefined ? "" : await Bun.file(TEMPLATE).text();
      return edit(
        c,
        { title: say("editor.add"), up: [say("section.skills"), "/console/skills"], text, isNew: true },
        uploads,
      );
    })
    .on(["GET", "POST"], "/:kind{skills|resources|recipes}/:id/edit", (c) => {
      const { kind, id } = c.req.param();
      const { say } = c.var;
      const { skills, resources, recipes } = c.var.parts.library;
      const text = JSON.stringify(
        (kind === "skills" ? skills : kind === "resources" ? resources : recipes).get(id),
        null,
        2,
      );
      return edit(c, { title: say("editor.edit", { id }), up: [id, `/console/${kind}/${id}`], text });
    });
}
