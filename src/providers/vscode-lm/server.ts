/** The models that the editor offers to extensions, such as those of a Copilot seat. */
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type * as vscode from 'vscode';
import type { ModelServer, ServerAccess } from '../../chat/ports/model-server';
import type { Failure } from '../../core/failure';
import type { ModelInfo } from '../../core/model/api';
import { deepestMessage, FailureError, toFailure } from '../shared/failures';
import { flagAt, limitAt, textAt, withoutUndefined } from '../shared/json';
import { ReplyBuilder } from '../shared/reply-builder';
import { serverFailure } from '../shared/server-errors';
import { type EditorApi, type EditorRequest, encodeRequest, toEditorMessages } from './encode';

const JUSTIFICATION = 'Cairn sends your chat messages to this model.';
/** The reply is not kept waiting for a slow count. */
const COUNT_TIMEOUT_MS = 500;

/** The editor lists these for its own agents, and they never answer an extension. */
const AGENT_VENDORS = ['copilotcli', 'claude-code'];

/** Copilot throws these where an API would give the reason for stopping. */
const STOP_OF_WORDS: [RegExp, string][] = [
  [/response got filtered/i, 'refusal'],
  [/response too long/i, 'max_tokens'],
];

const KIND_OF_CODE = new Map<string | undefined, Failure['kind']>([
  ['NoPermissions', 'auth'],
  ['Blocked', 'spend-limit'],
  ['NotFound', 'not-found'],
  ['ChatQuotaExceeded', 'spend-limit'],
  ['ChatRateLimited', 'rate-limit'],
]);

export function createServer(access: ServerAccess, editor: EditorApi): ModelServer {
  /** By id, or by vendor and id where two vendors use the same one. */
  async function modelsById(): Promise<Map<string, vscode.LanguageModelChat>> {
    const models = (await editor.lm.selectChatModels()).filter(
      ({ vendor }) => !AGENT_VENDORS.includes(vendor),
    );
    const isShared = (id: string): boolean => models.filter((model) => model.id === id).length > 1;
    return new Map(
      models.map((model) => [isShared(model.id) ? `${model.vendor}/${model.id}` : model.id, model]),
    );
  }

  async function find(id: string): Promise<vscode.LanguageModelChat> {
    const models = [...(await modelsById()).values()];
    const found =
      models.find((model) => `${model.vendor}/${model.id}` === id) ?? models.find((model) => model.id === id);
    if (found) return found;
    throw new FailureError({ kind: 'not-found', detail: `The editor has no model called ${id}.` });
  }

  const describe = (id: string, model: vscode.LanguageModelChat): ModelInfo =>
    withoutUndefined({
      id,
      name: model.name,
      window: limitAt(model, 'maxInputTokens'),
      efforts: [],
      tools: flagAt(model, 'capabilities', 'supportsToolCalling'),
      images: editor.LanguageModelDataPart ? flagAt(model, 'capabilities', 'supportsImageToText') : false,
    });
  const failed = (error: unknown): { ok: false; failure: Failure } => ({
    ok: false,
    failure: toFailure(classify(error), access),
  });

  async function converse(
    id: string,
    request: EditorRequest,
    reply: ReplyBuilder,
    token: vscode.CancellationToken,
  ): Promise<void> {
    const model = await find(id);
    const options = {
      justification: JUSTIFICATION,
      ...(request.tools.length > 0 && { tools: request.tools }),
    };
    const response = await model.sendRequest(toEditorMessages(request, editor), options, token);
    const input = countTokens(model, textOf(request));
    let written = '';
    for await (const part of response.stream) {
      if (token.isCancellationRequested) return;
      if (part instanceof editor.LanguageModelTextPart) {
        reply.addText('text', 'text', part.value);
        written += part.value;
      } else if (part instanceof editor.LanguageModelToolCallPart) {
        reply.start('call', { type: 'tool_use', id: part.callId, name: part.name, input: part.input });
        written += part.name + JSON.stringify(part.input);
      }
    }
    if (token.isCancellationRequested) return;
    reply.finish();
    // The editor reports no usage, but lends the model's tokenizer.
    const late = sleep(COUNT_TIMEOUT_MS, [0, 0] as const, { ref: false });
    [reply.usage.input, reply.usage.output] = await Promise.race([
      Promise.all([input, countTokens(model, written)]),
      late,
    ]);
  }

  return {
    encode: encodeRequest,
    async stream(prompt, onDelta, signal) {
      const reply = new ReplyBuilder(onDelta);
      if (signal.aborted) return reply.result(undefined, signal);
      const cancellation = new editor.CancellationTokenSource();
      const ended = new AbortController();
      // A model's extension may ignore the cancellation, and Stop does not wait for it.
      const stopped = once(signal, 'abort', { signal: ended.signal }).then(() => cancellation.cancel());
      const failure = await Promise.race([
        converse(prompt.model, encodeRequest(prompt), reply, cancellation.token),
        stopped,
      ]).then(
        () => undefined,
        (error) => {
          reply.stop = STOP_OF_WORDS.find(([words]) => words.test(deepestMessage(error)))?.[1];
          if (reply.stop) reply.finish();
          return failed(error).failure;
        },
      );
      ended.abort();
      cancellation.dispose();
      return reply.result(failure, signal);
    },
    listModels: (signal = new AbortController().signal) =>
      Promise.race([modelsById(), once(signal, 'abort').then(() => [])]).then(
        (models) => ({ ok: true, value: [...models].map(([id, model]) => describe(id, model)) }),
        failed,
      ),
    describeModel: (id) => find(id).then((model) => ({ ok: true, value: describe(id, model) }), failed),
  };
}

async function countTokens(model: vscode.LanguageModelChat, text: string): Promise<number> {
  try {
    const count = await model.countTokens(text);
    return Number.isFinite(count) && count > 0 ? Math.round(count) : 0;
  } catch {
    return 0;
  }
}

function textOf({ messages, tools }: EditorRequest): string {
  const parts = messages.flatMap(({ content }) => content).filter((part) => !('data' in part));
  return [...tools, ...parts]
    .map((part) => textAt(part, 'text') ?? textAt(part, 'result') ?? JSON.stringify(part))
    .join('\n');
}

/** Beyond three codes, a model's extension tells the cause only in words. */
function classify(error: unknown): FailureError {
  if (error instanceof FailureError) return error;
  const detail = deepestMessage(error);
  const kind = [['code'], ['name'], ['cause', 'name']]
    .map((path) => KIND_OF_CODE.get(textAt(error, ...path)))
    .find(Boolean);
  if (kind) return new FailureError({ kind, detail });
  if (/rate.?limit|too many requests/i.test(detail)) return new FailureError({ kind: 'rate-limit', detail });
  const refusal = serverFailure({ status: 400, message: detail });
  return new FailureError(
    refusal.kind === 'invalid' ? { kind: 'server', detail } : { ...refusal, status: undefined },
  );
}
