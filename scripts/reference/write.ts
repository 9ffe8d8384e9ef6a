import { REFERENCE, referencePage } from "./page.ts";

await Bun.write(REFERENCE, await referencePage());
