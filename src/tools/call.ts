import type { Attachment } from "../config/files.ts";
import type { Text } from "../messages/index.ts";

export type Role = "operator" | "viewer";

/** Who makes a tool call, and from where. */
export interface Caller {
  conversation: string;
  /** `channel:user id`. */
  person: string;
  role: Role;
  profile: string;
  /** False for a caller that wants a screenshot only when it asks for one. */
  screenshots?: boolean;
  /** True for a program, which is also offered the skills behind a resource: it may call them by name. */
  allSkills?: boolean;
}

/** A tool as a model or an MCP client sees it. */
export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema whose root is an object. */
  parameters: Record<string, unknown>;
}

/** Rows for the person to read, as a card. Each starts with its label. */
export interface Table {
  title: string;
  lines: string[];
  table: string[][];
  footer: string[];
}

export interface ToolResult {
  /** `waiting`: the call is stored until a person answers its card, or its job ends. The turn is over. */
  status: "done" | "error" | "waiting";
  /** What the model reads. Large values are pointers by now. */
  text: string;
  /** What a person reads in its place, where no model answers them. */
  said?: Text;
  /** The whole value, for programs. */
  data?: unknown;
  /** A screenshot for the model; the person gets the last of the turn. */
  image?: Attachment;
  /** For the person: GIFs, downloads, CSVs. */
  files?: Attachment[];
  /** For the person: an answer's rows. */
  table?: Table;
  /** For the approver alone, never for the model. */
  secret?: Text;
  /** The job that the call ran to its end. */
  job?: string;
  /** What is wrong with the plan that the call waits for, where another recipe might mend it. */
  doubts?: string[];
  /** The id of the question about an ambiguous cell that a `waiting` call has to ask first. */
  cellQuestion?: string;
  /** What a `waiting` call waits for. */
  waitsFor?: { approval: string } | { job: string };
}

/** What the prompt says about where a conversation stands. */
export interface Surroundings {
  /** The address of the current tab. Asking never starts a browser. */
  page?: string;
  /** The outlines of the resources that fit the prompt, and the names of the rest. */
  resources: string[];
  otherResources: string[];
  /** The skills that are offered as tools, and the hosts of each. */
  skills: { id: string; hosts: string[]; writes: boolean }[];
  /** How many more `find_skills` can reach. */
  otherSkills: number;
  recipes: { id: string; description: string; inputs: string[] }[];
}

export interface CallOptions {
  signal: AbortSignal;
  /** A call to make after this one, should this one have to wait for approval: how `ai_browse` goes on. */
  resume?: { goal: string; log: string[] };
}

/** The dispatcher, as the agent sees it. */
export interface Toolbox {
  specs(caller: Caller): ToolSpec[];
  surroundings(caller: Caller): Surroundings;
  /** Never throws but for an abort: a wrong call is a result that the model can act on. */
  call(caller: Caller, name: string, args: unknown, options: CallOptions): Promise<ToolResult>;
}

/** `ai_browse`. It lives in the agent, and the gateway hands it to the dispatcher. */
export type Browse = (
  caller: Caller,
  task: { goal: string; log: string[] },
  toolbox: Toolbox,
  signal: AbortSignal,
) => Promise<ToolResult>;
