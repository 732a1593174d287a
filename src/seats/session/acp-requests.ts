import type { PermissionOption, RequestPermissionRequest, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import * as z from "zod";
import type { Reply } from "../backend.js";
import { extractCallText } from "./acp-turn.js";
import type { AgentRequest } from "./driver.js";
import { formatEdit } from "./edit-diff.js";

const QUESTION_ID = "1";

/** The protocol has no questions, so agents offer each possible answer as another way to allow a tool call. */
function listChoices({ options }: RequestPermissionRequest): PermissionOption[] {
  return options.filter(({ kind }) => kind === "allow_once");
}

/** Agents shorten or omit what a call will do, so its command and its files are added where the title lacks them. */
function summarise({ toolCall }: RequestPermissionRequest, input: unknown): string {
  const said = [toolCall.title, extractCallText(toolCall)].filter(Boolean).join(": ") || "Use a tool";
  const command = z.object({ command: z.string() }).safeParse(input).data?.command;
  const edited = (toolCall.content ?? []).flatMap((part) => (part.type === "diff" ? [part] : []));
  const paths = [...edited, ...(toolCall.locations ?? [])].map(({ path }) => path);
  return [said, ...new Set([command ?? [], paths].flat().filter((fact) => !said.includes(fact)))].join("\n");
}

export function readPermissionRequest(params: RequestPermissionRequest, knownInput: unknown): AgentRequest {
  const rawInput = params.toolCall.rawInput ?? knownInput;
  const summary = summarise(params, rawInput);
  const options = listChoices(params).map(({ name }) => name);
  const questions = options.length > 1 ? [{ id: QUESTION_ID, question: summary, options, closed: true }] : undefined;
  const edits = (params.toolCall.content ?? []).flatMap((part) =>
    part.type === "diff" ? [formatEdit(part.path, part.oldText ?? "", part.newText)] : [],
  );
  return {
    method: "session/request_permission",
    params: { ...params, toolCall: { ...params.toolCall, rawInput } },
    summary,
    diff: edits.join("\n") || undefined,
    questions,
  };
}

/** An `always` option is never picked: the user answered this one request. */
export function permissionResponse(params: RequestPermissionRequest, reply: Reply): RequestPermissionResponse {
  const choices = listChoices(params);
  const picked =
    "answers" in reply
      ? choices.find(({ name }) => name === reply.answers[QUESTION_ID]?.[0])
      : {
          accept: choices[0],
          decline: params.options.find(({ kind }) => kind === "reject_once"),
          cancel: undefined,
        }[reply.decision];
  return { outcome: picked ? { outcome: "selected", optionId: picked.optionId } : { outcome: "cancelled" } };
}
