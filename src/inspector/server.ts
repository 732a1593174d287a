import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { readErrno, readErrorMessage, UsageError } from "../base/errors.js";
import { createGuard } from "./guard.js";
import { createRoutes, type InspectorSource } from "./routes.js";

export interface Inspector {
  port: number;
  /** Holds the token: whoever has it can read every run until the inspector closes. */
  url: string;
  /** Redirects to `url` once. */
  oneTimeUrl: string;
  close(): Promise<void>;
}

const LOOPBACK = "127.0.0.1";

function cannotListen(error: unknown, port: number): UsageError {
  const hint = "Choose another with --port, or leave it out to take a free one.";
  if (readErrno(error) === "EADDRINUSE") return new UsageError("busy", `Port ${port} is in use.`, hint);
  const sandboxed = "A sandbox may forbid it. Write a run as a file instead: superbrain show last --html";
  return new UsageError("refused", `Cannot listen on ${LOOPBACK}: ${readErrorMessage(error)}`, port ? hint : sandboxed);
}

/** Serves the page on loopback, at `wantedPort` or a free one. */
export async function startInspector(source: InspectorSource, wantedPort = 0): Promise<Inspector> {
  const guard = createGuard();
  // Hono would replace the global Request and Response, which are not ours to change.
  const server = createServer(getRequestListener(createRoutes(source, guard).fetch, { overrideGlobalObjects: false }));
  await once(server.listen(wantedPort, LOOPBACK), "listening").catch((error: unknown) => {
    throw cannotListen(error, wantedPort);
  });
  const address = server.address();
  const port = typeof address === "object" && address ? address.port : wantedPort;
  return {
    port,
    url: `http://${LOOPBACK}:${port}/${guard.token}/`,
    oneTimeUrl: `http://${LOOPBACK}:${port}/${guard.ticket}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
