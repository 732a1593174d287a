// Converts SmolLM2 from Hugging Face's format to llama.cpp's. The usual converter needs PyTorch and is not in
// conda-forge's package; this one knows only a Llama model in BF16, and copies its weights as they are.
import { readFileSync } from "node:fs";
import { join } from "node:path";

const VALUE = { u32: 4, i32: 5, f32: 6, bool: 7, text: 8, list: 9 };
const TENSOR = { f32: 0, bf16: 30 };
const TOKEN = { normal: 1, control: 3 };
const ALIGNMENT = 32;

const NAMES = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  gate_proj: "ffn_gate",
  up_proj: "ffn_up",
  down_proj: "ffn_down",
};

const bytesOf = (array) => Buffer.from(array.buffer);
const u32 = (value) => bytesOf(Uint32Array.of(value));
const u64 = (value) => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padded = (data) => Buffer.concat([data, Buffer.alloc(-data.length & (ALIGNMENT - 1))]);
const ENCODERS = {
  u32,
  i32: u32,
  text,
  f32: (value) => bytesOf(Float32Array.of(value)),
  bool: (value) => Buffer.of(value ? 1 : 0),
};

function entry([key, type, value]) {
  const body = Array.isArray(value)
    ? [u32(VALUE.list), u32(VALUE[type]), u64(value.length), Buffer.concat(value.map(ENCODERS[type]))]
    : [u32(VALUE[type]), ENCODERS[type](value)];
  return Buffer.concat([text(key), ...body]);
}

function metadataOf(config, { model, added_tokens }, { chat_template }) {
  const tokens = Object.keys(model.vocab).sort((a, b) => model.vocab[a] - model.vocab[b]);
  const special = new Set(added_tokens.map(({ id }) => id));
  return [
    ["general.architecture", "text", "llama"],
    ["llama.block_count", "u32", config.num_hidden_layers],
    ["llama.context_length", "u32", config.max_position_embeddings],
    ["llama.embedding_length", "u32", config.hidden_size],
    ["llama.feed_forward_length", "u32", config.intermediate_size],
    ["llama.attention.head_count", "u32", config.num_attention_heads],
    ["llama.attention.head_count_kv", "u32", config.num_key_value_heads],
    ["llama.attention.layer_norm_rms_epsilon", "f32", config.rms_norm_eps],
    ["llama.rope.freq_base", "f32", config.rope_theta],
    ["tokenizer.ggml.model", "text", "gpt2"],
    ["tokenizer.ggml.pre", "text", "smollm"],
    ["tokenizer.ggml.tokens", "text", tokens],
    ["tokenizer.ggml.token_type", "i32", tokens.map((_, id) => (special.has(id) ? TOKEN.control : TOKEN.normal))],
    ["tokenizer.ggml.merges", "text", model.merges.map((merge) => [merge].flat().join(" "))],
    ["tokenizer.ggml.bos_token_id", "u32", config.bos_token_id],
    ["tokenizer.ggml.eos_token_id", "u32", config.eos_token_id],
    ["tokenizer.ggml.add_bos_token", "bool", false],
    ["tokenizer.chat_template", "text", chat_template],
  ];
}

/** For rotary embeddings Hugging Face pairs a head's first half with its second, and llama.cpp pairs neighbours. */
function interleaved(data, rows, headSize) {
  const rowBytes = data.length / rows;
  const source = (row) => row - (row % headSize) + ((row % headSize) >> 1) + (row % 2) * (headSize / 2);
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => data.subarray(source(row) * rowBytes, (source(row) + 1) * rowBytes)),
  );
}

/** BF16 is the upper half of a 32-bit float. */
function widened(data) {
  return bytesOf(Uint32Array.from({ length: data.length / 2 }, (_, index) => data.readUInt16LE(index * 2) << 16));
}

function tensorsIn(file, headSize) {
  const start = 8 + Number(file.readBigUInt64LE(0));
  const { __metadata__, ...index } = JSON.parse(file.subarray(8, start).toString());
  return Object.entries(index).map(([key, { dtype, shape, data_offsets }]) => {
    const [, layer, part] = /^model\.(?:layers\.(\d+)\.)?(?:\w+\.)?(\w+)\.weight$/.exec(key) ?? [];
    if (dtype !== "BF16" || !NAMES[part]) throw new Error(`Cannot convert ${key} (${dtype}).`);
    const name = `${layer ? `blk.${layer}.` : ""}${NAMES[part]}.weight`;
    const data = file.subarray(start + data_offsets[0], start + data_offsets[1]);
    if (shape.length === 1) return { name, shape, type: TENSOR.f32, data: widened(data) };
    return {
      name,
      shape,
      type: TENSOR.bf16,
      data: /^[qk]_proj/.test(part) ? interleaved(data, shape[0], headSize) : data,
    };
  });
}

export const MODEL_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"];

export function toGguf(folder: string): Buffer {
  const [config, tokenizer, settings, weights] = MODEL_FILES.map((name) => {
    const data = readFileSync(join(folder, name));
    return name.endsWith(".json") ? JSON.parse(data.toString()) : data;
  });
  const metadata = metadataOf(config, tokenizer, settings);
  const tensors = tensorsIn(weights, config.hidden_size / config.num_attention_heads);
  const blocks = tensors.map(({ data }) => padded(data));
  const directory = tensors.flatMap(({ name, shape, type }, place) => {
    const offset = blocks.slice(0, place).reduce((sum, block) => sum + block.length, 0);
    return [text(name), u32(shape.length), ...shape.toReversed().map(u64), u32(type), u64(offset)];
  });
  const header = [
    Buffer.from("GGUF"),
    u32(3),
    u64(tensors.length),
    u64(metadata.length),
    ...metadata.map(entry),
    ...directory,
  ];
  return Buffer.concat([padded(Buffer.concat(header)), ...blocks]);
}
