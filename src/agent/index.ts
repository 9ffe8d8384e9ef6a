import type { Clock } from "../clock.ts";
import type { Log } from "../config/log.ts";
import { mask } from "../config/mask.ts";
import type { Settings } from "../config/settings.ts";
import type { Db } from "../db/index.ts";
import type { Browse, Caller, Toolbox } from "../tools/call.ts";
import { Browsing } from "./browse.ts";
import type { Preamble } from "./check.ts";
import { ConversationHistory, type Usage } from "./history.ts";
import { type Ask, Model, type ModelMessage } from "./model/index.ts";
import { systemPrompt, today } from "./prompt.ts";
import { Turn, type TurnEnd, type TurnInput, type TurnOptions } from "./turn.ts";

export { checkModel, type Finding, type Preamble } from "./check.ts";
export { hasModel } from "./model/index.ts";
export { recipeGuide, resourceLines } from "./prompt.ts";
export type { AgentEvent, TurnInput } from "./turn.ts";

interface AgentParts {
  db: Db;
  settings: Settings;
  toolbox: Toolbox;
  clock: Clock;
  log: Log;
  /** A person's own time zone. The gateway's by default. */
  timezoneOf?: (person: string) => string;
}

/** The model loop. It emits events and knows no platform. A conversation's turns must not overlap. */
export class Agent {
  /** Whether a model is configured. Without one, no request is ever made. */
  readonly available: boolean;
  /** Whether a speech model is configured too. */
  readonly listens: boolean;
  readonly #model: Model;

  constructor(private readonly parts: AgentParts) {
    this.#model = new Model(parts.settings.model, parts.clock, parts.log);
    this.available = this.#model.available;
    this.listens = this.available && parts.settings.model.transcriptionModel !== undefined;
  }

  get modelName(): string {
    return this.#model.name;
  }

  async turn(caller: Caller, input: TurnInput, options: TurnOptions): Promise<{ end: TurnEnd }> {
    const { settings, toolbox } = this.parts;
    this.#model.require();
    const { commandPrefix = "/" } = options;
    const spelling = commandPrefix === "/" ? "" : `\nWrite a chat command such as /stop as "${commandPrefix}stop".`;
    const turn = new Turn({
      ...options,
      caller,
      toolbox,
      history: this.#history(caller.conversation),
      ask: this.#askFor(caller),
      model: this.#model.name,
      prompt: () => this.#prompt(caller) + spelling,
      maxSteps: settings.model.maxSteps,
    });
    return { end: await turn.run(input) };
  }

  readonly browse: Browse = async (caller, { goal, log }, toolbox, signal) => {
    this.#model.require();
    const date = today(this.parts.clock.now(), this.#timezoneOf(caller));
    return new Browsing({ caller, toolbox, ask: this.#askFor(caller), today: date, signal }, goal, log).run();
  };

  /** Asks the model one question, outside any conversation's history. */
  async consult(
    caller: Pick<Caller, "conversation">,
    instructions: string,
    data: string,
    signal: AbortSignal,
  ): Promise<string> {
    const messages: ModelMessage[] = [
      { role: "system", content: instructions },
      { role: "user", content: mask(data) },
    ];
    return (await this.#askFor(caller)(messages, [], { signal })).text;
  }

  transcribe(recording: File, signal: AbortSignal): Promise<string> {
    return this.#model.transcribe(this.parts.settings.model.transcriptionModel ?? "", recording, signal);
  }

  /** The prompt and tools that this caller's next turn would send. */
  preamble(caller: Caller): Preamble {
    return { prompt: this.#prompt(caller), tools: this.parts.toolbox.specs(caller) };
  }

  /** Tells the model something at its next request, also in the middle of a turn. */
  note(conversation: string, text: string): void {
    if (text.trim()) this.#history(conversation).append({ kind: "said", text: mask(text) });
  }

  /** Forgets the history. The count of tokens stays. */
  reset(conversation: string): void {
    this.#history(conversation).clear();
  }

  usage(conversation: string): Usage {
    return this.#history(conversation).usage();
  }

  #prompt(caller: Caller): string {
    const { toolbox, clock } = this.parts;
    const timezone = this.#timezoneOf(caller);
    return systemPrompt({ ...toolbox.surroundings(caller), now: clock.now(), timezone, role: caller.role });
  }

  #timezoneOf({ person }: Caller): string {
    return this.parts.timezoneOf?.(person) ?? this.parts.settings.timezone;
  }

  #history(conversation: string): ConversationHistory {
    return new ConversationHistory(this.parts.db, conversation);
  }

  #askFor({ conversation }: Pick<Caller, "conversation">): Ask {
    return async (...request) => {
      const reply = await this.#model.ask(...request);
      this.#history(conversation).count(reply.usage);
      return reply;
    };
  }
}
