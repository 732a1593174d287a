import type { Command } from "commander";
import type { DoctorFlags } from "../actions/doctor.js";
import type { InitFlags } from "../actions/presets.js";
import type { TrustFlags } from "../actions/trust.js";
import { examples, JSON_HELP, withSeatOptions } from "./options.js";

export function declareDoctor(program: Command): void {
  withSeatOptions(program.command("doctor").description("check the config and each seat, with a fix for each problem"))
    .option("--table <name>", "check this named table of the config")
    .option("--live", "also make one tiny real call to each seat")
    .option("--json", JSON_HELP)
    .addHelpText("after", examples("doctor", "doctor --live --seat gemini"))
    .action(async (flags: DoctorFlags) => (await import("../actions/doctor.js")).doctor(flags));
}

export function declareSeats(program: Command): void {
  program
    .command("seats")
    .description("list the presets, which are installed, and your tables")
    .option("--config <file>", "use this config file")
    .option("--json", JSON_HELP)
    .addHelpText("after", examples("seats"))
    .action(async (flags: { config?: string; json?: boolean }) => (await import("../actions/presets.js")).seats(flags));
}

export function declareInit(program: Command): void {
  program
    .command("init")
    .description("write your config file from the CLIs that are installed")
    .option("--force", "replace an existing config file")
    .option("--json", JSON_HELP)
    .addHelpText("after", examples("init"))
    .action(async (flags: InitFlags) => (await import("../actions/presets.js")).init(flags));
}

export function declareTrust(program: Command): void {
  program
    .command("trust")
    .description("show what this repository's config would run, and let it apply")
    .option("-y, --yes", "trust it without asking")
    .option("--revoke", "stop trusting it")
    .option("--json", JSON_HELP)
    .addHelpText("after", examples("trust", "trust --yes"))
    .action(async (flags: TrustFlags) => (await import("../actions/trust.js")).trust(flags));
}
