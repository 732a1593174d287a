import { readErrorMessage } from "../base/errors.js";
import { currentHost } from "../base/host.js";
import { oneLine } from "../base/text.js";
import { Owner } from "../threads/owner/owner.js";

/** Time for the reply to a shutdown to leave. */
const LAST_WORDS_MS = 100;

/** The process that holds the live threads. Its one line of output tells its starter how it went. */
export async function serveThreads(): Promise<void> {
  process.stdout.on("error", () => {});
  try {
    const owner = await Owner.start(currentHost());
    process.stdout.write(owner ? "ready\n" : "taken\n");
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => void owner?.stop());
    await owner?.stopped;
  } catch (error) {
    process.stdout.write(`${oneLine(readErrorMessage(error))}\n`);
    process.exitCode = 1;
  }
  // A client that stays connected must not keep us.
  setTimeout(() => process.exit(), LAST_WORDS_MS).unref();
}
