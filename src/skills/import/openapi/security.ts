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
  for (const together of operation.security ?? document.security ?? []) {
    const headers = Object.entries(together).flatMap(([name, scopes]) => {
      const scheme = schemeSchema.parse(resolve(document, schemes[name]));
      if (scheme.in === "query") note(`the key ${scheme.name} is not sent: a secret goes only in a header`);
      const [header, more] = headerOf(scheme, scopes) ?? [];
      return header ? [[header, namedSecret(`${owner} ${name}`, header, note, more)] as const] : [];
    });
    if (headers.length > 0) return Object.fromEntries(headers);
  }
  return {};
}

function headerOf(scheme: z.output<typeof schemeSchema>, scopes: string[]): [string, Partial<Auth>] | undefined {
  const tokenUrl = scheme.flow === "application" ? scheme.tokenUrl : scheme.flows?.clientCredentials?.tokenUrl;
  const kind = (scheme.scheme ?? scheme.type)?.toLowerCase();
  if (tokenUrl) return ["Authorization", { oauth: { tokenUrl, ...(scopes[0] && { scope: scopes.join(" ") }) } }];
  if (kind === "basic") return ["Authorization", { prefix: "Basic " }];
  if (kind === "bearer" || kind === "oauth2" || kind === "openidconnect")
    return ["Authorization", { prefix: "Bearer " }];
  return scheme.in === "header" && scheme.name ? [scheme.name, {}] : undefined;
}
