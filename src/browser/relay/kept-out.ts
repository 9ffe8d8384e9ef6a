/** Chrome did not let a command reach its tab. The same command may work later. */
export class KeptOut extends Error {}
