import { until } from "./basics.ts";
import type { Person, Shown } from "./platform.ts";

/** The part of a person that is the same on every platform. */
export abstract class Reader {
  abstract say(text: string): Promise<void>;
  abstract messages(): Shown[];
  protected abstract press(message: Shown, label: string): Promise<void>;

  async sees(what: Parameters<Person["sees"]>[0]): Promise<Shown> {
    const matches = (message: Shown) => {
      if (typeof what === "function") return what(message);
      return typeof what === "string" ? message.text.includes(what) : what.test(message.text);
    };
    try {
      return (await until(() => this.messages().findLast(matches)))!;
    } catch {
      const shown = this.messages().map(({ text, buttons, file }) => ({ text, buttons, file: file?.name }));
      throw new Error(`No message matches ${what}. The chat shows ${JSON.stringify(shown, null, 2)}`);
    }
  }

  async tap(label: string, on?: Shown): Promise<Shown> {
    const message = on ?? (await this.sees(withButton(label)));
    await this.press(message, label);
    return message;
  }

  async edit(values: Record<string, string>) {
    await this.tap("Edit");
    const lines = Object.entries(values).map(([name, value]) => `${name}=${value}`);
    await this.say(lines.join("\n"));
  }
}

export const withButton = (label: string) => (message: Shown) => message.buttons.some((text) => text.includes(label));

/** Failures that a test has ordered, by API method. */
export class Faults<Fault> {
  #waiting: { method: string; fault: Fault; times: number }[] = [];

  /** `*` stands for every method. Returns a function that ends the fault. */
  add(method: string, fault: Fault, times: number) {
    const entry = { method, fault, times };
    this.#waiting.push(entry);
    return () => {
      entry.times = 0;
    };
  }

  take(method: string): Fault | undefined {
    const entry = this.#waiting.find((entry) => entry.times > 0 && [method, "*"].includes(entry.method));
    if (entry) entry.times--;
    return entry?.fault;
  }
}
