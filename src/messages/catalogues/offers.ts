import type { Catalogue } from "../language.ts";

const STATE_ZH =
  "{state, select, queued {正在排队} planned {等待批准} running {正在运行} paused {已暂停} done {已完成} cancelled {已取消} other {已失败}}";
const KIND_ZH = "{kind, select, undo {撤销} other {重试}}";

/** Why a job does not allow what was asked of it. */
export const offers = {
  "offer.wrongState": {
    en: "{id} is {state}, so {offer, select, approve {it does not wait for approval} edit {it can no longer be edited} leaveOut {its rows can no longer be left out} login {it does not wait for a login} resume {it cannot be resumed} pause {it cannot be paused} cancel {it cannot be cancelled} other {it has no row to settle}}.",
    zh: `{id} ${STATE_ZH}，{offer, select, approve {无需批准} edit {不能再修改} leaveOut {不能排除其中的行} login {无需登录} resume {不能继续} pause {不能暂停} cancel {不能取消} other {没有待确认的行}}。`,
  },
  "offer.dryRun": {
    en: "{id} was a dry run, which cannot be approved. Run the recipe again.",
    zh: "{id} 是试运行，不能批准。请重新运行该配方。",
  },
  "offer.followUpEdited": {
    en: "An undo or a retry cannot be edited. Approve or cancel it.",
    zh: "撤销或重试不能修改。请批准或取消。",
  },
  "offer.beingCancelled": { en: "{id} is being cancelled.", zh: "{id} 正在取消。" },
  "offer.awaitsApproval": {
    en: "{id} waits for approval. Approve it to start it.",
    zh: "{id} 正在等待批准，批准后才会开始。",
  },
  "offer.stillActive": {
    en: "{id} is still {state}. Wait for it, or pause or cancel it first.",
    zh: `{id} ${STATE_ZH}。请等它结束，或先暂停或取消。`,
  },
  "offer.neverApproved": {
    en: "{id} was never approved, so there is nothing to {kind}.",
    zh: `{id} 从未获得批准，没有可${KIND_ZH}的内容。`,
  },
  "offer.notUndoable": {
    en: "{id} cannot be undone: only values of set or add that its action sends can be put back.",
    zh: "{id} 无法撤销：只有实际发送过的字段值才能还原。",
  },
  "offer.rowsTaken": {
    en: "{id} has nothing to {kind}: {by} has taken its rows.",
    zh: `{id} 没有可${KIND_ZH}的行：这些行已由 {by} 处理。`,
  },
  "offer.noRows": {
    en: "{id} has nothing to {kind}: it has no {kind, select, undo {done} other {skipped or failed}} rows.",
    zh: `{id} 没有可${KIND_ZH}的行：它没有{kind, select, undo {已完成} other {跳过或失败}}的行。`,
  },
  "plan.repeatsAdd": {
    en: "This repeats {id}, which added the same {days, plural, =0 {within the last day} one {# day ago} other {# days ago}}. Approving adds it again.",
    zh: "这与 {id} 重复：{days, plural, =0 {过去一天内} other {# 天前}}已经加过相同的数量。批准后会再加一次。",
  },
} satisfies Catalogue;
