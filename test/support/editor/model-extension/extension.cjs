// Gives the editor a tool and a language model. The model reads the file that a message names, and says what it was sent.
const vscode = require('vscode');

const MODEL = {
  id: 'parrot',
  name: 'Parrot',
  family: 'parrot',
  version: '1',
  maxInputTokens: 40_000,
  maxOutputTokens: 4000,
  capabilities: { toolCalling: true, imageInput: true },
};

function answer(messages, tools = []) {
  const results = messages
    .flatMap(({ content }) => content)
    .filter((part) => part instanceof vscode.LanguageModelToolResultPart);
  const [, path] = /Read (\S+)$/.exec(messages.at(-1).content.at(-1).value ?? '') ?? [];
  if (path && tools.some(({ name }) => name === 'read_file'))
    return new vscode.LanguageModelToolCallPart(`call_${messages.length}`, 'read_file', { path });
  const seen = results.map(({ content }) => /port \d+/.exec(content[0].value)?.[0]);
  return new vscode.LanguageModelTextPart(
    `Parrot got ${messages.length} messages, with ${seen.join(' and ')}.`,
  );
}

const TIDE_TABLE = {
  prepareInvocation: () => ({
    confirmationMessages: { title: 'Read the tide table?', message: 'It is long.' },
  }),
  invoke: ({ input }) =>
    new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(`${input.port}: 06:12`)]),
};

exports.activate = () => {
  vscode.lm.registerTool('tide_table', TIDE_TABLE);
  vscode.lm.registerLanguageModelChatProvider('cairn-test', {
    provideLanguageModelChatInformation: () => [MODEL],
    provideLanguageModelChatResponse: async (_model, messages, { tools }, progress) =>
      progress.report(answer(messages, tools)),
    provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
  });
};
