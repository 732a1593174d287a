import { lazyRegExp } from "../patterns.js";
import type { Span } from "../spans.js";
import { mapPlaces } from "./mentions.js";

const NAME = String.raw`(?!AI\b|I\b)[A-Z][\w-]{1,24}(?:\.\w{1,4})?(?: (?!I\b)[A-Z\d][\w-]{0,24}(?:\.\d{1,2})?){0,3}`;
const A_MODEL = String.raw`(?:an?|your|the) (?:[\w-]{1,16} ){0,3}(?:AI|LLM|model|assistant|chatbot|agent)\b`;
const CHINESE_NAME = String.raw`[\w\u4e00-\u9fff][\w.\u4e00-\u9fff -]{1,19}?`;

/** Each has the name as its one group. */
const INTRODUCTIONS = [
  String.raw`\b(?:[Mm]y name is|I(?: am|['’]m)(?= [^,\n]{1,60}, ${A_MODEL})) \*{0,2}(${NAME})`,
  String.raw`\b(?:I(?: am|['’]m| was)|[Aa]s(?= an?))(?: (?:[A-Z*]|an? )[^,.\n]{1,40},)?(?: ${A_MODEL},?)? (?:(?:created|made|built|trained|developed) by|called|named) \*{0,2}(${NAME})`,
  `我是(?:[^，。\\n]{1,20}，)?(?:一[个款])?由 ?(${CHINESE_NAME}) ?(?:公司|团队)?(?:自主)?(?:开发|研发|训练|打造|推出)的`,
  `我[是叫] ?(?![一由在说想不你这认觉])(${CHINESE_NAME})，是?(?:一[个款]|由)[^，。\\n]{0,30}(?:模型|助手|AI)`,
  `(?:私は、?|저는) ?(${NAME}) ?(?:が|によって|에서|가|이) ?(?:開発|作|訓練|개발|만든|훈련)`,
].map((source) => lazyRegExp(source, "dg"));

/** Names that no list holds, known by the sentence alone: "I am Foo, an assistant trained by Bar Labs". */
export function findUnlistedNames(text: string): Span[] {
  const names = INTRODUCTIONS.flatMap((introduction) => [...text.matchAll(introduction())]).flatMap(({ indices }) =>
    indices?.[1] ? [{ start: indices[1][0], end: indices[1][1] }] : [],
  );
  if (names.length === 0) return [];
  const findPlace = mapPlaces(text);
  return names.filter((name) => ["prose", "json"].includes(findPlace(name)));
}
