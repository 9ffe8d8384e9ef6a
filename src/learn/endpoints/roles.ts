import { isSecretName, plain } from "../../skills/names.ts";

/** What a request's value is for. Only a setting or a page size keeps what was recorded. */
export type Role = "page" | "offset" | "cursor" | "size" | "order" | "setting" | "action" | "secret" | "value";

const READ_ROLES: [Role, RegExp][] = [
  ["page", /^(p|page|paged|page(no|num|number|index)|current(page)?)$/],
  ["offset", /^(page)?(offset|skip|start|from|startat|startindex)$/],
  ["cursor", /^(page|next)?(cursor|after|pagetoken|nexttoken|pageinfo|startingafter|continuationtoken)$/],
  ["size", /^(page)?(limit|size|take|first|top|rows|perpage|maxresults)$/],
  ["order", /^(sort|order)(by|key|dir|direction|order|field)?$|^(dir|reverse|ordering|(filter|logical)operator)$/],
];
const SETTING =
  /^(context|fields|select|include|expand|embed|format|view|lang|language(code)?|locale|(api)?version|v)$/;

export function roleOf(name: string, value: unknown, kind: { isRead: boolean; inQuery: boolean }): Role {
  const word = plain(name);
  const [role] = (kind.isRead && READ_ROLES.find(([, pattern]) => pattern.test(word))) || [];
  if (role && fits(role, value)) return role;
  if (isSecretName(name)) return "secret";
  const isSetting = SETTING.test(word) && (kind.isRead || kind.inQuery) && /^[\w,.:-]+$/.test(String(value));
  return isSetting ? "setting" : "value";
}

/** Whether a value suits a role: `from=2027-01-01` is a filter, and no offset. */
function fits(role: Role, value: unknown): boolean {
  if (role === "order" || value === undefined || value === null) return true;
  return role === "cursor" ? !/^\d{4}-\d\d-\d\d/.test(String(value)) : /^\d{1,6}$/.test(String(value));
}
