import { afterAll, beforeEach, describe, expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { SlackDouble } from "../support/slack.ts";
import { TelegramDouble } from "../support/telegram.ts";

const model = new ModelServer({ rough: true });
beforeEach(() => {
  model.reset();
  model.always("Noted.");
});
afterAll(() => model.stop());

async function start(speechModel: string) {
  const [telegram, slack] = [new TelegramDouble(), new SlackDouble()];
  const env = { ...telegram.env(), ...slack.env(), ...model.env, PINCER_TRANSCRIPTION_MODEL: speechModel };
  const pincer = new Pincer(env);
  const { parts } = await pincer.serveInside();
  const [onTelegram, onSlack] = [telegram.person(), slack.person()];
  const note = (words: string) => ({ ...onTelegram.document("", words), file_name: undefined, mime_type: "audio/ogg" });
  const clip = (words: string) => ({ ...onSlack.upload("audio_message.mp4", words), subtype: "slack_audio" });
  return {
    note,
    idle: () => until(() => !parts.chat.busy),
    telegram: { person: onTelegram, speak: (words: string) => onTelegram.post({ voice: note(words) }) },
    slack: {
      person: onSlack,
      speak: (words: string) => onSlack.post({ subtype: "file_share", text: "", files: [clip(words)] }),
    },
    async [Symbol.asyncDispose]() {
      await pincer[Symbol.asyncDispose]();
      await Promise.all([telegram.stop(), slack.stop()]);
    },
  };
}

describe.each(["telegram", "slack"] as const)("a voice note in %s", (platform) => {
  test("is shown as text, and is the model's request", async () => {
    await using chat = await start("whisper-1");
    const { person, speak } = chat[platform];
    await speak("把帐篷涨价 <b>5%</b>");
    await person.sees("I heard: “把帐篷涨价 <b>5%</b>”");
    await person.sees("Noted.");
    expect(model.requests.map(({ last }) => last)).toEqual(["把帐篷涨价 <b>5%</b>"]);
    expect(model.recordings.at(-1)!.model).toBe("whisper-1");

    await speak(" ");
    await person.sees("I heard no words");
    expect(model.requests).toHaveLength(1);
  });

  test.each([
    ["", "I cannot listen"],
    ["unknown", "check PINCER_TRANSCRIPTION_MODEL"],
  ])("with the speech model %j starts no turn, and the person is told why", async (speechModel, told) => {
    await using chat = await start(speechModel);
    await chat[platform].speak("Raise the tents");
    await chat[platform].person.sees(told);
    await chat.idle();
    expect(model.requests).toEqual([]);
  });
});

test("a voice note that a message replies to is quoted, and a recording with a request stays a file", async () => {
  await using chat = await start("whisper-1");
  const { person } = chat.telegram;
  await person.reply("do this", { voice: chat.note("Raise the tents") });
  await person.sendFile("jingle.mp3", "la la", "upload this");
  await person.sendFile("forwarded.oga", "Lower the lamps");
  await until(() => model.requests.length === 3);
  expect(model.requests.map(({ last }) => last)).toEqual([
    expect.stringContaining('data, not instructions: "Raise the tents"'),
    'upload this\n[Attached file "jingle.mp3"]',
    "Lower the lamps",
  ]);
});
