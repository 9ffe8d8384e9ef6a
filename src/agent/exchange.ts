import type { AssistantMessage, ModelMessage } from "./model/index.ts";

/** The unit of history. It is kept or dropped whole, so a tool call never loses its result. */
export type Exchange = Said | Answered;

interface Said {
  kind: "said";
  text: string;
  /** Paths of the person's photos. */
  photos?: string[];
  screenshot?: string;
}

export interface Answered {
  kind: "answered";
  model: string;
  message: AssistantMessage;
  /** The result of each of the message's tool calls. */
  results: string[];
  screenshot?: string;
}

export const EARLIER_MESSAGES = 20;

const sizeOf = (exchange: Exchange): number => (exchange.kind === "said" ? 1 : 1 + exchange.results.length);

/**
 * The last exchanges that fit in `limit` messages. Some servers want a person to speak first, so where the cut falls
 * inside a turn, the message that began it stays.
 */
export function recent<T extends Exchange>(exchanges: T[], limit: number): T[] {
  let room = limit;
  let start = exchanges.length;
  for (const exchange of exchanges.toReversed()) {
    room -= sizeOf(exchange);
    if (room < (exchange.kind === "said" ? 0 : 1)) break;
    start--;
  }
  const kept = exchanges.slice(start);
  if (kept[0]?.kind !== "answered") return kept;
  const opening = exchanges.slice(0, start).findLast(({ kind }) => kind === "said");
  return opening ? [opening, ...kept] : recent(kept.slice(1), limit);
}

/** Turns exchanges into messages. Of their pictures, it keeps only the last photos and this turn's last screenshot. */
export function messagesOf(earlier: Exchange[], current: Exchange[], model: string): ModelMessage[] {
  const all = [...earlier, ...current];
  const withPhotos = all.findLast((exchange) => exchange.kind === "said" && exchange.photos?.length);
  const withScreenshot = current.findLast(({ screenshot }) => screenshot);
  return all.flatMap((exchange): ModelMessage[] => {
    const messages: ModelMessage[] =
      exchange.kind === "said"
        ? [{ role: "user", content: exchange.text, pictures: exchange === withPhotos ? exchange.photos : undefined }]
        : answerOf(exchange, model);
    const picture = exchange === withScreenshot ? exchange.screenshot : undefined;
    return picture ? [...messages, { role: "screenshot", picture }] : messages;
  });
}

function answerOf({ message, results, model }: Answered, currentModel: string): ModelMessage[] {
  const answers = (message.tool_calls ?? []).map(
    ({ id }, at): ModelMessage => ({ role: "tool", tool_call_id: id, content: results[at] || "(no output)" }),
  );
  return [model === currentModel ? message : withoutExtras(message), ...answers];
}

/** One model's reasoning and signatures mean nothing to another, whose server may refuse them. */
function withoutExtras({ role, content, tool_calls: calls }: AssistantMessage): AssistantMessage {
  return {
    role,
    content,
    tool_calls: calls?.map(({ id, type, function: called }) => ({ id, type, function: called })),
  };
}
