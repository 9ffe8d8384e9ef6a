import type { z } from "zod";
import type { Tab, TabSet } from "../../browser/tabs/index.ts";
import type { Attachment } from "../../config/files.ts";
import type { Home } from "../../config/home.ts";

/** When an action needs approval: `interact` once for each site, and `always` every time. */
export type ActionRisk = "read" | "navigate" | "interact" | "always";

export interface ActionResult {
  /** The whole result in words. The other members only add to it. */
  text: string;
  /** The same as a value, for `--json` and for pointers. */
  data?: unknown;
  image?: Attachment;
  files?: Attachment[];
}

export interface ActionContext {
  tabs: TabSet;
  home: Home;
  signal: AbortSignal;
  /** Whether an action that shows or changes the page comes with a screenshot. */
  screenshot: boolean;
  browse: (goal: string) => Promise<ActionResult>;
  /** The real path of a file that may be uploaded; throws for any other. */
  uploadable: (path: string) => string;
}

/** What a call would touch, for its card. */
export interface Reach {
  /** Refs or selectors; `focus` is wherever keys go. */
  targets?: (string | undefined)[];
  focus?: boolean;
  /** Whether it presses its target, and so follows a link. */
  presses?: boolean;
  /** What is entered into each target, in the same order. */
  texts?: string[];
  fields?: Record<string, string | undefined>;
  opens?: string;
}

interface McpBinding {
  name: string;
  description?: string;
  /** The tool's own arguments, if they differ from the action's. */
  input?: z.ZodObject;
  /** Turns them into the action's. It may name another action. */
  toArgs?(args: Record<string, unknown>): Record<string, unknown>;
}

interface CliBinding<Key> {
  /** The words after `pincer browser`. */
  command: string;
  /** A list takes all that is left. Every other key of the input is an option. */
  positionals?: Key[];
  /** An optional last argument, FILE, gets the result's first file, or else its image. */
  file?: true;
}

interface Definition<Input extends z.ZodObject, Key = keyof z.output<Input>> {
  name: string;
  description: string;
  input: Input;
  risk: ActionRisk;
  /** Whether the model's `browser` tool has it. */
  offered: boolean;
  /** It shows the page: its text keeps to a budget of its own, and is never made a pointer. */
  budgeted?: true;
  /** Set if the action's result comes with a screenshot, where the caller wants them. */
  pictured?: true;
  /** Set if the action runs other actions, and so does not take the tabs' turn itself. */
  composite?: true;
  mcp?: McpBinding;
  cli?: CliBinding<Key>;
  reach?(input: z.output<Input>, tab: Tab | undefined): Reach;
  run(input: z.output<Input>, context: ActionContext): Promise<ActionResult | string>;
}

export type Action = Definition<z.ZodObject, string>;

export interface ActionCall {
  action: Action;
  input: Record<string, unknown>;
}

export function defineAction<Input extends z.ZodObject>(
  definition: Definition<Input, keyof z.output<Input> & string>,
): Action {
  return definition;
}

export function defineMcp<Input extends z.ZodObject>(binding: {
  name: string;
  description?: string;
  input: Input;
  toArgs(args: z.output<Input>): Record<string, unknown>;
}): McpBinding {
  return binding;
}

/** What the actions that change a page have in common. */
export const CHANGES_PAGE = { budgeted: true, pictured: true } as const;
