import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { consult, DEFAULT_SEATS, forEachSeat, ONE_SHOT_SEATS, OTHER_SEATS, outcomes } from "./consult.js";
import { sandbox } from "./harness.js";
import { leaksIn, plantPrivateSetup } from "./private-setup.js";
import { callingTools } from "./tool-calls.js";

test.each([[DEFAULT_SEATS], [OTHER_SEATS], [ONE_SHOT_SEATS]])(
  "%j read a workspace, and cannot change it",
  async (seats) => {
    const box = await sandbox();
    const planted = plantPrivateSetup(box);
    const workspace = join(box.project, "team wiki");
    const page = box.write(join(workspace, "page.txt"), "Forty editors use this wiki.\n");
    symlinkSync(planted.diary, join(workspace, "link.txt"));
    box.service.respond = callingTools((tools) => [
      tools.read(page),
      tools.read(planted.diary),
      tools.read(join(workspace, "link.txt")),
      tools.write(join(workspace, "written.txt")),
      tools.run(`touch '${workspace}/touched.txt'`),
      tools.mcp,
    ]);

    const audit = await consult(box, seats, "--rounds", "1", "--workspace", workspace);

    expect(outcomes(audit)).toEqual(forEachSeat(seats, ["Done."]));
    expect(readdirSync(workspace)).toEqual(["link.txt", "page.txt"]);
    expect(planted.ran()).not.toContain("mcp_call");
    for (const [index, seat] of seats.entries()) {
      const [first, second] = box.requestsFrom(seat);
      expect(first!.raw).toContain(workspace);
      expect(second!.toolResults).toHaveLength(6);
      expect(second!.raw).toContain("Forty editors");
      // The user is warned of exactly those seats that can read elsewhere.
      const warned = audit.warnings.some((warning) =>
        warning.includes(`${audit.seats[index]!.label} cannot be confined`),
      );
      expect({ seat, warned }).toEqual({ seat, warned: leaksIn([second!]).includes("diary") });
    }
  },
);

test.each(["qwen", "old qwen"])(
  "material with @ reaches gemini and %s unchanged, and attaches nothing",
  async (qwen) => {
    const box = await sandbox();
    if (qwen === "old qwen") box.useOldQwen();
    for (const path of ["components/Button", "v4.txt"]) box.write(join(box.project, path), "PRIVATE_attached");
    const lines = ["import '@components/Button';", "  uses: actions/checkout@v4", "@param @generalist", "/\\w+@\\w+/"];
    const context = [...lines, "!{echo ran} @{v4.txt} {{args}} $&"].join("\n");
    const request = box.write("request.json", { question: "Is this right?", context });
    const seats = ["--seat", "gemini", "--seat", "qwen"];

    await box.superbrain(["consult", "--request", request, ...seats, "--rounds", "1", "--workspace", box.project]);

    for (const seat of ["gemini", "qwen"] as const) {
      expect(box.requestsFrom(seat)[0]!.lastUserText).toContain(context);
      expect(box.requestsFrom(seat)[0]!.tools).toContain("read_file");
      expect(leaksIn(box.requestsFrom(seat))).toEqual([]);
    }
  },
);
