import type { Catalogue } from "../language.ts";

export const model = {
  "model.endless": {
    en: "The model’s reply ran past {characters, number} characters, so I stopped it, and acted on none of it. Ask again, for less at a time.",
    zh: "模型的回复超过了 {characters, number} 个字符，我已将其中止，也没有执行其中的任何内容。请重新提问，每次少问一些。",
  },
} satisfies Catalogue;
