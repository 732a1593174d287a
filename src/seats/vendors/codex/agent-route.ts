// When an agent can run on the app-server and lose nothing that `codex exec` gives it.
import { realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import type { Program } from "../../../process/executable.js";
import { lenient } from "../../parsing/content.js";
import { listNames } from "../../session/transcript.js";
import type { ServerTask } from "../vendor.js";

/** The server's protocol is still changing, and this is the oldest that an agent was tested on. */
const OLDEST_VERSION = "0.177.0";
/** Codex's own binary is far larger than any script. */
const MAX_SCRIPT_BYTES = 1_000_000;
const NPM_LAUNCHER = /@openai[\\/]codex[\\/]bin[\\/]codex\.js$/;

const words = lenient(z.string());

/** What the server answers to `config/read`. */
export const settingsSchema = z.object({
  config: z.object({
    model: words,
    model_provider: words,
    forced_login_method: z.unknown().optional(),
    forced_chatgpt_workspace_id: z.unknown().optional(),
  }),
  layers: z.array(z.object({ name: z.object({ type: z.string(), file: words, dotCodexFolder: words }) })),
});

function isWrapper({ command, leadingArgs }: Program): boolean {
  const path = realpathSync(leadingArgs[0] ?? command);
  return statSync(path).size < MAX_SCRIPT_BYTES && !NPM_LAUNCHER.test(path);
}

/** The server ignores CODEX_API_KEY and options such as `-m`, which a wrapper script may add unseen. */
export async function launchSuitsServer({ seat, program, env, readVersion }: ServerTask): Promise<boolean> {
  const hasOwnModelArgs = seat.model && seat.model_args?.join(" ") !== "-m {model}";
  if (env.CODEX_API_KEY || hasOwnModelArgs || isWrapper(program)) return false;
  const version = /^codex-cli (\d+\.\d+\.\d+)/m.exec(await readVersion())?.[1];
  return version !== undefined && version.localeCompare(OLDEST_VERSION, "en", { numeric: true }) >= 0;
}

/** Only `codex exec` refuses a login of the wrong kind, and can ignore rules, which let commands out of the sandbox. */
export function settingsSuitServer({ config, layers }: z.infer<typeof settingsSchema>): boolean {
  if (config.forced_login_method || config.forced_chatgpt_workspace_id) return false;
  const folders = layers.flatMap(({ name: { type, file, dotCodexFolder } }) =>
    type === "user" && file ? dirname(file) : (dotCodexFolder ?? []),
  );
  return folders.every((folder) => listNames(join(folder, "rules")).length === 0);
}
