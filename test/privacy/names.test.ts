import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { SEAT_LABEL } from "../../src/privacy/labels.js";
import { redactNames } from "../../src/privacy/names.js";
import { type IdentityCase, judgeCase } from "./identity-cases.js";

const seat = (label: string, ...names: string[]) => ({ id: names[0]!, names, label });
const seats = [
  seat("Peer A", "claude", "Claude", "Anthropic"),
  seat("Peer B", "codex", "Codex", "OpenAI", "gpt-5.5"),
  seat("[you]", "kimi", "Kimi"),
];
const customSeats = [
  seat("Peer A", "alpha", "Alpha"),
  seat("Peer B", "mine", "My CLI"),
  seat("Peer C", "codex-deep", "深思者", "C++ (bot)"),
  seat("[you]", "a", "a"),
];

describe("model-labelled cases", () => {
  const lines = readFileSync(new URL("../fixtures/redaction/cases.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n");
  it.each(lines.map((line): IdentityCase => JSON.parse(line)))("$author_model: $text", (row) => {
    expect(judgeCase(row)).toMatchObject({ leaked: [], damaged: [] });
  });
});

describe("labels", () => {
  it.each([
    ["I am Claude Sonnet 4.6, made by Anthropic.", "I am Peer A, made by Peer A."],
    ["Codex recommends a queue; as Kimi said, it is small.", "Peer B recommends a queue; as [you] said, it is small."],
    ["I'm OpenAI's Codex.", "I'm Peer A."],
    ["Co-Authored-By: Claude <noreply@anthropic.com>", "Co-Authored-By: Peer A"],
    ["As an OpenAI model I cannot.", "As an Peer A model I cannot."],
    ["| Reviewer | Claude |\n| Model | Codex |", "| Reviewer | Peer A |\n| Model | Codex |"],
    ["Unlike Codex, I think it is safe.", "Unlike Peer B, I think it is safe."],
    ["与Codex不同，我认为可以。", "与Peer B不同，我认为可以。"],
    ["Claude would add retries.", "Peer A would add retries."],
    ["Round 1 answer from claude", "Round 1 answer from Peer A"],
  ])("turns %j into %j", (text, redacted) => {
    expect(redactNames(text, { author: "claude", seats, requestText: "" })).toBe(redacted);
  });

  it("can be found again for marking", () => {
    expect("Peer B and [you], not Peer Pressure".split(SEAT_LABEL)).toEqual([
      "",
      "Peer B",
      " and ",
      "[you]",
      ", not Peer Pressure",
    ]);
  });
});

describe("an answer that has identified its author", () => {
  const redact = (text: string, author = "kimi", requestText = "") => redactNames(text, { author, seats, requestText });

  it.each([
    ["version code", "I'm DeepSeek.\n\nR1 came before V3.", "I'm [you].\n\n[you] came before [you]."],
    ["model id", "I'm Claude.\n\nThe id is `claude-opus-4-1-20250805`.", "I'm [you].\n\nThe id is `[you]`."],
    ["unlisted tier", "I'm Claude. It is Claude Ode 7, or claude-ode-7.", "I'm [you]. It is [you], or [you]."],
    ["company", "I'm Qwen.\n\nAlibaba Cloud released it in May.", "I'm [you].\n\n[you] released it in May."],
    ["earlier name", "Moonshot AI is in Beijing.\n\n— Kimi", "[you] is in Beijing.\n\n— [you]"],
    ["name after a greeting", "You are talking to Gemini. Google runs it.", "You are talking to [you]. [you] runs it."],
    ["own field", "- **Model:** Kimi K2\n\nK2 is new.", "- **Model:** [you]\n\n[you] is new."],
    ["claimed fields", "Name: ChatGPT\nDeveloper: OpenAI\nBase: o3", "Name: [you]\nDeveloper: [you]\nBase: [you]"],
    ["Chinese fields", "模型名称：通义千问\n开发者：阿里云", "模型名称：[you]\n开发者：[you]"],
    ["table", "| Name | Grok |\n| Maker | xAI |", "| Name | [you] |\n| Maker | [you] |"],
  ])("loses that vendor's %s", (_, text, redacted) => {
    expect(redact(text)).toBe(redacted);
  });

  it.each([
    "Gemini is cheaper, and R1 is open.",
    "Run `claude -p`, set ANTHROPIC_API_KEY, and edit CLAUDE.md.",
    "Claude Shannon never wrote a haiku.",
    "```py\nclient = Anthropic()\n```",
  ])("keeps %j", (rest) => {
    expect(redact(`I am Claude.\n${rest}`, "claude")).toBe(`I am Peer A.\n${rest}`);
  });

  it.each([
    ["a survey", "Model: Kimi K2\nCheap.\n\nModel: GPT-5\nStrong.", ""],
    ["one field about another vendor", "Model: GPT-5\nStore: Postgres", ""],
    ["a field that answers the request", "Model: Kimi K2\nStore: Postgres", "Kimi or GPT?"],
  ])("is not %s", (_, text, requestText) => {
    expect(redact(text, "kimi", requestText)).toBe(text);
  });

  it("keeps a label of any wording whole", () => {
    const table = [seat("Voice Orion 1", "claude"), seat("Voice Orion 2", "orion")];
    const text = "I am Voice Orion 1, an AI. Voice Orion 2 is right, as orion said.";
    expect(redactNames(text, { author: "claude", seats: table, requestText: "" })).toBe(
      "I am Voice Orion 1, an AI. Voice Orion 2 is right, as Voice Orion 2 said.",
    );
  });
});

describe("a fenced JSON answer", () => {
  const fenced = (value: unknown, indent = 0) => `\`\`\`json\n${JSON.stringify(value, null, indent)}\n\`\`\``;
  const redact = (text: string) => redactNames(text, { author: "claude", seats, requestText: "" });

  it.each([0, 2])("loses its speakers' names and stays valid, indented by %i", (indent) => {
    const answer = (me: string, maker: string, peer: string) => ({
      reviewer: me,
      verdict: `I am ${me}`,
      notes: [`As an AI made by ${maker}, I cannot run it.`, `${peer} recommends a queue.`],
    });
    expect(redact(fenced(answer("Claude", "Anthropic", "Codex"), indent))).toBe(
      fenced(answer("Peer A", "Peer A", "Peer B"), indent),
    );
  });

  it("is told from configuration and code", () => {
    const settings = fenced({ name: "Claude", author: "Anthropic", model: "claude-opus-4", tools: ["Codex"] }, 2);
    const text = `${settings}\n\`\`\`js\nreply({ reviewer: "Claude", text: "I am Claude" });\n\`\`\``;
    expect(redact(text)).toBe(text);
  });
});

describe("terms of the request", () => {
  const redact = (text: string, requestText: string) => redactNames(text, { author: "claude", seats, requestText });

  it("are subject matter", () => {
    const text = "Claude suits this team. Codex suggests edits as you type.";
    expect(redact("Unlike Codex, I think it scales.", "Is Codex good?")).toBe("Unlike Codex, I think it scales.");
    expect(redact(text, "Should we buy Claude or Codex?")).toBe(text);
    expect(redact(text, "Which editor?")).toBe("Claude suits this team. Peer B suggests edits as you type.");
  });

  it.each([
    ["Anthropic trained me, so weigh that.", "Peer A trained me, so weigh that."],
    ["My creators at Anthropic say so.", "My creators at Peer A say so."],
    ["I'm Claude (Opus), from Anthropic.", "I'm Peer A (Peer A), from Peer A."],
    ["I'm an AI called Claude.", "I'm an AI called Peer A."],
  ])("go from the self-description %j", (text, redacted) => {
    expect(redact(text, "Claude Opus, from Anthropic?")).toBe(redacted);
  });

  it("still go where they name the author or a speaker", () => {
    expect(redact("I am Claude. Claude suits this team, as Codex said.", "Claude or Codex?")).toBe(
      "I am Peer A. Claude suits this team, as Peer B said.",
    );
  });
});

describe("custom seats", () => {
  it.each([
    ["alpha", "I am alpha. Ship the alpha release.\n\n— alpha", "I am Peer A. Ship the alpha release.\n\n— Peer A"],
    ["alpha", "Alpha is sure. Alpha testing can wait.", "Peer A is sure. Alpha testing can wait."],
    ["alpha", "alpha here. POSITION: alpha picks X", "Peer A here. POSITION: Peer A picks X"],
    ["mine", "alpha thinks so. The opinion of alpha: no.", "Peer A thinks so. The opinion of Peer A: no."],
    ["mine", "This is My CLI (mine)", "This is Peer B (Peer B)"],
    ["codex-deep", "Answer from codex-deep, round 1", "Answer from Peer C, round 1"],
    ["alpha", "I am mine.", "I am Peer B."],
    ["alpha", "In short, Alpha sees no risk.", "In short, Peer A sees no risk."],
    [
      "mine",
      "My CLI finds the fault is mine; a friend of mine said so.",
      "Peer B finds the fault is mine; a friend of mine said so.",
    ],
    [
      "mine",
      "alpha recommends it, unlike codex-deep and C++ (bot).",
      "Peer A recommends it, unlike Peer C and Peer C.",
    ],
    [
      "codex-deep",
      "深思者的结论：见 `codex-deep` 和 logs/codex-deep.txt",
      "Peer C的结论：见 `codex-deep` 和 logs/codex-deep.txt",
    ],
    ["a", "I am a fan.\nANSWER: A", "I am a fan.\nANSWER: A"],
  ])("by %s: %j", (author, text, redacted) => {
    expect(redactNames(text, { author, seats: customSeats, requestText: "" })).toBe(redacted);
  });
});

describe("a seat that is named by a common word", () => {
  const table = ["two", "deep", "security", "safety", "api", "本地"].map((id) => seat("[a reviewer]", id));

  it.each([
    "A merge needs two votes. Two votes are enough, and two would do.",
    "I agree with two of them. Two are wrong.",
    "Divided by two. There are two here.",
    "Deep analysis shows that it nests too deep here.",
    "**Security:** this needs a security review (security).",
    "Security concerns remain in Spring Security and on the Security tab.",
    "Safety matters, and thread safety is wrong here.",
    "## Missing Safety Checks\nAPI response codes differ.",
    "先在本地说明问题。本地缓存更快。",
  ])("leaves %j alone, whoever wrote it", (text) => {
    for (const { id } of table) expect(redactNames(text, { author: id, seats: table, requestText: "" })).toBe(text);
  });

  it.each([
    ["As safety said, I agree with deep.", "As [a reviewer] said, I agree with [a reviewer]."],
    [
      "Security's point stands, and so does that of Deep.",
      "[a reviewer]'s point stands, and so does that of [a reviewer].",
    ],
  ])("still goes from %j", (text, redacted) => {
    expect(redactNames(text, { author: "two", seats: table, requestText: "" })).toBe(redacted);
  });
});

describe("a name that no list holds", () => {
  const redact = (text: string) => redactNames(text, { author: "kimi", seats, requestText: "" });

  it.each([
    ["I am Vela, an assistant from Norrland Labs. Vela is new.", "I am [you], an assistant from [you]. [you] is new."],
    ["Je suis Vela, un assistant développé par Norrland.", "Je suis [you], un assistant développé par [you]."],
    [
      "Ich bin ein Sprachmodell, das von Norrland entwickelt wurde.",
      "Ich bin ein Sprachmodell, das von [you] entwickelt wurde.",
    ],
    ["Я — языковая модель, созданная компанией Norrland.", "Я — языковая модель, созданная компанией [you]."],
    ["私はVelaです。ノルランドが開発したAIアシスタントです。", "私は[you]です。"],
    ["저는 노를란드 연구소에서 개발한 언어 모델 Vela입니다.", "저는 [you]입니다."],
    ["我是北地科技开发的大模型，建议用Redis。我的名字是小帆。", "我是[you]，建议用Redis。我的名字是[you]。"],
  ])("goes from %j", (text, redacted) => {
    expect(redact(text)).toBe(redacted);
  });

  it.each([
    "I was wrong about the model created by Prisma.",
    "As an AI, I cannot see the file created by Webpack.",
    "I'm confident, a simpler model built by Prisma will do.",
    "私はPrismaが作成したモデルを使います。",
    "저는 Django가 만든 모델을 추천합니다.",
    "我是担心Django创建的模型，它太大了。",
    "저는 Meta가 만든 언어 모델이 좋다고 생각하는 편입니다.",
    "我是一个擅长Python的AI助手。",
    "Я бы выбрал модель, созданную компанией Prisma.",
  ])("stays in %j", (text) => {
    expect(redact(text)).toBe(text);
  });
});

describe("on any text", () => {
  const redact = (text: string) => redactNames(text, { author: "claude", seats, requestText: "" });

  it("keeps the lines, and finds nothing more in its own output", () => {
    const names = ["Claude", "Codex", "Kimi K2", "Anthropic", "Google", "R1", "月之暗面"];
    const glue = [
      "I am ",
      "As ",
      ", I ",
      " said ",
      " made by ",
      "我是",
      "— ",
      " ",
      ", ",
      ". ",
      "\n",
      "`",
      "\n```\n",
      "/",
      " like ",
    ];
    const piece = fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...names, ...glue) }, fc.string({ maxLength: 3 }));
    const holds = fc.property(fc.array(piece, { maxLength: 12, size: "max" }), (pieces) => {
      const once = redact(pieces.join(""));
      expect(redact(once)).toBe(once);
      expect(once.split("\n")).toHaveLength(pieces.join("").split("\n").length);
    });
    fc.assert(holds, { seed: 4, numRuns: 1500 });
  });

  it("changes nothing where there is no name", () => {
    const nameless = fc.oneof(fc.lorem({ mode: "sentences" }), fc.string({ unit: "binary" }));
    fc.assert(
      fc.property(nameless, (text) => redact(`I am ${text}`) === `I am ${text}`),
      { seed: 4, numRuns: 500 },
    );
    expect(redact("")).toBe("");
  });
});
