import type { KeyInput, Page } from "puppeteer-core";
import { InputError, messageOf } from "../../errors.ts";

export const MODIFIERS = ["Alt", "Control", "ControlOrMeta", "Meta", "Shift"] as const;
export type Modifier = (typeof MODIFIERS)[number];

const SHORTCUT_KEY = process.platform === "darwin" ? "Meta" : "Control";
const BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const NAMED_KEYS = "Enter Tab Escape Backspace Delete Space Home End PageUp PageDown Insert Alt Control Meta Shift";
const SPELLINGS = new Map([
  ...NAMED_KEYS.split(" ").map((key) => [key.toLowerCase(), key] as const),
  ...["Up", "Down", "Left", "Right"].flatMap((way) =>
    [way, `Arrow${way}`].map((name) => [name.toLowerCase(), `Arrow${way}`] as const),
  ),
  ...Object.entries({ ctrl: "Control", cmd: "Meta", esc: "Escape", return: "Enter", controlormeta: SHORTCUT_KEY }),
]);
/** On macOS these shortcuts belong to the menu bar, which synthetic keys never reach. */
const MAC_COMMANDS: Record<string, string[]> = { a: ["selectAll"], c: ["copy"], v: ["paste"], x: ["cut"], z: ["undo"] };

export function modifierBits(modifiers: readonly Modifier[]): number {
  return modifiers.reduce((bits, key) => bits | BITS[key === "ControlOrMeta" ? SHORTCUT_KEY : key], 0);
}

/** A key or a chord, such as `Enter` or `Control+a`. */
export async function pressKey({ keyboard }: Page, chord: string): Promise<void> {
  // Puppeteer refuses the names that it does not know.
  const keys = chord.split(/(?<=.)\+(?=.)/).map((key) => (SPELLINGS.get(key.toLowerCase()) ?? key) as KeyInput);
  const [key, held] = [keys.at(-1), keys.slice(0, -1)];
  const unknown = new InputError(
    `There is no key ${JSON.stringify(chord)}. Write it like Enter, ArrowDown, a or Control+a.`,
  );
  if (!key || held.some((name) => !(name in BITS))) throw unknown;
  if (held.length === 0 && [...key].length === 1) return keyboard.type(key);
  const commands = SHORTCUT_KEY === "Meta" && held.join() === "Meta" ? MAC_COMMANDS[key.toLowerCase()] : undefined;
  try {
    for (const name of held) await keyboard.down(name);
    await keyboard.press(key, { commands });
  } catch (error) {
    throw /Unknown key/.test(messageOf(error)) ? unknown : error;
  } finally {
    for (const name of held.toReversed()) await keyboard.up(name);
  }
}

/** Replaces the selection. Key by key, a line break is still inserted as text: Enter could send a form. */
export async function typeText({ keyboard }: Page, text: string, slowly: boolean, signal: AbortSignal): Promise<void> {
  if (text === "") return keyboard.press("Delete");
  if (!slowly) return keyboard.sendCharacter(text);
  for (const character of text) {
    signal.throwIfAborted();
    await (/[\r\n\t]/.test(character) ? keyboard.sendCharacter(character) : keyboard.type(character));
  }
}
