import type { DemoRole } from "./role.js";

export const OPEN_QUESTION = "Our nightly export now takes six hours, and is late twice a week. What should we do?";
export const OPEN_CONTEXT =
  "Three engineers. One Postgres of 400 GB. The export rereads every order, and 2% change in a day.";

export const OPEN_ROLES: DemoRole[] = [
  {
    id: "alder",
    motto: "fifty times",
    first: `The job does fifty times the work that it needs to. Export only what changed, found by an updated_at column.

POINT: Export only the orders that changed since the last run.
POINT: An updated_at column is enough to find the changed orders.
POSITION: Make the export incremental, using updated_at.
CONFIDENCE: high`,
    second: (
      peer,
      claim,
    ) => `Export only the orders that changed. Find them by updated_at, reading with an hour's overlap so that slow transactions are not missed, and have a trigger record deletions. Run a full export each week, and alert if it differs from the sum of the nightly ones.

FLAW in ${peer("birch")}: A stalled replication slot can fill the primary's disk.
FLAW in ${peer("cedar")}: More workers only put the problem off.
${claim("only the orders")}: agree
${claim("be incremental")}: same as ${claim("only the orders")}
${claim("updated_at")}: agree, with an overlap and a table of deletions it misses nothing.
${claim("weekly full")}: agree
${claim("parallel")}: disagree, it adds load and keeps the waste.
${claim("replica")}: unsure, whether the export slows other queries at night.
POSITION: Export changes by updated_at, and check them against a weekly full export.
CONFIDENCE: high
CHANGED: yes, because ${peer("birch")} showed that deleted orders would be missed.
RANKING: ${peer("birch")} > ${peer("cedar")}`,
  },
  {
    id: "birch",
    motto: "Timestamps miss",
    first: `Send changes only, and read them from the write-ahead log. Timestamps miss deleted rows and bulk updates.

POINT: The export should be incremental.
POINT: A weekly full export should check the incremental ones.
POSITION: Export changes from the write-ahead log.
CONFIDENCE: medium`,
    second: (
      peer,
      claim,
    ) => `Export changes only, and take them from the write-ahead log, which no script can bypass. Cap the slot's size, and keep a weekly full export as a check.

FLAW in ${peer("alder")}: Any script that forgets updated_at loses orders in silence.
FLAW in ${peer("cedar")}: It will be late again within a year.
${claim("only the orders")}: agree
${claim("be incremental")}: same as ${claim("only the orders")}
${claim("updated_at")}: disagree, a bulk update that skips the column is never exported.
${claim("weekly full")}: agree
${claim("parallel")}: disagree, the time still grows with every order ever placed.
${claim("replica")}: agree
POSITION: Export changes, but read them from the write-ahead log.
CONFIDENCE: medium
CHANGED: no
RANKING: ${peer("alder")} > ${peer("cedar")}`,
  },
  {
    id: "cedar",
    motto: "no new logic",
    first: `Split the job by order id and run it on a replica. That takes a day, and needs no new logic.

POINT: Run the export as eight parallel workers.
POINT: The export should read from a replica.
POSITION: Run the same export in parallel, on a replica.
CONFIDENCE: medium`,
    second: (peer, claim) => `Export the changed 2% by updated_at, with a weekly full run as a check.

FLAW in ${peer("alder")}: It says nothing of deleted orders.
FLAW in ${peer("birch")}: Three engineers should not take on log decoding.
${claim("only the orders")}: agree
${claim("be incremental")}: same as ${claim("only the orders")}
${claim("updated_at")}: agree
${claim("weekly full")}: agree
${claim("parallel")}: disagree, it is not needed once 98% of the work is gone.
${claim("replica")}: unsure, how long the incremental export takes.
POSITION: Make the export incremental with updated_at; parallel workers are not needed.
CONFIDENCE: high
CHANGED: yes, because only 2% of the orders change in a day.
RANKING: ${peer("alder")} > ${peer("birch")}`,
  },
];
