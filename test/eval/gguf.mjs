/**
 * Converts a SmolLM2 checkpoint (Llama layout, bfloat16 safetensors) to GGUF, the format that llama.cpp
 * loads. conda-forge's llama.cpp comes without its converter, which would need PyTorch.
 */
import fs from 'node:fs';
import path from 'node:path';

export const CHECKPOINT_FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'model.safetensors',
];

const GGUF_VERSION = 3;
const ALIGNMENT = 32;
const VALUE_TYPE = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const TENSOR_TYPE = { float32: 0, bfloat16: 30 };
const TOKEN_TYPE = { normal: 1, control: 3 };

const TENSOR_NAMES = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  lm_head: 'output',
  input_layernorm: 'attn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  post_attention_layernorm: 'ffn_norm',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};

export function convertToGguf(folder, target) {
  const readJson = (name) => JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8'));
  const config = readJson('config.json');
  const tensors = readTensors(path.join(folder, 'model.safetensors')).map((tensor) =>
    convertTensor(tensor, config),
  );
  const metadata = Object.entries({
    ...modelMetadata(config),
    ...tokenizerMetadata(readJson('tokenizer.json'), readJson('tokenizer_config.json'), config),
  });

  const header = [
    Buffer.from('GGUF'),
    encode.uint32(GGUF_VERSION),
    uint64(tensors.length),
    uint64(metadata.length),
  ];
  for (const [key, value] of metadata) header.push(encode.string(key), value);
  let offset = 0;
  for (const { name, shape, type, data } of tensors) {
    const dimensions = [encode.uint32(shape.length), ...shape.toReversed().map(uint64)];
    header.push(encode.string(name), ...dimensions, encode.uint32(type), uint64(offset));
    offset += data.length + padding(data).length;
  }

  fs.writeFileSync(target, '');
  for (const part of [Buffer.concat(header), ...tensors.map(({ data }) => data)]) {
    fs.appendFileSync(target, Buffer.concat([part, padding(part)]));
  }
}

function readTensors(file) {
  const dataStart = 8 + Number(readRange(file, 0, 8).readBigUInt64LE(0));
  const index = Object.entries(JSON.parse(readRange(file, 8, dataStart).toString()));
  return index
    .filter(([name]) => name !== '__metadata__')
    .map(([name, { dtype, shape, data_offsets: range }]) => {
      if (dtype !== 'BF16') throw new Error(`${name} is ${dtype}; only BF16 can be converted.`);
      return { name, shape, data: readRange(file, dataStart + range[0], dataStart + range[1]) };
    });
}

/** Node cannot read a file of more than 2 GB in one piece. */
function readRange(file, start, end) {
  const bytes = Buffer.alloc(end - start);
  const descriptor = fs.openSync(file);
  const length = fs.readSync(descriptor, bytes, { position: start });
  fs.closeSync(descriptor);
  if (length < bytes.length) throw new Error(`${file} is cut short.`);
  return bytes;
}

function convertTensor({ name, shape, data }, config) {
  const [, layer, part] = /^(?:model\.layers\.(\d+)\.)?(.+)\.weight$/.exec(name) ?? [];
  const known = TENSOR_NAMES[part];
  if (!known) throw new Error(`${name} is not part of the Llama layout.`);
  const tensor = { name: `${layer ? `blk.${layer}.` : ''}${known}.weight`, shape };
  if (shape.length === 1) return { ...tensor, type: TENSOR_TYPE.float32, data: widen(data) };
  const heads = { attn_q: config.num_attention_heads, attn_k: config.num_key_value_heads }[known];
  return { ...tensor, type: TENSOR_TYPE.bfloat16, data: heads ? interleave(data, shape[0], heads) : data };
}

/** A bfloat16 is the upper half of a float32. */
function widen(data) {
  const wide = Buffer.alloc(data.length * 2);
  for (let offset = 0; offset < data.length; offset += 2) data.copy(wide, offset * 2 + 2, offset, offset + 2);
  return wide;
}

/** The rotary embedding pairs the two halves of a head in the checkpoint, and adjacent rows in llama.cpp. */
function interleave(data, rows, heads) {
  const rowBytes = data.length / rows;
  const headRows = rows / heads;
  const result = Buffer.alloc(data.length);
  for (let row = 0; row < rows; row++) {
    const inHead = row % headRows;
    const source = row - inHead + Math.floor(inHead / 2) + (inHead % 2) * (headRows / 2);
    data.copy(result, row * rowBytes, source * rowBytes, (source + 1) * rowBytes);
  }
  return result;
}

function modelMetadata(config) {
  return {
    'general.architecture': typed('string', 'llama'),
    'llama.block_count': typed('uint32', config.num_hidden_layers),
    'llama.context_length': typed('uint32', config.max_position_embeddings),
    'llama.embedding_length': typed('uint32', config.hidden_size),
    'llama.feed_forward_length': typed('uint32', config.intermediate_size),
    'llama.attention.head_count': typed('uint32', config.num_attention_heads),
    'llama.attention.head_count_kv': typed('uint32', config.num_key_value_heads),
    'llama.attention.layer_norm_rms_epsilon': typed('float32', config.rms_norm_eps),
    'llama.rope.freq_base': typed('float32', config.rope_theta),
  };
}

function tokenizerMetadata({ model, added_tokens: added }, { chat_template: template }, config) {
  const tokens = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  const controls = new Set(added.filter(({ special }) => special).map(({ id }) => id));
  const types = tokens.map((_, id) => (controls.has(id) ? TOKEN_TYPE.control : TOKEN_TYPE.normal));
  const merges = model.merges.map((merge) => [merge].flat().join(' '));
  return {
    'tokenizer.ggml.model': typed('string', 'gpt2'),
    'tokenizer.ggml.pre': typed('string', 'smollm'),
    'tokenizer.ggml.tokens': typedList('string', tokens),
    'tokenizer.ggml.token_type': typedList('int32', types),
    'tokenizer.ggml.merges': typedList('string', merges),
    'tokenizer.ggml.bos_token_id': typed('uint32', config.bos_token_id),
    'tokenizer.ggml.eos_token_id': typed('uint32', config.eos_token_id),
    'tokenizer.ggml.add_bos_token': typed('bool', false),
    'tokenizer.chat_template': typed('string', template),
  };
}

const encode = {
  uint32: (value) => written(4, (bytes) => bytes.writeUInt32LE(value)),
  int32: (value) => written(4, (bytes) => bytes.writeInt32LE(value)),
  float32: (value) => written(4, (bytes) => bytes.writeFloatLE(value)),
  bool: (value) => Buffer.of(Number(value)),
  string: (value) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]),
};

function uint64(value) {
  return written(8, (bytes) => bytes.writeBigUInt64LE(BigInt(value)));
}

function written(length, write) {
  const bytes = Buffer.alloc(length);
  write(bytes);
  return bytes;
}

function typed(type, value) {
  return Buffer.concat([encode.uint32(VALUE_TYPE[type]), encode[type](value)]);
}

function typedList(type, values) {
  const head = [encode.uint32(VALUE_TYPE.array), encode.uint32(VALUE_TYPE[type]), uint64(values.length)];
  return Buffer.concat([...head, ...values.map(encode[type])]);
}

function padding(bytes) {
  return Buffer.alloc((ALIGNMENT - (bytes.length % ALIGNMENT)) % ALIGNMENT);
}
