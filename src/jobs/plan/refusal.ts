import { InputError } from "../../errors.ts";

/** A fault that shows in one row but is the recipe's or the file's: it ends the plan, where another would skip the row. */
export class Refusal extends InputError {}

/** Whether an error only skips the row that was being planned. */
export function isRowFault(error: unknown): error is InputError {
  return error instanceof InputError && !(error instanceof Refusal);
}
