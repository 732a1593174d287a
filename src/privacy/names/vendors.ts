/** A `company` sells much besides models and a `version` could be of anything, so both need more evidence. */
type Role = "model" | "version" | "lab" | "company";

export interface KnownName {
  vendor: string;
  role: Role;
}

/** One row a vendor, with names separated by commas. A name with a star is also an ordinary word. */
const VENDORS: Record<string, Partial<Record<Role, string>>> = {
  anthropic: {
    model: "claude,opus*,sonnet*,haiku*,克劳德,克勞德,クロード,클로드,клод,كلود,קלוד,क्लॉड",
    lab: "anthropic*,антропик,アンソロピック,앤트로픽,앤스로픽,أنثروبيك,אנתרופיק,एंथ्रोपिक",
  },
  openai: {
    model: "chatgpt,chat gpt,gpt,codex*,チャットgpt,챗gpt,чатgpt",
    version: "o1,o3,o4,4o",
    lab: "openai,open ai,オープンai,오픈ai,أوبن إيه آي,ओपनएआई",
  },
  google: {
    model: "gemini,gemma*,bard*,palm*,lamda,ジェミニ,제미나이,제미니,джемини,جيميني",
    lab: "deepmind,google deepmind,google ai",
    company: "google,谷歌,グーグル,구글,гугл,جوجل,غوغل,گوگل,גוגל,गूगल",
  },
  moonshot: { model: "kimi", version: "k1.5,k2", lab: "moonshot*,moonshot ai,moonshotai,月之暗面" },
  alibaba: {
    model: "qwen,qwq,qoder,qodercli,qoderclicn,tongyi,qianwen,通义千问,通義千問,通义灵码,通义,通義,千问,千問",
    lab: "damo academy,达摩院,通义实验室",
    company: "alibaba,alibaba cloud,aliyun,阿里巴巴,阿里云,阿里雲,阿里,アリババ,알리바바,алибаба",
  },
  deepseek: {
    model: "deepseek,deep seek,ディープシーク,딥시크",
    version: "r1,v2*,v3*,v4*",
    lab: "深度求索,幻方,high-flyer*",
  },
  zhipu: { model: "glm,chatglm,智谱清言", lab: "zhipu,zhipuai,z.ai,智谱华章,智谱,智譜" },
  xai: { model: "grok*", lab: "xai,x.ai" },
  meta: { model: "llama*", lab: "meta ai", company: "meta*,facebook,메타*" },
  mistral: { model: "mistral*,mixtral,codestral,devstral,magistral*,le chat*", lab: "mistral ai,mistralai" },
  microsoft: { model: "copilot*,github copilot,phi*,bing chat", company: "microsoft,github,微软,微軟" },
  minimax: { model: "minimax*,海螺*", version: "m1,m2", lab: "稀宇科技" },
  bytedance: { model: "doubao,豆包*,云雀*", company: "bytedance,字节跳动,字節跳動" },
  baidu: { model: "ernie*,文心一言,文心*", company: "baidu,百度" },
  tencent: { model: "hunyuan,混元,元宝*", company: "tencent,腾讯,騰訊" },
  xiaomi: { model: "mimo*", company: "xiaomi,小米*" },
  iflytek: { model: "讯飞星火", company: "iflytek,科大讯飞" },
  stepfun: { lab: "stepfun,阶跃星辰" },
  yi: { model: "yi*", lab: "01.ai,零一万物" },
  baichuan: { model: "baichuan", lab: "百川智能" },
  cohere: { model: "command r", lab: "cohere*" },
  amazon: { model: "nova*,kiro", company: "amazon,亚马逊" },
  nvidia: { model: "nemotron", company: "nvidia,英伟达" },
  ibm: { model: "granite*", company: "ibm" },
  perplexity: { model: "perplexity*" },
  cursor: { model: "cursor*", lab: "anysphere" },
  opencode: { model: "opencode" },
  yandex: { model: "yandexgpt", company: "yandex,яндекс" },
  sber: { model: "gigachat", company: "sber,сбер" },
  lg: { model: "exaone,엑사원", lab: "lg ai research" },
  naver: { model: "hyperclova,clova,클로바", company: "naver,네이버" },
};

const ROLES: readonly Role[] = ["model", "version", "lab", "company"];

export const KNOWN_NAMES = new Map<string, KnownName>();
export const ORDINARY_WORDS = new Set<string>();

for (const [vendor, roles] of Object.entries(VENDORS)) {
  for (const role of ROLES) {
    for (const entry of roles[role]?.split(",") ?? []) {
      const name = entry.replace("*", "");
      KNOWN_NAMES.set(name, { vendor, role });
      if (name !== entry) ORDINARY_WORDS.add(name);
    }
  }
}
