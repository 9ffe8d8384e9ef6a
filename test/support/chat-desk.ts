import { openDesk } from "./desk.ts";
import { callTool, ModelServer } from "./model.ts";
import { TelegramDouble } from "./telegram.ts";

/** An operator in Telegram, whose model answers each request with a given recipe. */
export async function openChat() {
  const model = new ModelServer().always("Done.");
  const telegram = new TelegramDouble({ gapMs: 5 });
  const desk = await openDesk({ ...model.env, ...telegram.env() });
  const owner = telegram.person();
  async function approveNewest(after: number) {
    const card = await owner.sees((one) => owner.messages().indexOf(one) >= after && one.buttons.includes("Approve"));
    const { text } = card;
    await owner.tap("Approve", card);
    const { jobs } = desk.parts;
    const { id } = jobs.list({})[0]!;
    while (["planned", "queued", "running"].includes(jobs.get(id).state)) await Bun.sleep(100);
    return { card: text, job: await desk.pincer.json("jobs", "show", id) };
  }
  return {
    desk,
    /** Asks, and approves the card. `csv` is sent with the request, as the input `sheet`. */
    async ask(request: string, recipe: object, csv?: string) {
      const [shown, asked] = [owner.messages().length, model.requests.length];
      model.script(({ last }) => {
        const inputs = csv ? { sheet: /ref_\w+/.exec(last)![0] } : {};
        return callTool("plan_batch", { recipe: { description: request, ...recipe }, inputs });
      });
      await (csv ? owner.sendFile("new.csv", csv, request) : owner.say(request));
      const outcome = await approveNewest(shown);
      return { ...outcome, tokens: model.requests[asked]!.tokens };
    },
    async undo({ id }: { id: string }) {
      const shown = owner.messages().length;
      await owner.say(`/undo ${id}`);
      return (await approveNewest(shown)).job;
    },
    async close() {
      await desk.close();
      await Promise.all([model.stop(), telegram.stop()]);
    },
  };
}
