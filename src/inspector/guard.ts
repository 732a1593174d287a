import { randomBytes, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { contentPolicy } from "./document.js";

export interface Guard {
  /** The first part of every path. A cookie would also go to every other server on this host. */
  token: string;
  /** Leads to the token, once. It is for a command line, which other users of the machine can read. */
  ticket: string;
  middleware: MiddlewareHandler;
}

/** Any port, so that a forwarded one works: it is the name that gives DNS rebinding away. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

const HEADERS = {
  "Content-Security-Policy": `${contentPolicy({ script: "'self'", style: "'self'", connect: "'self'" })}; frame-ancestors 'none'`,
  "Cache-Control": "no-store",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

function matches(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Lets through only a GET that names a loopback host and carries this launch's token. */
export function createGuard(): Guard {
  const token = randomBytes(16).toString("hex");
  const ticket = randomBytes(16).toString("hex");
  let ticketUsed = false;
  const middleware: MiddlewareHandler = async (context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    if (!LOOPBACK_HOST.test(context.req.header("host") ?? ""))
      return context.text("The inspector answers only at 127.0.0.1 and localhost.\n", 403);
    if (context.req.method !== "GET") return context.text("The inspector is read-only.\n", 405, { Allow: "GET" });
    const [, key = ""] = context.req.path.split("/");
    if (matches(key, token)) return next();
    if (ticketUsed || !matches(key, ticket))
      return context.text("Open the whole address that superbrain ui printed. It changes at each launch.\n", 403);
    ticketUsed = true;
    return context.redirect(`/${token}/`);
  };
  return { token, ticket, middleware };
}
