import { once } from "node:events";
import { currentHost } from "../../base/host.js";
import { openInBrowser } from "../../inspector/data/open-browser.js";
import { startInspector } from "../../inspector/server.js";
import { print, printJson, tell } from "../print.js";
import { stopOnSignals } from "../signals.js";

export interface UiFlags {
  open?: boolean;
  demo?: boolean;
  port?: number;
  json?: boolean;
}

export async function ui(flags: UiFlags): Promise<void> {
  const host = currentHost();
  const interruption = stopOnSignals();
  const interrupted = once(interruption.signal, "abort");
  const demo = flags.demo ? await (await import("../../inspector/data/demo.js")).prepareDemo(host) : undefined;
  try {
    const { url, oneTimeUrl, port, close } = await startInspector(demo ?? { host }, flags.port);
    if (flags.json) printJson({ url, port }, { oneLine: true });
    else print(`${url}\n`);
    tell(`${demo ? "The demo begins when you open this address." : "Keep this address to yourself."} Ctrl-C stops.`);
    if (flags.open) {
      void openInBrowser(oneTimeUrl, host).then(
        (opened) => opened || tell("No browser could be started. Open the address yourself, or set BROWSER."),
      );
    }
    await interrupted;
    await close();
  } finally {
    await demo?.close();
  }
  process.exitCode = interruption.exitCode();
}
