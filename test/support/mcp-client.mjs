/** The official MCP client, on a server script that runs in `cwd` with no other variables than `env`. */
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

export async function openMcp(script, cwd, env) {
  const client = new Client({ name: 'test', version: '1' });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [script],
    cwd,
    env: { HOME: cwd, ...env },
  });
  await client.connect(transport);
  return {
    client,
    pid: transport.pid,
    call: async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text,
    close: () => client.close(),
  };
}
