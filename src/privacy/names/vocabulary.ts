/** The words from which several cues are built. */
import { anyOf, stems, words } from "../patterns.js";

/** The spaces, emphasis and quote marks that may stand between a name and its cue. */
export const OPENING = String.raw`[ \t\u00a0*_"'“‘«„「『【\[\x60]{0,6}`;
export const CLOSING = String.raw`(?:[*_"”»」』】\]\x60]|['’](?![a-z])){0,4}`;
export const SENTENCE_START = String.raw`(?:^|[.!?。！？:,，—–] ?)[ \t*_>#-]{0,8}`;

export const I_AM = words("i am|i['’]m|i was|i have been|i['’]ve been|i remain");
/** "Abroad" is any language but English. */
export const I_AM_ABROAD = anyOf(
  words(
    "je suis|j['’]ai été|ich bin|bin ich|ich wurde|wurde ich|soy|fui|he sido|sou|io sono|sono stat[oa]|sóc|sunt un|am fost",
    "ik ben|ben ik|jag är|jeg er|olen|jestem|zostałem|zostałam|jsem|ja som|ja sam|mi estas|είμαι|я|аз съм",
    "saya|aku|tôi là|mình là|tôi được|ako si|ako ay|mimi ni",
  ),
  "我(?:就|正|其实|其實)?是(?![说說想指在]|建议|觉得|认为)|我由|我来自|我來自|我基于|我基於|本人是|私は|わたしは|僕は|저는|나는|أنا|انا|אני|मैं|আমি|ฉันคือ|ผมคือ|ฉันเป็น|ผมเป็น",
);
export const MY_NAME = anyOf(
  words(
    "my (?:\\w{1,12} )?(?:name|version)(?: is|['’]s)|call me|i go by|i identify as|know me as|speaking as|answering as|signing off as",
    "my (?:\\w{1,12} )?(?:identity|role|nature|existence|capacity|self|perspective) as",
    "you(?: are|['’]re) (?:now )?(?:talking|speaking|chatting|working|interacting) (?:to|with)",
    "je m['’]appelle|mon nom est|ich hei(?:ß|ss)e|mein name ist|hier (?:ist|spricht)|me llamo|mi nombre es|me chamo",
    "chamo-me|meu nome é|mi chiamo|il mio nome è|mijn naam is|ik heet|jag heter|jeg hedder|jeg heter|nimeni on",
    "nazywam się|mam na imię|jmenuji se|mă numesc|numele meu este|a nevem|adım|ismim|ονομάζομαι|με λένε",
    "меня зовут|мо[её] имя|моя версия|мене звати|мене звуть|nama saya|tên (?:của )?tôi là|tôi tên là|jina langu ni",
  ),
  "我叫|叫我|(?<=我是[^。\\n]{1,20})，(?:英文|中文)名[是叫为]?|我的名字[是叫]|我的(?:名称|版本|型号)是|我的身份是|这里是|這裡是|私の名前は|제 이름은|اسمي|اسم من|نام من|שמי|קוראים לי|मेरा नाम|আমার নাম|(?:ฉัน|ผม)ชื่อ",
);

export const AI_NOUN = anyOf(
  words("ai|a\\.i|ia|ki|ии|ші|si|llm|bot|chatbot|agent|program|cli"),
  "model|modèle|модел|malli|μοντέλο|mô hình|assist[ae]n|asist[ae]n|asystent|avustaja|ассистент|асистент|помощник|trợ lý",
  "intelligen|inteligen|интеллект|нейросет|yapay zek|kecerdasan|tekoäly",
  "模型|助手|助理|人工智[能慧]|智能体|モデル|アシスタント|人工知能|모델|어시스턴트|인공지능|نموذج|مساعد|ذكاء|مدل|دستیار|מודל|עוזר|בינה|मॉडल|सहायक|মডেল|โมเดล|ผู้ช่วย",
);
export const MADE = words(
  "created|made|built|trained|developed|designed|programmed|fine-?tuned|shaped|taught|aligned|provided|released|powered",
);
export const MADE_ABROAD = anyOf(
  stems(
    "créé|développ|entraîn|conçu|entwickel|trainier|erstell|erschaff|cread|cre[óo] |desarroll|entrena|diseñad|criad",
    "desenvolv|treinad|creat[oa]|svilupp|addestrat|dezvolt|antrenat|ontwikkel|gemaakt|getraind|skapa|utveckl|udvikl|utvikl",
    "stworz|opracow|wytrenow|vytvoř|vyvin|kehit|fejleszt|geliştir|eğitil|oluşturul|δημιουργ|αναπτ|εκπαιδ",
    "созда|разработ|обуч|створ|розроб|dibuat|dikembangkan|dilatih|diciptakan|phát triển|tạo ra|huấn luyện",
  ),
  "开发|開發|研发|研發|训练|訓練|创建|创造|打造|推出|開発|作成|作られ|개발|만든|훈련|تطوير|طور|تدريب|توسعه|ساخته|פות[חה]|פיתח|נוצר|विकसित|बनाया|प्रशिक्षित|พัฒนา|สร้าง",
);
