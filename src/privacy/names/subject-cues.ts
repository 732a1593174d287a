/** The signs that a name is what a text is about. */
import { anyOf, containing, followedBy, precededBy, stems, words } from "../patterns.js";
import type { Span } from "../spans.js";
import { CLOSING, OPENING } from "./vocabulary.js";

const tokenBefore = precededBy(/\w[_.-]|[\\@$=]|[a-z\d.~:]\/|(?:^|[\s"'([])(?:--?|\.|\/)|\b(?:import|install) /);
const tokenAfter = followedBy(/_[a-zA-Z\d]|\.[a-zA-Z]|[\\=@]|\/(?![A-Z])|\((?![A-Z\u0080-\uffff])|::/);
const hyphenated = followedBy(/-[a-zA-Z]/);
const quoteBefore = precededBy(`["']`);
const quoteAfter = followedBy(`["']`);

/** Part of a path, a URL, a flag or an identifier, or a string in code that has no fence. */
export function inToken(text: string, { start, end }: Span): boolean {
  if (tokenBefore(text, start) || tokenAfter(text, end)) return true;
  const lowerCase = /[a-z]/.test(text.charAt(start));
  return lowerCase && (hyphenated(text, end) || (quoteBefore(text, start) && quoteAfter(text, end)));
}

/** "Claude Shannon", "Google Maps", "阿里云 OSS", "克劳德·香农". */
export const inLongerName = followedBy(
  / (?!I\b|Peer\b|Labs?\b|Team\b|Inc\b|Company\b|PBC\b|Group\b|Research\b|Assistant\b)[A-ZÀ-ÖØ-Þ]|[·・]|(?<=[\u4e00-\u9fff])[A-Z]{2}| [А-Я]/,
);
/** "I am Claude Shannon's biggest fan", "I'm a Gemini user". */
export const namesSomeoneElse = followedBy(
  / (?!Lab|Cloud|Group|Team)[A-Z][a-zà-ÿ]{2,20}['’]s|(?:['’]s)? (?:user|fan|customer|subscriber)\b/,
);

/** "the Codex", "a mysterious codex", "a friend of mine". */
export const afterDeterminer = precededBy(
  `(?:${words("an?|the|this|that|these|each|every|its|his|her|their|our|your|some")}(?: [a-z-]{2,14}){0,2}|${words("of")}) `,
);
export const afterArticle = precededBy(`${words("an?|the")} (?:(?:last|lost|old|great|first) )?`);

const usedOrCompared = precededBy(
  anyOf(
    words(
      "like|unlike|such as|including|e\\.g\\.,?|than|versus|vs\\.?|over|not|nor|or|instead of|between|via",
      "us(?:e[sd]?|ing)|tr(?:y|ied)|pick|choose|prefer|call(?:ing)?|ask(?:ed|ing)?|run(?:ning)?|adopt|keep|drop|buy|access|search|browse|test(?:ed)?",
      "comme|wie|statt|utilise[rz]?|usar|вместо|чем|использ[а-я]{2,6}",
    ),
    "使用|调用|調用|选择|选用|采用|接入|换成|改用|部署[在到]|放在|访问|[用选比像如或]|不是|而非",
  ),
  "(?: the)?",
  OPENING,
);
const productNoun = followedBy(
  CLOSING,
  "(?:['’]s)?",
  anyOf(
    `[ -]${words(
      "apis?|sdks?|keys?|clients?|accounts?|subscriptions?|pricing|prices?|plans?|docs|documentation|endpoints?|library|package",
      "models?|integration|provider|backend|support|users?|app|tokens?|context|rate|compatible|based|style|embeddings?|search|cloud|seats?",
    )}`,
    " ?的? ?(?:api|sdk|接口|价格|定价|文档|账号|服务|搜索|地图|上|比|更|等)",
    " (?:vs|versus|or|over|is an?|was an?|est une?|ist eine?|es una?|é uma?|è una?)\\b| [—-] это|是一|とは",
    " ?(?:は|を|より|을|를|보다)",
  ),
);

/** "tools like ChatGPT", "pick Claude", "the OpenAI API". */
export function usedAsProduct(text: string, { start, end }: Span): boolean {
  return usedOrCompared(text, start) || productNoun(text, end);
}

const softwareVerb = followedBy(
  CLOSING,
  "(?: (?:also|only|still|often|never|will|may|can|cannot|does not|doesn['’]t|[a-z]{2,12}ly))? ",
  words(
    "(?:return|expect|accept|reject|require|emit|run|read|load|call|send|stream|store|log|parse|ignore|truncate|throw)s",
    "(?:charge|bill|limit|expose|provide|allow|let|use|need|work|fail|time|generate|produce|hallucinate|ship|lack)s|caches|retries",
    "tends|struggles|refuses|performs|scores|comes with",
  ),
);
const inCondition = precededBy(words("if|when|whenever|once|until|whether"), OPENING);
const actedOn = precededBy(
  anyOf(
    words(
      "azure|let|have|tell|give|enable|install|replace|configure|(?:version|snapshot|instance|output|use|cost)s? of",
    ),
    String.raw`(?:option|approach|plan|方案) ?\w[:：.]|[把将给让对到]`,
  ),
  OPENING,
);

/** "Claude returns a tool call", "when Codex times out": what a program does or undergoes, as against what a speaker holds. */
export function actsAsSoftware(text: string, { start, end }: Span): boolean {
  return softwareVerb(text, end) || inCondition(text, start) || actedOn(text, start);
}

/** Whether a sentence is about wiring a model into a system. */
export const isTechnical = containing(
  anyOf(
    words(
      "requests?|prompts?|endpoints?|headers?|timeouts?|retries|quotas?|rate limits?|sandbox|json|streaming|outages?",
      "embeddings?|tokeni[sz]er|fine-tuning|inference|gpus?|weights|licen[cs]e|plugins?|extension|mcp|fallback|proxy|gateway",
    ),
    "调用|请求|超时|限流|部署|微调|推理|提示词|开源|插件|显存",
  ),
);

/** "works with Claude". Too slight a sign to outweigh a self-description. */
export const afterPreposition = precededBy(words("with|on|for|to|through|avec|mit|con"), "(?: the)?", OPENING);

export const opensHeading = precededBy(`^#{1,6}`, OPENING);
export const opensItem = precededBy(String.raw`^[ \t]{0,8}(?:[-*+•]|\d{1,2}[.)]|#{1,6}(?: \d\.)?)? ?`, OPENING);

export const givesAdvice = containing(
  anyOf(
    stems(
      "recomm[ae]nd|conseill|aconsej|recomi?end|suggest|prefer|empfehl|consigli|polecam|рекоменд|советую|öner|merekomendasikan",
    ),
    words("usar|usare|utilizar|utiliser|verwenden|nutzen|использовать"),
    "建议|建議|推荐|推薦|勧め|おすすめ|추천|أنصح|ממליץ",
  ),
);

/** Whether a sentence is about products, the industry, or a namesake's world. */
export const isTopical = containing(
  anyOf(
    words(
      "apis?|sdks?|models|llms|tools|products?|compan(?:y|ies)|vendors?|providers?|users|customers|students",
      "prices?|pricing|costs?|cheap(?:er|est)?|expensive|tokens|latency|benchmarks?|context window|faster|slower|better|worse|stronger",
      "released?|launch(?:ed)?|announced|founded|acquired|offers?|supports?|handles|excels|outperforms|available|popular|costs",
      "zodiac|constellation|horoscope|nasa|manuscripts?|codecs?|painter|poets?|he|she|his|him|her|wind",
    ),
    stems("pre[cç]i?o|prix|preis|g[üu]nstig|barat|moins cher|цен[аы]|дешев|компани"),
    String.raw`\b(?:19|20)\d\d\b|\d%|[$€¥|]|价格|成本|便宜|性能|发布|支持|接口|上下文|擅长|料金|価格|가격`,
  ),
);

const hasEnglishWord = containing(
  words(
    "the|and|of|to|is|are|was|that|with|for|it|its|this|has|have|can|by|from|not|how|what|about|you|will|[a-z]{2,12}(?:ing|ed|ly)",
  ),
);
const hasOtherScript = containing(String.raw`[\u0370-\u1dff\u3040-\u30ff\uac00-\ud7af]`, "");
const hasChinese = containing(String.raw`[\u4e00-\u9fff]`, "");

/** The languages whose ways of saying "I" the cues know well. Each is told by its script or its commonest words. */
export const inFamiliarLanguage = containing(
  anyOf(
    words(
      "les|des|est|pour|une|der|die|das|und|ist|nicht|für|el|los|las|que|para|não|uma|che|il|gli|что|для|это|если|нельзя|можно|нужно|не|ses|à|en",
    ),
    String.raw`[\u3040-\u30ff\uac00-\ud7af]`,
  ),
);

/** The cues are fullest for English and Chinese; in another language their absence says little. */
export function inOtherLanguage(sentence: string): boolean {
  if (hasOtherScript(sentence)) return true;
  return !hasChinese(sentence) && !hasEnglishWord(sentence) && sentence.trim().split(" ", 4).length === 4;
}
