import type { Reply } from "../../browser/fetch/index.ts";
import { readSheet } from "../../datastore/index.ts";
import { charsetOf } from "../../encoding.ts";
import { messageOf } from "../../errors.ts";
import type { Skill } from "../format/skill.ts";
import { isWrite } from "../risk.ts";
import type { Ok, Outcome } from "../sites.ts";

/** A csv reply becomes a sheet, from its bytes so that any encoding works. A blob becomes a file in the home. */
export async function withFileData(skill: Skill, ok: Ok, { body = "", binary, file }: Reply): Promise<Outcome> {
  const { type } = skill.response;
  if (type !== "csv" && type !== "blob") return ok;
  const bytes = Buffer.from(body, binary ? "base64" : "utf8");
  if (type === "blob") return { ...ok, data: { file, contentType: ok.headers["content-type"], size: bytes.length } };
  try {
    return {
      ...ok,
      data: await readSheet(bytes, `the reply of ${skill.id}`, skill.response.encoding ?? charsetOf(ok.headers)),
    };
  } catch (error) {
    const message = messageOf(error);
    return isWrite(skill) ? { kind: "unclear", message } : { kind: "refused", status: ok.status, message };
  }
}
