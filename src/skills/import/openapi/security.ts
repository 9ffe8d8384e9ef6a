import { z } from "zod";
import type { Auth } from "../../format/api.ts";
import type { Note } from "../conversion.ts";
import { namedSecret } from "../secrets.ts";
import { type Document, type OpenApiOperation, prose, resolve } from "./document.ts";

const schemeSchema = z.object({
  type: prose,
  in: prose,
  name: prose,
  scheme: prose,
  flow: prose,
  tokenUrl: prose,
  flows: z
    .object({ clientCredentials: z.object({ tokenUrl: prose }).optional() })
    .optional()
    .catch(undefined),
});

/** The first way to log in that a key can serve. A login by cookie needs nothing: the browser has it. */
export function authOf(
  document: Document,
  operation: OpenApiOperation,
  owner: string,
  note: Note,
): Record<string, Auth> {
  const schemes = document.components?.securitySchemes ?? document.securityDefinitions ?? {};
  for (const [name, scopes] of (operation.security ?? document.security ?? []).flatMap((one) => Object.entries(one))) {
    const scheme = schemeSchema.parse(resolve(document, schemes[name]));
    const secret = (header: string, more?: Partial<Auth>): Record<string, Auth> => ({
      [header]: namedSecret(`${owner} ${name}`, header, note, more),
    });
    const tokenUrl = scheme.flow === "application" ? scheme.tokenUrl : scheme.flows?.clientCredentials?.tokenUrl;
    const kind = (scheme.scheme ?? scheme.type)?.toLowerCase();
    if (tokenUrl)
      return secret("Authorization", { oauth: { tokenUrl, ...(scopes[0] && { scope: scopes.join(" ") }) } });
    if (kind === "basic") return secret("Authorization", { prefix: "Basic " });
    if (kind === "bearer" || kind === "oauth2") return secret("Authorization", { prefix: "Bearer " });
    if (scheme.in === "header" && scheme.name) return secret(scheme.name);
    if (scheme.in === "query") note(`the key ${scheme.name} is not sent: a secret goes only in a header`);
  }
  return {};
}
