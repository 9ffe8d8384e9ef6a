import { desc, eq, lt } from "drizzle-orm";
import type { Clock } from "../clock.ts";
import type { Attachment } from "../config/files.ts";
import type { Db } from "../db/index.ts";
import { conversationFiles } from "../db/schema/approvals.ts";
import { InputError } from "../errors.ts";
import { message } from "../messages/index.ts";

type KeptFile = Pick<Attachment, "name" | "path"> & { sent?: boolean };

/** The files that a conversation was sent or has downloaded. No other file of the host can be reached from chat. */
export class ConversationFiles {
  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  add(conversation: string, { name, path, sent }: KeptFile): void {
    this.db.insert(conversationFiles).values({ conversation, name, path, sent, at: this.clock.now() }).run();
  }

  /** Newest first. */
  list(conversation: string): KeptFile[] {
    const own = eq(conversationFiles.conversation, conversation);
    return this.db.select().from(conversationFiles).where(own).orderBy(desc(conversationFiles.id)).all();
  }

  get(conversation: string, nameOrPath: string): KeptFile {
    const file = this.list(conversation).find(({ name, path }) => name === nameOrPath || path === nameOrPath);
    if (!file) throw new InputError(message("notice.noFile", { file: nameOrPath }));
    return file;
  }

  removeBefore(time: number): void {
    this.db.delete(conversationFiles).where(lt(conversationFiles.at, time)).run();
  }
}
