import type { Catalogue } from "../language.ts";

export const texts = {
  "texts.noModel": {
    en: "This recipe has the model write a text for each row, and no model is set up. Set one up with pincer init, or take the texts from a file.",
    zh: "这个配方需要模型为每一行撰写文字，但还没有配置模型。请用 pincer init 配置，或改为从文件读取文字。",
  },
  "texts.costly": {
    en: "Writing {count, number} texts would take about {tokens, number} tokens of the model, so it needs approval first. Nothing was changed. Use Retry or ask for the plan again, and Pincer will ask.",
    zh: "撰写 {count, number} 条文字约需 {tokens, number} 个模型 token，需要先批准。没有做任何修改。请重试或重新生成计划，Pincer 会先询问。",
  },
  "texts.ask": {
    en: "Have the model write {count, number} texts, for about {tokens, number} tokens",
    zh: "让模型撰写 {count, number} 条文字，约需 {tokens, number} 个 token",
  },
  "texts.askNote": {
    en: "That is an estimate. Nothing is written to the site yet: the plan follows, with every text, for its own approval.",
    zh: "这是估算值。现在不会写入网站：随后会给出包含全部文字的计划，届时再批准。",
  },
  "texts.progress": {
    en: "Planning: {written, number} of {total, number} texts written…",
    zh: "正在生成计划：已撰写 {written, number}/{total, number} 条文字…",
  },
  "texts.ended": {
    en: "Wrote {written, number} of {total, number} texts.",
    zh: "已撰写 {written, number}/{total, number} 条文字。",
  },
  "texts.noSource": { en: "it has nothing to write the text from", zh: "没有可用来撰写文字的内容" },
  "texts.unanswered": { en: "the model gave no text for it", zh: "模型没有为它给出文字" },
  "texts.unusable": {
    en: "The model does not answer in the form that it is asked for, so no text could be matched to its row. Try again, or with another model.",
    zh: "模型没有按要求的格式回答，无法把文字对应到各行。请重试，或换一个模型。",
  },
  "texts.neverAuto": {
    en: "The model writes new texts at each run of this recipe, and a person must see them first, so it never runs by itself. Without auto, each run will ask.",
    zh: "这个配方每次运行都由模型撰写新的文字，必须先有人过目，所以不能自动运行。不设置自动运行时，每次都会先询问。",
  },
  "texts.eachRun": {
    en: "At each run the model writes the texts, which costs tokens.",
    zh: "每次运行都由模型撰写文字，会消耗 token。",
  },
} satisfies Catalogue;
