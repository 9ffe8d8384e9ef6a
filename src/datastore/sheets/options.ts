import { z } from "zod";
import { isEncoding } from "../../encoding.ts";
import { InputError } from "../../errors.ts";
import type { Text } from "../../messages/index.ts";

/** How to read what a file leaves open. A recipe's table may state each, and so may one run. */
export const readingSchema = z.object({
  encoding: z.string().refine(isEncoding, "must be an encoding's label, such as gbk or windows-1252").optional(),
  decimal: z.enum([".", ","]).optional(),
  dates: z.enum(["dmy", "mdy"]).optional(),
});

export type Reading = z.output<typeof readingSchema>;

export interface TableOptions extends Reading {
  /** The name of the table input. Without one, nobody can be asked for an encoding. */
  name?: string;
  /** The column that tells what a line is about. A line with nothing there is a note. */
  key?: string | undefined;
  /** Answers about earlier files. Unlike a stated reading, they count only where this file is ambiguous. */
  remembered?: Reading;
  refuseEmpty?: boolean;
}

export interface CellQuestion {
  text: Text;
  /** The name of the table input. */
  input: string | undefined;
  option: keyof Reading;
  /** Each value of the option, with the cell as it then reads. */
  choices: { value: string; label: string }[];
}

/** A cell that can be read in several ways. The error says which input to type; a chat asks `question` with buttons. */
export class AmbiguousCell extends InputError {
  constructor(
    text: Text,
    readonly question: CellQuestion,
    /** Whether the reader would take a remembered answer, and not only a typed input. */
    readonly remembers: boolean,
  ) {
    super(text);
  }
}
