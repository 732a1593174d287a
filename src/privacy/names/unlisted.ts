import { lazyRegExp } from "../patterns.js";
import type { Span } from "../spans.js";

const NAME = String.raw`(?!Peer\b|AI\b|I\b)[A-Z][\w-]{1,24}(?:\.\w{1,4})?(?: (?!I\b|Peer\b)[A-Z\d][\w-]{0,24}(?:\.\d{1,2})?){0,3}`;
const A_MODEL = String.raw`(?:an?|your|the) (?:[\w-]{1,16} ){0,3}(?:AI|LLM|model|assistant|chatbot|agent)\b`;
const MADE_BY = "(?:created|made|built|trained|developed|designed) by";
const CHINESE_NAME = String.raw`(?!Peer|\[)[\w\u4e00-\u9fff][\w.\u4e00-\u9fff -]{1,19}?`;
const CHINESE_MADE = "(?:公司|团队)?(?:自主)?(?:开发|研发|训练|打造|推出)";
const CHINESE_MODEL = "[^，。\\n]{0,12}(?:模型|助手|AI)";

/** Each has the name as its one group, and a hint that spares most texts the cost of compiling it. */
const INTRODUCTIONS = (
  [
    [
      /I(?: am|['’]m) [A-Z*].{1,60}, (?:an?|your|the) /,
      String.raw`\bI(?: am|['’]m) \*{0,2}(${NAME})\*{0,2}, ${A_MODEL}`,
    ],
    [/y name is /, String.raw`\b[Mm]y name is \*{0,2}(${NAME})`],
    [
      /(?:AI|LLM|model|assistant|bot|agent),? (?:\w+ by|from|called|named) /,
      String.raw`\b(?:I(?: am|['’]m)|[Aa]s) (?:[^,.\n]{1,40}, )?${A_MODEL},? (?:${MADE_BY}|from|called|named) \*{0,2}(${NAME})`,
    ],
    [/[a-z] by [A-Z*]/, String.raw`\bI(?: am|['’]m| was) (?:[A-Z][^,\n]{1,30}, )?${MADE_BY} \*{0,2}(${NAME})`],
    [/私は/, `私は、? ?(${NAME}) ?社?(?:が|によって)(?:開発|作|訓練|トレーニング)`],
    [/저는/, `저는 (${NAME})(?:에서|가|이) (?:개발|만든|훈련)`],
    [/我是/, `我是(?:[^，。\\n]{1,20}，)?(?:一[个款])?由 ?(${CHINESE_NAME}) ?${CHINESE_MADE}的`],
    [
      /我[是叫]/,
      `我(?:是|叫) ?(?!一|由|在|说|想|不|你|这|认为|觉得)(${CHINESE_NAME})，(?:是)?(?:一[个款]|由)[^，。\\n]{0,20}?${CHINESE_MODEL}`,
    ],
  ] as const
).map(([hint, source]) => ({ hint, introduction: lazyRegExp(source, "dg") }));

/** Names that no list holds, known by the sentence alone: "I am Foo, an assistant trained by Bar Labs". */
export function findUnlistedNames(text: string): Span[] {
  return INTRODUCTIONS.filter(({ hint }) => hint.test(text)).flatMap(({ introduction }) =>
    [...text.matchAll(introduction())].flatMap(({ indices }) => {
      const name = indices?.[1];
      return name ? [{ start: name[0], end: name[1] }] : [];
    }),
  );
}
