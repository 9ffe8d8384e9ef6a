import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Pincer } from "./pincer.ts";

/** The official MCP client, on one of Pincer's servers. */
export class McpClient {
  readonly client: Client;

  constructor(options?: ClientOptions) {
    this.client = new Client({ name: "test", version: "1" }, options);
  }

  async connect(pincer: Pincer, args: string[], cwd = pincer.home.root) {
    const [command, ...rest] = pincer.command(...args);
    const env = pincer.env as Record<string, string>;
    await this.client.connect(new StdioClientTransport({ command: command!, args: rest, env, cwd }));
    return this;
  }

  async attempt(name: string, args: Record<string, unknown> = {}) {
    const { content, isError = false } = await this.client.callTool({ name, arguments: args });
    const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
    return { text, isError, images: content.filter((part) => part.type === "image") };
  }

  /** A call that must succeed. */
  async call(name: string, args: Record<string, unknown> = {}) {
    const { text, isError } = await this.attempt(name, args);
    if (isError) throw new Error(`${name} failed: ${text}`);
    return text;
  }

  async toolNames() {
    return (await this.client.listTools()).tools.map(({ name }) => name);
  }

  [Symbol.asyncDispose]() {
    return this.client.close();
  }
}
