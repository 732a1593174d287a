import { expect, test } from "vitest";
import { threads } from "../../dist/index.js";
import { threadBox } from "../threads/thread-box.js";

test("the client does what the thread commands do", async () => {
  const box = threadBox();
  const here = { cwd: box.project, env: box.env };
  await expect(threads.start("t", "Go", { ...here, sandbx: "read-only" })).rejects.toThrow("sandbx");
  const started = await threads.start("t", "HOLD never", {
    ...here,
    backend: "codex",
    requestTimeout: 60,
    tags: ["a"],
  });
  expect(started).toMatchObject({ status: "running", cwd: box.project, settings: { request_timeout_s: 60 } });
  await box.reached("codex", "HOLD");
  expect((await threads.wait("t", { ...here, timeout: 0 })).status).toBe("running");
  await expect(threads.send("t", "now", here)).rejects.toMatchObject({ code: "busy" });

  await threads.queue("t", "later", here);
  expect(await threads.queue("t", "unwanted", here)).toMatchObject({ delivery: "queued", position: 2 });
  await threads.unqueue("t", 2, here);
  await threads.rename("t", "u", here);
  expect(await threads.steer("u", "rather", here)).toMatchObject({ delivery: "steered", turn_id: started.turn_id });
  expect((await threads.wait("u", here)).turn.text).toBe("heard: HOLD never | rather | later");

  await threads.send("u", "RUN", here);
  const [request] = (await threads.wait("u", here)).requests;
  expect(await threads.answer("u", "decline", here)).toMatchObject({ id: request.id });
  expect((await threads.wait("u", here)).turn.text).toContain("decline");
  box.write("note.txt", "A NOTE");
  await threads.send("u", "HOLD again", { ...here, files: ["note.txt"] });
  await box.reached("codex", "A NOTE");
  await threads.cancel("u", here);
  expect((await threads.status("u", here)).status).toBe("cancelled");
  expect((await threads.read("u", { ...here, last: 2 })).turns.map(({ status }) => status)).toEqual([
    "completed",
    "cancelled",
  ]);

  const list = async (query) => (await threads.list({ ...here, ...query })).map(({ name }) => name);
  expect([await list({ tag: "a", all: true }), await list({ cwd: box.home, here: true })]).toEqual([["u"], []]);
  await threads.remove("u", here);
  expect([await list({}), await threads.shutdown(here)]).toEqual([[], { stopped: true, cancelled: 0 }]);
});
