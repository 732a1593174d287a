import { readFileSync } from "node:fs";
import type * as z from "zod";

const MEGABYTE = 1_000_000;

export function readRows<Row>(path: string, schema: z.ZodType<Row>): Row[] {
  const lines = readFileSync(path, "utf8").split("\n");
  return lines.filter((line) => line.trim() !== "").map((line) => schema.parse(JSON.parse(line)));
}

export function share(count: number, total: number): string {
  return `${count} of ${total} (${total ? ((100 * count) / total).toFixed(1) : "0.0"}%)`;
}

function cpuMs(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000);
}

/** Times a rule on texts made of one repeated unit. Linear time shows as four times the cost for four times the text. */
export function printScaling(name: string, run: (text: string) => unknown, units: string[]): void {
  console.log(`\n${name}: CPU ms for 0.5 MB, 2 MB`);
  for (const unit of units) {
    const times = [0.5, 2].map((size) => {
      const text = unit.repeat(Math.ceil((size * MEGABYTE) / unit.length));
      return String(cpuMs(() => run(text))).padStart(6);
    });
    console.log(`${times.join("")}  ${JSON.stringify(unit).slice(0, 70)}`);
  }
}
