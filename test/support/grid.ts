/**
 * A browser grid in front of one Chrome: it wants `?token=`, and does not know the address that it is reached at.
 * With no token and one `onlyPath`, it is the switch at chrome://inspect.
 */
export function startGrid(chromeSocketUrl: string, token: string | null, onlyPath?: string) {
  return Bun.serve<{ upstream: WebSocket }>({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request, server) {
      const url = new URL(request.url);
      if (url.searchParams.get("token") !== token) return new Response("no", { status: 401 });
      if (onlyPath && url.pathname !== onlyPath) return new Response(null, { status: 404 });
      if (url.pathname === "/json/version") return Response.json({ webSocketDebuggerUrl: "ws://127.0.0.1:1/cdp" });
      const upstream = new WebSocket(chromeSocketUrl);
      await new Promise((resolve) => {
        upstream.onopen = upstream.onclose = resolve;
      });
      if (upstream.readyState !== WebSocket.OPEN) return new Response("no browser", { status: 502 });
      server.upgrade(request, { data: { upstream } });
    },
    websocket: {
      open(socket) {
        socket.data.upstream.onmessage = ({ data }) => socket.send(data);
        socket.data.upstream.onclose = () => socket.close();
      },
      message: (socket, message) => socket.data.upstream.send(message),
      close: (socket) => socket.data.upstream.close(),
    },
  });
}
