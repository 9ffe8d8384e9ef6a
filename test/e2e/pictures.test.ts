import { afterAll, beforeAll, beforeEach, describe, expect, test } from "bun:test";
import sharp from "sharp";
import { callTool, ModelServer } from "../support/model.ts";
import { serveIn } from "../support/modes.ts";
import { html } from "../support/pages.ts";
import { TelegramDouble } from "../support/telegram.ts";

const COLOURS = { red: [200, 0, 0], green: [0, 200, 0], blue: [0, 0, 200] };

const browser = (action: string, args = {}) => callTool("browser", { action, ...args });

/** The name of the colour near a picture's lower right corner. */
async function colourOf(bytes: Uint8Array, page = 0) {
  const { data } = await sharp(bytes, { page }).resize(8, 8).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const pixel = [...data.subarray(54 * 3, 55 * 3)];
  return Object.entries(COLOURS).find(([, rgb]) => rgb.every((part, n) => Math.abs(part - pixel[n]) < 20))?.[0];
}

describe.each(["lazy_local", "extension_relay"] as const)("%s", (mode) => {
  const cleanUp = new AsyncDisposableStack();
  let site, model, telegram;

  beforeAll(async () => {
    const server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch(request) {
        const name = new URL(request.url).pathname.slice(1);
        return html(`<title>${name}</title><body style="background:rgb(${COLOURS[name]})"><a href=/blue>Blue</a>`);
      },
    });
    site = cleanUp.adopt(server, () => server.stop(true)).url.origin;
    telegram = cleanUp.adopt(new TelegramDouble(), (double) => double.stop());
    model = cleanUp.adopt(new ModelServer(), (started) => started.stop());
    await serveIn(mode, cleanUp, { ...telegram.env(), ...model.env, PINCER_ALLOW_HOSTS: "127.0.0.1" });
  });
  beforeEach(() => model.reset());
  afterAll(() => cleanUp.disposeAsync());

  const filesOf = (person, kind: string) => person.messages().flatMap(({ file }) => (file?.kind === kind ? file : []));

  test("the model keeps only the latest screenshot, and the person gets the last of the turn", async () => {
    const person = telegram.person();
    model.script(...["red", "blue", "green"].map((name) => browser("navigate", { url: `${site}/${name}` })), "Seen.");
    await person.say("look at all three");
    await person.sees("Seen.");
    const { file } = await person.sees(({ file }) => file);
    expect([filesOf(person, "photo").length, await colourOf(file.bytes)]).toEqual([1, "green"]);
    expect(model.requests.map(({ images }) => images.length)).toEqual([0, 1, 1, 1]);
  });

  test("a recording arrives as an animation that decodes, with its frame count and size", async () => {
    const person = telegram.member();
    model.script(browser("navigate", { url: `${site}/red` }), browser("start_gif_recording"));
    model.script(browser("click", { selector: "a" }), browser("stop_gif_recording"), "Filmed.");
    await person.say("film it");
    await person.tap("Allow for this task");
    await person.sees("Filmed.");
    const { text, file } = await person.sees(({ file }) => file?.kind === "animation");
    const { format, pages, width, height } = await sharp(file.bytes).metadata();
    expect([format, Math.max(width, height)]).toEqual(["gif", 800]);
    expect(text).toBe(`${pages} frames, ${width}x${height}, ${Math.ceil(file.bytes.length / 1024)} KB`);
    expect([await colourOf(file.bytes), await colourOf(file.bytes, pages! - 1)]).toEqual(["red", "blue"]);
  });

  test("/open, /screenshot, /tabs and /record need no model", async () => {
    const person = telegram.person(telegram.users.colleague);
    const asked = model.requests.length;
    for (const command of [`/open ${site}/red`, "/record", `/open ${site}/green`, "/screenshot", "/record", "/tabs"]) {
      await person.say(command);
    }
    await person.sees(/t1.*green/);
    const photos = await Promise.all(filesOf(person, "photo").map(({ bytes }) => colourOf(bytes)));
    expect(photos).toEqual(["red", "green", "green"]);
    const [gif] = filesOf(person, "animation");
    expect(await colourOf(gif.bytes, (await sharp(gif.bytes).metadata()).pages! - 1)).toBe("green");
    expect([model.requests.length, telegram.refused]).toEqual([asked, []]);
  });
});
