import { createCliBackend } from "../../../src/seats/cli/backend.js";
import { OUTPUT_FORMATS } from "../../../src/seats/schemas/cli.js";
import { describeBackend } from "../../support/conformance.js";
import { sandbox } from "../../support/sandbox.js";

for (const format of OUTPUT_FORMATS) {
  describeBackend(`a ${format} CLI seat`, ({ answer, rejectKey, hang }) => {
    const box = sandbox();
    const refusal = rejectKey && { stdout: "", stderr: "error: 401 Invalid Authentication\n", exit: 1 };
    const seat = box.seat("one", {
      format,
      transport: format === "kimi-jsonl" ? "argv" : "stdin",
      text: answer,
      hang,
      ...refusal,
    });
    return {
      backend: createCliBackend(seat, { host: box.host, maxOutputBytes: 2_000_000 }),
      prompts: () => box.calls("one").map(({ prompt }) => prompt),
      busy: () => box.survivors().length > 0,
    };
  });
}
