import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { checkEveryTab, expectText, publish, region, withBrowser } from "./browser.js";

const open = withBrowser();

const TAGS = '</script><script>alert(1)</script><img src=x onerror="alert(2)"><!--<script>';
const ANSWER = `# A title

${TAGS}

<iframe src="/"></iframe><style>body { display: none }</style><meta http-equiv="refresh" content="0;url=/">

![a pixel](https://images.invalid/p.png) ![inline](data:image/svg+xml,x) [script](javascript:alert(3))
[entity](jav&#x61;script:alert(4)) [file](file:///etc/hosts) [relative](//links.invalid/x) [own](api/runs)
[fine](https://links.invalid/a "x\\" onclick=\\"alert(5)") main.py \u202eevil \x1b[2J

| Left | Right |
|---|--:|
| \`<b>\` | 2 |

${"*".repeat(20_000)}deep${"*".repeat(20_000)}

POSITION: ${TAGS}
ANSWER: 2*3*4`;

test.each(["served", "shared"])("on the %s page, an answer is Markdown and never script or a load", async (kind) => {
  const box = sandbox();
  box.config([box.seat("ash", { text: ANSWER }, { label: "<b>Ash</b>" }), box.seat("elm", { stderr: TAGS })]);
  await box.run(["consult", "--request", box.write("request.json", { question: TAGS, short_answer: true })]);
  const page = await open(await publish(box, kind));

  const card = region(page, "<b>Ash</b>");
  await expectText(page.getByRole("heading", { level: 1 })).toBe(TAGS);
  await expectText(card.locator(".position")).toContain("<script>alert(1)</script>");
  await expectText(card.locator(".prose")).toMatch(
    /^A title <\/script>.*\[image not loaded: a pixel\].*\ufffdevil ␛\[2J.*deep$/,
  );
  await expectText(card.locator("td.right")).toBe("2");
  expect(await card.getByRole("link").evaluateAll((links) => links.map(({ href, rel }) => `${href} ${rel}`))).toEqual([
    "https://images.invalid/p.png noopener noreferrer",
    "https://links.invalid/a noopener noreferrer",
  ]);
  await checkEveryTab(page, async () => {
    expect(await page.locator("main :is(script, img, iframe, style, meta, [onclick], [onerror])").count()).toBe(0);
  });
});
