import { PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { Skill } from "../../skills/format/skill.ts";
import { DELETING } from "../../skills/html/submission.ts";
import type { Survey } from "../draft.ts";
import type { Edit } from "../resource/pairing.ts";
import { addCreate } from "./form-create.ts";
import { addDelete, isDelete } from "./form-delete.ts";
import { type FormPost, type FormResource, learnForm } from "./form-edit.ts";
import { rowsInReply, rowsOnPage } from "./form-rows.ts";
import type { Post } from "./posts.ts";
import { pairWithPage } from "./row-edit.ts";
import { pathOf, type Site } from "./site.ts";

export { postsOf } from "./posts.ts";
export { Site } from "./site.ts";

interface FromPages {
  forms: FormResource[];
  /** Calls of an API that edit the rows of a page's list. */
  edits: Edit[];
  /** The lists of those edits. */
  skills: Skill[];
  /** Why the last form that was posted taught nothing. */
  failure?: PincerError;
}

/** Learns from the forms that were posted, and from API calls whose list is a page. */
export async function learnFromPages(site: Site, posts: Post[], survey: Survey, name: string): Promise<FromPages> {
  const found: FromPages = { forms: [], edits: [], skills: [] };
  const notEdits: FormPost[] = [];
  for (const post of posts.filter(hasForm).filter((one) => !isDelete(one))) {
    try {
      const { page } = post.from;
      const rows = (await rowsOnPage(site, page, name)) ?? rowsInReply(page.url, survey.endpoints);
      if (!rows) throw new PincerError(message("learn.noList"));
      const learned = await learnForm(site, post, rows, name);
      const earlier = found.forms.find(({ path }) => path === learned.path);
      if (earlier) earlier.shown.push(...learned.shown);
      else if (!found.forms.some(({ resource }) => resource.id === learned.resource.id)) found.forms.push(learned);
    } catch (error) {
      if (!(error instanceof PincerError)) throw error;
      found.failure = error;
      notEdits.push(post);
    }
  }

  const deletes = [...deletingLinks(site), ...posts.filter(isDelete)].reverse();
  for (const learned of found.forms) {
    for (const post of notEdits.toReversed()) if (await addCreate(site, learned, post, name)) break;
    for (const post of deletes) if (await addDelete(site, learned, post, name)) break;
    if (deletes.length > 0 && !learned.resource.delete) learned.notes.push(message("learn.noDelete"));
  }

  const lists = new Set(found.forms.map(({ resource }) => resource.list.skill));
  for (const endpoint of survey.endpoints) {
    const isPaired = survey.edits.some(({ write }) => write.endpoint === endpoint);
    if (endpoint.sample.effect !== "write" || endpoint.sample.method === "DELETE" || isPaired) continue;
    const edit = await pairWithPage(site, endpoint, survey.endpoints, name);
    if (!edit || lists.has(edit.list.skill.id)) continue;
    lists.add(edit.list.skill.id);
    if (!edit.read) endpoint.page = edit.list.page;
    found.skills.push(edit.list.skill);
    found.edits.push(edit);
  }
  return found;
}

function hasForm(post: Post): post is FormPost {
  return post.from !== undefined;
}

/** The links that the person followed to delete something, each as a post with nothing in it. */
function deletingLinks({ recording }: Site): Post[] {
  return recording
    .filter(({ isNavigation, method, landedAt }) => isNavigation && method === "GET" && landedAt)
    .filter(({ url }) => DELETING.test(pathOf(url)))
    .map((exchange) => ({ exchange, sent: new Map() }));
}
