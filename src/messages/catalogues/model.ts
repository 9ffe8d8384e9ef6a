import type { Catalogue } from "../language.ts";

export const model = {
  "model.key": {
    en: "The model server at {host} refused the key. Set OPENAI_API_KEY to a valid one.",
    zh: "模型服务器 {host} 拒绝了密钥。请将 OPENAI_API_KEY 设为有效的密钥。",
  },
  "model.credit": {
    en: "The account at {host} is out of credit ({words}). Top it up, or change OPENAI_API_KEY.",
    zh: "{host} 的账户额度已用完（{words}）。请充值，或更换 OPENAI_API_KEY。",
  },
  "model.overflow": {
    en: "The request is too long for {model} ({words}). Ask for less, or give the model a larger context.",
    zh: "请求对 {model} 来说太长了（{words}）。请减少内容，或为模型设置更大的上下文。",
  },
  "model.cut": {
    en: "The request is too long for the context that Ollama gives {model}. Ollama cut part of it, so I did not act on the answer. Start Ollama with OLLAMA_CONTEXT_LENGTH=16384 or more.",
    zh: "请求超出了 Ollama 为 {model} 设置的上下文长度，部分内容被截掉，所以我没有采用这次的回答。请以 OLLAMA_CONTEXT_LENGTH=16384 或更大的值启动 Ollama。",
  },
  "model.needsResponses": {
    en: "{model} takes tools only on the Responses API ({words}). Set PINCER_MODEL_API=responses, on a server that has it.",
    zh: "{model} 只能通过 Responses API 调用工具（{words}）。请设置 PINCER_MODEL_API=responses，并使用支持该接口的服务器。",
  },
  "model.noTools": {
    en: "{model} cannot call tools ({words}). {remedy}",
    zh: "{model} 无法调用工具（{words}）。{remedy}",
  },
  "model.toolsElsewhere": {
    en: "Set OPENAI_MODEL to a model that supports tools.",
    zh: "请将 OPENAI_MODEL 设为支持工具调用的模型。",
  },
  "model.toolsOnOllama": {
    en: "Set OPENAI_MODEL to a model that supports tools, and OLLAMA_CONTEXT_LENGTH to 16384 or more.",
    zh: "请将 OPENAI_MODEL 设为支持工具调用的模型，并将 OLLAMA_CONTEXT_LENGTH 设为 16384 或更大。",
  },
  "model.toolsOnLlamaCpp": {
    en: "Start llama-server with --jinja and a model that supports tools.",
    zh: "请用 --jinja 和支持工具调用的模型启动 llama-server。",
  },
  "model.missing": {
    en: "{host} does not serve {model} at this address ({words}). Check OPENAI_MODEL and OPENAI_BASE_URL, which often ends in /v1.",
    zh: "{host} 的这个地址不提供 {model}（{words}）。请检查 OPENAI_MODEL 和 OPENAI_BASE_URL，后者通常以 /v1 结尾。",
  },
  "model.busy": {
    en: "The model server at {host} is limiting requests ({words}). Try again later.",
    zh: "模型服务器 {host} 正在限流（{words}）。请稍后再试。",
  },
  "model.down": {
    en: "The model server at {host} gave no whole answer ({words}). Try again, or check that it runs and that OPENAI_BASE_URL is right.",
    zh: "模型服务器 {host} 没有给出完整的回答（{words}）。请重试，或检查它是否在运行、OPENAI_BASE_URL 是否正确。",
  },
  "voice.heard": { en: "I heard: “{words}”", zh: "我听到的是：“{words}”" },
  "voice.noModel": {
    en: "I cannot listen to voice notes, so please type your message. To let me listen, set PINCER_TRANSCRIPTION_MODEL.",
    zh: "我无法收听语音消息，请改用文字发送。如需支持语音，请设置 PINCER_TRANSCRIPTION_MODEL。",
  },
  "voice.silent": {
    en: "I heard no words in that voice note. Record it again, or type your message.",
    zh: "这条语音里没有听到任何内容。请重新录制，或改用文字发送。",
  },
  "voice.failed": {
    en: "{host} could not transcribe that voice note ({words}). Type your message, or check PINCER_TRANSCRIPTION_MODEL.",
    zh: "{host} 未能转写这条语音（{words}）。请改用文字发送，或检查 PINCER_TRANSCRIPTION_MODEL。",
  },
  "model.endless": {
    en: "The model’s reply ran past {characters, number} characters, so I stopped it, and acted on none of it. Ask again, for less at a time.",
    zh: "模型的回复超过了 {characters, number} 个字符，我已将其中止，也没有执行其中的任何内容。请重新提问，每次少问一些。",
  },
} satisfies Catalogue;
