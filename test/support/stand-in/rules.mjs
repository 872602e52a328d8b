/** The rules that a well-shaped request can still break: of the model, of turn order and of tool pairs. */
import { thinkingTypes } from './models.mjs';
import { blocksOf } from './prompt.mjs';
import { demand, Refusal } from './refusal.mjs';

const SCHEMA_KEYWORDS = new Set(
  `type title description default examples enum const properties required additionalProperties items
   minItems maxItems uniqueItems minLength maxLength pattern format minimum maximum exclusiveMinimum
   exclusiveMaximum multipleOf anyOf oneOf allOf not $ref $defs $schema`.split(/\s+/),
);

export function checkModelOptions(body, model) {
  const { thinking, max_tokens: maxTokens = 0 } = body;
  demand(
    maxTokens <= model.maxOutput,
    `max_tokens: ${maxTokens} > ${model.maxOutput}, which is the most output tokens allowed for ${model.id}`,
  );
  if (thinking) {
    demand(
      thinkingTypes(model).includes(thinking.type),
      `${thinking.type} thinking is not supported on this model`,
    );
    demand(
      !(thinking.budget_tokens >= body.max_tokens),
      '`max_tokens` must be greater than `thinking.budget_tokens`',
    );
  }
  const effort = body.output_config?.effort;
  demand(!effort || model.efforts.includes(effort), `This model does not support the effort level ${effort}`);
}

export function checkTools({ tools = [], tool_choice: choice }, model) {
  demand(model.tools || tools.length === 0, `${model.id} does not support tools`);
  demand(new Set(tools.map((tool) => tool.name)).size === tools.length, 'tools: Tool names must be unique');
  tools.forEach((tool, index) => checkSchema(tool.input_schema, `tools.${index}.input_schema`));
  if (!choice) return;
  demand(tools.length > 0, 'tool_choice: may only be given together with tools');
  const isForced = choice.type === 'any' || choice.type === 'tool';
  demand(!isForced || model.thinking !== 'always', 'tool_choice: this model cannot be forced to call a tool');
}

function checkSchema(schema, path) {
  if (typeof schema !== 'object' || schema === null) return;
  for (const keyword of Object.keys(schema)) {
    demand(SCHEMA_KEYWORDS.has(keyword), `${path}: unknown schema keyword "${keyword}"`);
  }
  const { properties = {}, $defs = {}, items, anyOf = [], oneOf = [], allOf = [] } = schema;
  const inner = [...Object.values(properties), ...Object.values($defs), items, ...anyOf, ...oneOf, ...allOf];
  for (const part of inner) checkSchema(part, path);
}

export function checkMessages({ system, messages }, model) {
  if (Array.isArray(system)) checkText(system, 'system');
  messages.forEach(({ role, content }, index) => {
    const path = `messages.${index}`;
    demand(content.length > 0, `${path}: all messages must have non-empty content`);
    const blocks = blocksOf(content);
    checkText(blocks, path);
    if (role !== 'system') return;
    demand(model.systemMessages, `${path}: this model takes no messages with the role "system"`);
    const next = messages[index + 1]?.role ?? 'assistant';
    demand(
      messages[index - 1]?.role === 'user' && next === 'assistant',
      `${path}: a system message must follow a user turn, and be last or precede an assistant turn`,
    );
  });
  demand(messages.at(-1).role !== 'assistant', 'The conversation must end with a user message');
  const turns = turnsOf(messages);
  for (const { path, blocks } of turns) {
    demand(
      blocks.at(-1).type !== 'thinking',
      `${path}: The final block in an assistant message cannot be \`thinking\``,
    );
  }
  checkToolPairs(turns);
}

function checkText(blocks, path) {
  for (const block of blocks) {
    if (block.type === 'tool_result' && Array.isArray(block.content)) checkText(block.content, path);
    if (block.type !== 'text') continue;
    demand(block.text !== '', `${path}: text content blocks must be non-empty`);
    demand(/[^\s\u0085]/.test(block.text), `${path}: text content blocks must contain non-whitespace text`);
  }
}

/** Messages of one role in a row are one turn. */
function turnsOf(messages) {
  const turns = [];
  messages.forEach(({ role, content }, index) => {
    if (turns.at(-1)?.role !== role) turns.push({ role, path: `messages.${index}`, blocks: [] });
    turns.at(-1).blocks.push(...blocksOf(content));
  });
  return turns;
}

function checkToolPairs(turns) {
  const seen = new Set();
  const waiting = new Set();
  for (const { path, blocks } of turns) {
    let isPastResults = false;
    for (const block of blocks) {
      if (block.type === 'tool_result') checkResult(block, path, waiting, isPastResults);
      else isPastResults = true;
    }
    demand(
      waiting.size === 0,
      `${path}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${[...waiting]}`,
    );
    for (const { id } of blocks.filter((block) => block.type === 'tool_use')) {
      demand(!seen.has(id), `${path}: \`tool_use\` ids must be unique`);
      seen.add(id);
      waiting.add(id);
    }
  }
}

function checkResult(result, path, waiting, isPastResults) {
  if (!waiting.delete(result.tool_use_id)) {
    throw new Refusal(
      `${path}: unexpected \`tool_use_id\` in a \`tool_result\` block: ${result.tool_use_id}`,
    );
  }
  demand(!isPastResults, `${path}: \`tool_result\` blocks must come before any other content`);
  demand(
    result.is_error === undefined || !result.status,
    `${path}: give \`is_error\` or \`status\`, not both`,
  );
  demand(
    !result.is_error || result.content?.length > 0,
    `${path}: content cannot be empty if \`is_error\` is true`,
  );
}
