import { z } from "zod";

export type Params = Record<string, unknown>;

/** What the gateway asks of the extension. `tab` is a CDP target id, and `session` a frame or worker in that tab. */
export type Order =
  | { type: "version" }
  | { type: "open"; background: boolean }
  | { type: "attach" | "activate" | "close"; tab: string }
  | { type: "send"; tab: string; session?: string; method: string; params: Params };

export type ToExtension = (Order & { id: number }) | { type: "pong" };

const tabInfo = z.object({
  id: z.string(),
  url: z.string(),
  title: z.string(),
  /** Whether the person shared the tab. Any other tab is one that Pincer opened. */
  shared: z.boolean(),
  opener: z.string().optional(),
});

const params = z.record(z.string(), z.unknown());

export const fromExtension = z.discriminatedUnion("type", [
  z.object({ type: z.literal("hello"), tabs: z.array(tabInfo) }),
  z.object({ type: z.literal("ping") }),
  z.object({
    type: z.literal("reply"),
    id: z.number(),
    result: params.default({}),
    error: z.string().optional(),
    /** The error is a `TabBlockedError`. */
    keptOut: z.boolean().optional(),
  }),
  z.object({ type: z.literal("tab"), info: tabInfo }),
  z.object({ type: z.enum(["gone", "detached"]), tab: z.string() }),
  z.object({ type: z.literal("event"), tab: z.string(), session: z.string().optional(), method: z.string(), params }),
]);

export type TabInfo = z.output<typeof tabInfo>;
export type FromExtension = z.input<typeof fromExtension>;

/** What happened to a tab. */
export type TabEvent = Extract<z.output<typeof fromExtension>, { type: "tab" | "gone" | "detached" | "event" }>;
