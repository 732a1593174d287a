import { readErrno } from "../../base/errors.js";
import type { Masker } from "../../privacy/secrets.js";
import { isTempFolder } from "../../process/temp-folder.js";
import { deriveTitle, type ListedThread, type TurnView } from "../../seats/session/thread.js";
import { readEntries, type TranscriptEntry } from "../../seats/session/transcript.js";
import type { SessionFile } from "./files.js";

/** A listing reads only the first prompt of a longer transcript, and this much of its end. */
const TAIL_BYTES = 500_000;
/** Codex does not say whether a session's program is running, so an unfinished turn counts for this long. */
const SILENCE_MS = 600_000;

interface TerminalConversation {
  cwd?: string | undefined;
  name?: string | undefined;
  turns: TurnView[];
}

export function mayBeWorking({ format, live, modifiedAt }: SessionFile): boolean {
  return format.listLive ? live?.isBusy === true : Date.now() - modifiedAt < SILENCE_MS;
}

function addEntry(conversation: TerminalConversation, entry: TranscriptEntry, fallbackTime: string): void {
  const { turns } = conversation;
  const { at = fallbackTime, prompt, answer, ending, model } = entry;
  conversation.cwd ??= entry.cwd;
  conversation.name = entry.name ?? conversation.name;
  const latest = turns.at(-1);
  // Some versions of Codex write a prompt twice.
  const isRepeat = latest?.status === "unknown" && latest.prompt === prompt && latest.text === "";
  if (prompt !== undefined && !isRepeat) {
    const times = { started_at: at, finished_at: null, last_event_at: at };
    turns.push({ id: String(turns.length + 1), status: "unknown", prompt, text: "", ...times });
  }
  const turn = turns.at(-1);
  if (!turn || (answer ?? ending ?? model) === undefined) return;
  turn.text = answer ?? turn.text;
  turn.model = model ?? turn.model;
  turn.last_event_at = at;
  if (ending) Object.assign(turn, { status: ending, finished_at: at });
}

/** Undefined for a session that is not to be shown: empty, a sub-agent's, a seat's, or in a folder that is not wanted. */
function readConversation(
  file: SessionFile,
  isWhole: boolean,
  covers: (cwd: string) => boolean,
): TerminalConversation | undefined {
  const conversation: TerminalConversation = { name: file.name, turns: [] };
  const modified = new Date(file.modifiedAt).toISOString();
  for (const entry of readEntries(file.format, file.path)) {
    const firstFolder = conversation.cwd === undefined ? entry.cwd : undefined;
    if (firstFolder && (entry.isNested || isTempFolder(firstFolder) || !covers(firstFolder))) return undefined;
    addEntry(conversation, entry, modified);
    if (!isWhole && conversation.turns.length > 0) break;
  }
  if (isWhole) return conversation;
  // The end may begin in the middle of a turn, whose prompt we have not seen.
  addEntry(conversation, { prompt: "" }, modified);
  for (const entry of readEntries(file.format, file.path, file.bytes - TAIL_BYTES))
    addEntry(conversation, entry, modified);
  return conversation;
}

export interface SessionReading {
  mask: Masker;
  covers(cwd: string): boolean;
  /** Reads every turn, however long the transcript. */
  whole: boolean;
}

/** `turns` are masked, and are all there only if the reading is whole. */
export function readSessionFile(
  file: SessionFile,
  { mask, covers, whole }: SessionReading,
): { thread: ListedThread; turns: TurnView[] } | undefined {
  const isWhole = whole || file.bytes <= TAIL_BYTES;
  let conversation: TerminalConversation | undefined;
  try {
    conversation = readConversation(file, isWhole, covers);
  } catch (error) {
    // Its CLI may have deleted it meanwhile, or it belongs to another user.
    if (readErrno(error) === undefined) throw error;
  }
  const { cwd, name, turns: all = [] } = conversation ?? {};
  const [first, latest] = [all[0], all.at(-1)];
  if (cwd === undefined || !first || !latest) return undefined;
  if (latest.status === "unknown" && mayBeWorking(file)) latest.status = "running";
  const turns = (whole ? all : [latest]).map((turn) => ({
    ...turn,
    prompt: mask(turn.prompt).text,
    text: mask(turn.text).text,
  }));
  const title = deriveTitle(mask(first.prompt).text);
  const thread: ListedThread = {
    id: file.id,
    name: name ? deriveTitle(mask(name).text) : title,
    title,
    origin: "terminal",
    live: file.format.listLive && file.live !== undefined,
    backend: file.backend,
    cwd,
    status: latest.status,
    stale: latest.status === "running" && Date.now() - file.modifiedAt > SILENCE_MS,
    session_id: file.id,
    tags: [],
    created_at: first.started_at,
    updated_at: new Date(file.modifiedAt).toISOString(),
    turn_count: isWhole ? all.length : undefined,
    turn: turns.at(-1),
    queue: [],
    requests: [],
  };
  return { thread, turns };
}
