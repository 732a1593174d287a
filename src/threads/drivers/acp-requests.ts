import type { PermissionOption, RequestPermissionRequest, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import type { Reply } from "../../contracts/backend.js";
import { textIn } from "./acp-turn.js";
import type { AgentRequest } from "./driver.js";

const QUESTION_ID = "1";

/** The protocol has no questions, so agents offer each possible answer as another way to allow a tool call. */
function choicesIn({ options }: RequestPermissionRequest): PermissionOption[] {
  return options.filter(({ kind }) => kind === "allow_once");
}

export function readPermissionRequest(params: RequestPermissionRequest): AgentRequest {
  const summary = [params.toolCall.title, textIn(params.toolCall)].filter(Boolean).join(": ") || "Use a tool";
  const options = choicesIn(params).map(({ name }) => name);
  const questions = options.length > 1 ? [{ id: QUESTION_ID, question: summary, options, closed: true }] : undefined;
  return { method: "session/request_permission", params, summary, questions };
}

/** An `always` option is never picked: the user answered this one request. */
export function permissionResponse(params: RequestPermissionRequest, reply: Reply): RequestPermissionResponse {
  const choices = choicesIn(params);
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
