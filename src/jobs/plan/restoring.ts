import { parsePlace, readPlace, writePlace } from "../../expressions/places.ts";
import { fieldsOf, type RowCall, writtenBy } from "../../resources/index.ts";
import type { Values } from "../job.ts";
import { type Bundle, skillOf } from "../recipe/bundle.ts";
import { isBlank } from "../recipe/values.ts";
import { parameterFor } from "./namesakes.ts";

/** The bundle of an undo, and the fields by which it puts back what its job emptied. */
export interface Restoring {
  bundle: Bundle;
  fields: string[];
}

/** Makes the write send the emptied fields too, wherever its skill has a parameter for them. */
export function restoring(original: Bundle, emptied: readonly string[]): Restoring {
  const bundle = structuredClone(original);
  const { recipe, resource } = bundle;
  const fields = new Set<string>();
  const carry = (call: RowCall, place: string): boolean => {
    const [whole = place] = place.split(/[.[]/);
    const skill = skillOf(bundle, call);
    const sent = [place, whole].find((name) => parameterFor(skill, name, call.batch ? "any" : "top"));
    const parameter = sent && parameterFor(skill, sent);
    const args =
      call.batch && !skill.parameters.some(({ name }) => name === parameter) ? (call.batch.item as Values) : call.args;
    if (parameter) args[parameter] = `{% ${sent} %}`;
    return parameter !== undefined;
  };
  for (const place of emptied.filter(isPlace)) {
    if (!resource) {
      if (recipe.action && carry(recipe.action, place)) fields.add(place);
      continue;
    }
    const holder = fieldsOf(resource).find(
      (field) => field.place.name === place || field.place.name.startsWith(`${place}[`),
    );
    if (holder && writtenBy(resource, "update").includes(holder.name)) {
      fields.add(holder.name);
      continue;
    }
    const name = holder?.name ?? place;
    const call = resource.update?.find((one) => carry(one, place));
    if (!call) continue;
    resource.fields[name] ??= { type: "json", path: place };
    call.writes?.push(name);
    fields.add(name);
  }
  return { bundle, fields: [...fields] };
}

/** The record with each lost value back in its place, unless someone has filled that since. */
export function withLost(record: unknown, lost: Values = {}): unknown {
  return Object.keys(lost)
    .filter(isPlace)
    .reduce((restored, name) => {
      const place = parsePlace(name);
      try {
        return isBlank(readPlace(restored, place)) ||
          (Array.isArray(lost[name]) && isCutShort(readPlace(restored, place), lost[name]))
          ? writePlace(restored, place, lost[name])
          : restored;
      } catch {
        return restored;
      }
    }, record);
}

function isCutShort(now: unknown, old: unknown[]): boolean {
  return Array.isArray(now) && now.length < old.length && old.some((entry) => typeof entry === "object");
}

function isPlace(name: string): boolean {
  try {
    return parsePlace(name).steps.length > 0;
  } catch {
    return false;
  }
}
