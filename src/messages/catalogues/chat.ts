import type { Catalogue } from "../language.ts";

/** Replies to commands and messages. A command needs fixed words beside it: see `chat/spelling.ts`. */
export const chat = {
  "chat.introduction": {
    en: 'Say what to change, such as "add 10 to the stock of every product tagged backpack". I show the change for each row, and make it only after you approve.',
    zh: "告诉我要改什么，例如“把所有带 backpack 标签的商品库存加 10”。我会先列出每一行的改动，你批准后才执行。",
  },
  "chat.noSuchCommand": {
    en: "There is no command {command}. /help lists them.",
    zh: "没有 {command} 这个命令。发送 /help 查看所有命令。",
  },
  "chat.operatorsCommand": { en: "Only an operator can use {command}.", zh: "只有操作员可以使用 {command}。" },
  "chat.usage": { en: "Write it as {usage}", zh: "请这样写：{usage}" },
  "chat.paired": {
    en: "You are in, and may {role, select, operator {approve changes} other {ask, read and propose changes}}. /help shows how.",
    zh: "配对成功，你可以{role, select, operator {批准改动} other {提问、查看和提出改动}}。发送 /help 了解用法。",
  },
  "chat.modelRefused": {
    en: "The model server at {host} refused the request ({words}). Send /new to start afresh, or run pincer doctor.",
    zh: "模型服务器 {host} 拒绝了请求（{words}）。请发送 /new 重新开始，或运行 pincer doctor。",
  },
  "chat.csvNotWritten": {
    en: "{name} could not be written ({why}). Send /job {job} to try again.",
    zh: "无法写入 {name}（{why}）。请发送 /job {job} 再试一次。",
  },
  "chat.runInBulk": {
    en: "{inShell, select, true {To make the edit in bulk: pincer run} other {To make the edit in bulk: /run}} {recipe}",
    zh: "{inShell, select, true {要批量修改，请运行：pincer run} other {要批量修改，请发送：/run}} {recipe}",
  },
  "chat.signIn": {
    en: "Sign in with /login in a chat, or on the Browser page of pincer console.",
    zh: "请在聊天中发送 /login 登录，或在 pincer console 的“浏览器”页面登录。",
  },
  "chat.tooMany": {
    en: "Too many messages: that one was not read. Send it again in a minute.",
    zh: "消息太多，这一条没有读取。请一分钟后重新发送。",
  },
  "chat.noModel": {
    en: "No model is set up, so only commands work: see /help. To add one, set OPENAI_API_KEY.{editing, select, true { To edit the card, write the change as name=value.} other {}}",
    zh: "还没有设置模型，只能使用命令：请看 /help。如需添加模型，请设置 OPENAI_API_KEY。{editing, select, true {要修改卡片，请按“名称=值”的格式填写。} other {}}",
  },
  "chat.stepLimit": {
    en: 'I stopped at the limit of steps for one turn. Say "go on" for more.',
    zh: "已达到单轮的步数上限，先停在这里。回复“请继续”可以接着做。",
  },
  "chat.gotTable": {
    en: "Got {files}. Send /run RECIPE to use it; /recipes lists them. If its columns are named as a resource's fields are, send /import instead.",
    zh: "已收到 {files}。发送 /run 配方名 即可使用；/recipes 可列出所有配方。如果各列与资源的字段同名，也可以发送 /import 直接导入。",
  },
  "chat.whichFile": {
    en: "That is several tables: {files}. Say which one is {input}, as in /run {example}",
    zh: "收到了多个表格：{files}。请指明 {input} 用哪一个，例如 /run {example}",
  },
  "chat.threadUnread": {
    en: "I could not read the earlier messages of this thread, so check which file the plan uses. {why}",
    zh: "无法读取这个话题之前的消息，请核对计划用的是哪个文件。{why}",
  },
  "chat.fileTooLarge": {
    en: "{file} is over the limit of 20 MB. Send it in smaller parts.",
    zh: "{file} 超过了 20 MB 的上限。请拆成几个小文件再发送。",
  },
  "chat.stopped": { en: "Stopped.{jobs}", zh: "已停止。{jobs}" },
  "chat.jobPausing": {
    en: " {id} pauses after its rows in flight; /job {id} can resume it.",
    zh: "{id} 会在处理完当前的行后暂停；发送 /job {id} 可以继续。",
  },
  "chat.nothingRunning": { en: "Nothing is running.", zh: "当前没有正在进行的操作。" },
  "chat.newConversation": { en: "A new conversation begins.", zh: "已开始新的对话。" },
  "chat.noTab": { en: "No tab is open. Send /open URL.", zh: "没有打开的标签页。请发送 /open 网址。" },
  "chat.recording": {
    en: "Recording. Send /record again to get the GIF.",
    zh: "正在录制。再次发送 /record 即可得到 GIF。",
  },
  "chat.nothingToUndo": {
    en: "No job of this conversation has changed anything. Name one from /jobs: /undo JOB",
    zh: "这个对话里还没有任务做过改动。请从 /jobs 中选一个，再发送 /undo 任务编号",
  },
  "chat.settleUsage": {
    en: "Write it as /settle JOB KEY done, or /settle JOB KEY failed.",
    zh: "请这样写：/settle 任务编号 行键 done，或 /settle 任务编号 行键 failed。",
  },
  "chat.schedulesUsage": {
    en: "Write it as /schedules pause ID, /schedules resume ID or /schedules remove ID.",
    zh: "请这样写：/schedules pause 编号、/schedules resume 编号 或 /schedules remove 编号。",
  },
  "chat.noSkill": {
    en: "No skill found. Send an API file here, or show me one edit with /learn URL.",
    zh: "没有找到技能。请把 API 文件发到这里，或用 /learn 网址 演示一次修改。",
  },
  "chat.learnFinish": {
    en: "That edit is real. Then tap Finish, or send /learn done.",
    zh: "这次修改会真实生效。改完后点“完成”，或发送 /learn done。",
  },
  "chat.learnForgotten": {
    en: "Stopped after {minutes} minutes. Nothing was kept. Send /learn to start again.",
    zh: "已过 {minutes} 分钟，学习已停止，没有保存任何内容。发送 /learn 可重新开始。",
  },
} satisfies Catalogue;
