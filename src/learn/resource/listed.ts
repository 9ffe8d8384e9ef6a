import type { Text } from "../../messages/index.ts";
import type { ResourceInput } from "../../resources/index.ts";
import { singular, wordsOf } from "../../skills/names.ts";
import type { Call } from "../calls/call.ts";
import { argumentsIn } from "../endpoints/conditions.ts";
import type { Endpoint } from "../endpoints/endpoint.ts";
import { shapeOf } from "../endpoints/shapes.ts";
import { sentIn } from "../endpoints/slots.ts";
import type { Fields } from "../values.ts";
import type { Step } from "./inputs.ts";
import { titleFrom } from "./meanings.ts";

export interface ListFilter {
  name: string;
  title: string;
  type?: string;
  required: boolean;
  /** The person used it, so the recipe asks for it. */
  shown: boolean;
  /** Where the filter is an object: the property that holds its value. */
  property?: string;
}

/** A resource's list, whether a page or an API gives it. */
export interface Listed {
  /** One record, as a word for ids and as a person would say it. */
  noun: string;
  name: string;
  call: Step;
  /** Recorded values, which never reach a draft. */
  rows: Fields[];
  filters: ListFilter[];
  notes?: Text[];
}

/** A drafted resource, with what its recipe and its card need. */
export interface Learned {
  resource: ResourceInput;
  listed: Listed;
  /** The rows that were edited, and the fields that changed in each. */
  shown: { key: string; fields: string[] }[];
  /** The person filtered another list, and edited a row inside one of its rows. `on` is the field that holds its id. */
  parent?: { listed: Listed; filter: string; on: string };
  notes: Text[];
}

const NOT_A_NOUN =
  /^(get|list|all|search|find|query|fetch|index|actions?|api|admin|ajax|data|json|records?|v\d+|rest|route|for)$/;

export function listedBy({ endpoint, call }: { endpoint: Endpoint; call: Call }): Listed {
  const { id, slots, calls, pageSize } = endpoint;
  const args: Fields = {};
  const filters: ListFilter[] = [];
  for (const slot of slots) {
    const sent = [call, ...calls].map((one) => sentIn(slot, one)).find((value) => value !== undefined);
    // The account or project in a list's path is the one that the resource is of.
    if (slot.location === "path" || slot.role === "setting") args[slot.name] = sent;
    else if (slot.role === "size" && sent !== undefined) args[slot.name] = pageSize ?? Number(sent);
    else if (slot.role === "value") {
      const given = Object.assign({}, ...calls.map((one) => argumentsIn(slot, one)));
      for (const { name } of slot.parts ?? [slot]) {
        const [required, shown] = [slot.required && (slot.parts?.length ?? 1) === 1, given[name] !== undefined];
        const title = titleFrom(name.replace(/^filters?(?=[A-Z_])/, ""));
        filters.push({ name, title, type: shapeOf([given[name]]).type, required, shown });
      }
    }
  }
  const { operation, route } = call;
  const words = (text: string): string[] => wordsOf(text).filter((word) => !NOT_A_NOUN.test(word));
  const segments = route.path.replace(/\{\w+\}|\.(json|php)\b/g, "").split(/[/?=&]/);
  const inReply = call.records?.at
    .filter((name) => !/^(data|items|edges|nodes|results|rows|hits)$/.test(name))
    .slice(0, 1);
  const named = (operation ? [...(inReply ?? []), operation.name] : segments.reverse())
    .map(words)
    .find(({ length }) => length > 0);
  const name = singular(named?.join(" ") ?? "record");
  const noun = name.replaceAll(" ", "_").replace(/\W/g, "") || "record";
  return { noun, name, call: { skill: id, args }, rows: calls.flatMap(({ records }) => records?.rows ?? []), filters };
}
