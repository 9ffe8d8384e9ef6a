import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createSecureServer } from "node:http2";
import { createServer as createTlsServer } from "node:https";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";

export const PROTOCOLS = ["HTTP/1.1", "HTTP/1.1 over TLS", "HTTP/2"] as const;

/** Makes a certificate that only a Chrome started with --ignore-certificate-errors accepts. */
export function selfSigned(folder: string) {
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const kind = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost".split(" ");
  Bun.spawnSync(["openssl", ...kind, "-keyout", key, "-out", cert]);
  return { key: readFileSync(key), cert: readFileSync(cert) };
}

async function listen(server: any) {
  const sockets = new Set<any>();
  server.on("connection", (socket: any) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    [Symbol.dispose]() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}

/** A site that carries out each write, and then drops the connection (/drop) or answers 408 (/late). Its page polls. */
export async function droppingSite(protocol: (typeof PROTOCOLS)[number], tls = {}) {
  const writes: string[] = [];
  const handle = (request: any, response: any) => {
    const path = new URL(request.url, "http://site").pathname;
    request.on("error", () => {}).resume();
    request.on("end", () => {
      if (request.method !== "GET" && request.method !== "HEAD") writes.push(path);
      if (path === "/drop") return (request.stream?.session ?? request.socket).destroy();
      response.writeHead(path === "/late" ? 408 : 200, { "content-type": path === "/" ? "text/html" : "text/plain" });
      response.end(path === "/" ? `<script>setInterval(() => fetch("/poll"), 50)</script>` : "{}");
    });
  };
  const server =
    protocol === "HTTP/2"
      ? createSecureServer(tls, handle)
      : protocol === "HTTP/1.1"
        ? createServer(handle)
        : createTlsServer(tls, handle);
  return { ...(await listen(server)), writes, scheme: protocol === "HTTP/1.1" ? "http" : "https" };
}

/** A proxy that takes every host for this machine. */
export async function loopbackProxy() {
  const tunnels: string[] = [];
  const server = createServer().on("connect", (request, near) => {
    tunnels.push(request.url!);
    const far = connect(Number(request.url!.split(":")[1]), "127.0.0.1", () => {
      near.write("HTTP/1.1 200 OK\r\n\r\n");
      near.pipe(far).pipe(near);
    });
    far.on("error", () => {}).on("close", () => near.destroy());
  });
  return { ...(await listen(server)), tunnels };
}
