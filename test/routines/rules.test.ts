import { describe, expect, test } from "vitest";
import { findFailedFilter, parseFilter } from "../../src/routines/filters.js";
import { findFirstTime, findNextTime, parseInterval } from "../../src/routines/schedule.js";

const cron = (text, time_zone = "UTC") => ({ trigger: { type: "cron", cron: text }, time_zone });
const hourly = { trigger: { type: "interval", every_s: 3600 }, time_zone: "UTC" };
const newYork = (text) => cron(text, "America/New_York");

describe("schedules", () => {
  test.each([
    ["a late sweep does not shift an interval", hourly, "03-02T10:00", "03-02T10:04", "03-02T11:00"],
    ["missed intervals are dropped", hourly, "03-02T10:00", "03-04T10:59", "03-04T11:59"],
    ["missed cron times are dropped", cron("@daily"), "03-02T00:00", "03-05T08:00", "03-06T00:00"],
    ["weekdays in a zone", cron("0 9 * * 1-5", "Asia/Shanghai"), "03-06T01:00", "03-06T01:00", "03-09T01:00"],
    ["a time that the clocks skip", newYork("30 2 * * *"), "03-07T07:30", "03-07T07:30", "03-08T07:00"],
    ["a time that comes twice", newYork("30 1 * * *"), "11-01T05:30", "11-01T05:30", "11-02T06:30"],
    ["the same, swept between the two", newYork("30 1 * * *"), "11-01T05:30", "11-01T06:10", "11-02T06:30"],
  ])("%s", async (_, timing, due, now, next) => {
    const at = (time) => new Date(`2026-${time}Z`);
    expect(await findNextTime(timing, at(due), at(now))).toEqual(at(next));
  });

  test("a frequent schedule is never due in the past while the clocks go back", async () => {
    for (let minutes = 0; minutes < 180; minutes += 7) {
      const now = new Date(Date.parse("2026-11-01T04:30Z") + minutes * 60_000);
      const due = new Date(now.getTime() - 20 * 60_000);
      expect((await findNextTime(newYork("*/15 * * * *"), due, now)).getTime()).toBeGreaterThan(now.getTime());
      expect((await findFirstTime(newYork("*/15 * * * *"), now)).getTime()).toBeGreaterThan(now.getTime());
    }
  });

  test.each(["", "daily", "61 * * * *", "* * * * * *", "0 0 30 2 *", "2030-01-01T09:00:00", "09:00"])(
    "%j is refused as a cron schedule",
    (text) => expect(findFirstTime(cron(text), new Date())).rejects.toMatchObject({ code: "bad_usage" }),
  );

  test("intervals need a unit", () => {
    expect(["45s", "1h30m", "2w"].map(parseInterval)).toEqual([45, 5400, 1_209_600]);
    for (const text of ["", "30", "0m", "1.5h", "-1h", "5ms"]) expect(() => parseInterval(text)).toThrow("interval");
  });
});

describe("filters", () => {
  const event = {
    action: "opened",
    pr: { number: 7, draft: false, body: null, labels: [{ name: "bug" }, { name: "ui" }] },
  };

  test.each([
    ["action=opened", true],
    ["action = open", false],
    ["action!=closed", true],
    ["action*=pen", true],
    ["action^=open", true],
    ["action$=open", false],
    ["action~=^(opened|reopened)$", true],
    ["pr.number=7", true],
    ["pr.draft=false", true],
    ["pr.draft", true],
    ["pr.body", false],
    ["pr.missing!=x", true],
    ["pr.labels.name=ui", true],
    ["pr.labels.name!=ui", false],
    ["pr.labels.0.name=ui", false],
    ["constructor", false],
  ])("%s gives %s", (filter, passes) => expect(findFailedFilter([filter], event) === undefined).toBe(passes));

  test.each(["", "=x", "a==b", "a b", "a~=("])("%j is refused", (filter) => {
    expect(() => parseFilter(filter)).toThrow("The filter");
  });
});
