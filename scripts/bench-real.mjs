import { runWithRealTools } from "./real-tools.mjs";

runWithRealTools(["--import", "tsx", "bench/real.ts", ...process.argv.slice(2)]);
