/** `dist/mcp.js`: serves one workspace's history over stdio. The workspace is that of the given folder, or of the current one. */
import { setFlagsFromString } from 'node:v8';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import { answerOtherAgent, SHARED_TOOLS } from '../chat/tools/shared-memory';
import { serial } from '../core/serial';
import { findWorkspace } from './find-workspace';
import { readOnlyStore } from './read-only-store';

// A question reads every index. With a small young heap, each is freed soon after, which saves a third of the peak.
setFlagsFromString('--semi-space-growth-factor=1');

const place = process.argv[2] ?? process.cwd();
const inTurn = serial();
let store: ReturnType<typeof readOnlyStore> | undefined;

async function answer(
  name: string,
  input: Record<string, unknown>,
  signal: AbortSignal,
): ReturnType<typeof answerOtherAgent> {
  // Each time, since the workspace may get its first conversation, or be moved, while an agent runs.
  const folder = await findWorkspace(place, __dirname);
  if (!folder) return { text: `Cairn has no history for ${place}.`, isError: true };
  if (store?.folder !== folder) store = readOnlyStore(folder);
  return answerOtherAgent(store, { name, input, now: Date.now() }, signal);
}

const server = new Server({ name: 'cairn', version }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: SHARED_TOOLS.map((tool) => ({ ...tool, annotations: { readOnlyHint: true, openWorldHint: false } })),
}));
server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
  const { text, isError } = await inTurn(() => answer(params.name, params.arguments ?? {}, signal));
  return { content: [{ type: 'text', text }], isError };
});
void server.connect(new StdioServerTransport());
