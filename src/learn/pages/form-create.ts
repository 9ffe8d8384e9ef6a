import { holdersOf } from "../../skills/html/controls.ts";
import { matchLink } from "../../skills/html/links.ts";
import { patternFor } from "./addresses.ts";
import { type FormPost, type FormResource, formSkill, newValues } from "./form-edit.ts";
import { selectsIn } from "./form-fields.ts";
import { additionsOf } from "./scripts.ts";
import type { Site } from "./site.ts";

/** Adds the create that a post shows, if its form is the resource's own with nothing in it yet. */
export async function addCreate(site: Site, learned: FormResource, post: FormPost, name: string): Promise<boolean> {
  const { form, page } = post.from;
  const places = Object.entries(learned.format.fields);
  const fields = learned.fields.flatMap((field) => {
    const [place] = places.find(([, one]) => one.control === field.format.control) ?? [];
    return place && holdersOf(form, field.format.control).length > 0 ? [{ ...field, place }] : [];
  });
  const path = patternFor(page.url, {}, "/", true);
  const additions = additionsOf(post, await site.outline(page));
  const visible = new Set(form.controls.filter(({ type }) => type !== "hidden").map((one) => one.name));
  const isOwnForm = fields.length > 0 && fields.length * 2 >= Math.min(learned.fields.length, visible.size);
  const isOfRecord = /\d/.test(matchLink(learned.path, page.url)?.id ?? "");
  const needsScript = additions.scripted.some((control) => holdersOf(form, control).length === 0);
  if (!path || !isOwnForm || isOfRecord || needsScript) return false;
  const format = {
    fields: Object.fromEntries(fields.map((field) => [field.place, field.format])),
    // A new record has no stored value that a select could hide.
    unmarked: selectsIn(form),
    created: learned.rows.link || learned.path,
  };
  const skill = formSkill(
    site,
    { verb: "create", name, listed: learned.listed, path, page: learned.page },
    format,
    post,
    additions,
    fields,
  );
  learned.skills.push(skill);
  learned.resource.create = [{ skill: skill.id, writes: fields.map((field) => field.name), args: newValues(fields) }];
  return true;
}
