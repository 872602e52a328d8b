// Gives the editor one language model. It reads the file that a message names, and says what it was sent.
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

exports.activate = () =>
  vscode.lm.registerLanguageModelChatProvider('cairn-test', {
    provideLanguageModelChatInformation: () => [MODEL],
    provideLanguageModelChatResponse: async (_model, messages, { tools }, progress) =>
      progress.report(answer(messages, tools)),
    provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
  });
