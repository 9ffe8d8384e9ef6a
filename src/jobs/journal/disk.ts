/** Whether an error means that the database could not be written: the disk is full, or failing. */
export function isDiskError(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return ("code" in error && /^SQLITE_(FULL|IOERR)/.test(String(error.code))) || isDiskError(error.cause);
}
