/** Each provider with a stand-in that speaks its protocol. Every client gets a made-up key and a loopback address. */
import { editorWithModels } from './stand-in/editor-models.mjs';
import { startStandIn } from './stand-in/index.mjs';

export const KEY = 'made-up-key';
export const MODEL = 'claude-sonnet-5-6';

export const PROVIDERS = {
  anthropic: { path: '' },
  openai: { path: '/v1', standIn: { wire: 'openai', dialect: 'vllm' } },
  vscode: { standIn: { dialect: 'vllm', key: undefined } },
  bedrock: { path: '', standIn: { wire: 'bedrock' }, endpoint: { region: 'eu-west-1', profile: '' } },
  vertex: {
    path: '/v1',
    standIn: { wire: 'vertex' },
    endpoint: { region: 'europe-west1', project: 'my-project' },
  },
  foundry: { path: '/anthropic', standIn: { wire: 'foundry' } },
};

/** Call inside `describe`. Gives a function that starts a provider's stand-in for one test. */
export function useProviders() {
  const started = [];
  afterEach(() => Promise.all(started.splice(0).map((api) => api.close())));
  return async (provider, { models = [{ id: MODEL, showsThinking: true }], ...options } = {}) => {
    const { path, standIn, endpoint: place } = PROVIDERS[provider];
    const api = await startStandIn({ key: KEY, models, ...standIn, ...options });
    started.push(api);
    const endpoint = { provider, baseUrl: path === undefined ? '' : api.url + path, ...place };
    const editorApi = editorWithModels(api, provider === 'vscode' ? models.map(({ id }) => ({ id })) : []);
    return { api, endpoint, editorApi, access: endpoint.baseUrl ? { ...endpoint, key: KEY } : endpoint };
  };
}

export function prompt(fields) {
  const messages = [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }];
  return { model: MODEL, maxOutput: 1000, system: 'Be brief.', tools: [], messages, ...fields };
}
