/** A small model that can call tools, served by Ollama. */
import { startOllama } from './ollama.mjs';

const MODEL = 'HuggingFaceTB/SmolLM2-1.7B-Instruct';
const WINDOW = 8192;

/**
 * The model's own chat template drops tools. This one asks for calls in the format of its model card.
 * Ollama learns that format from the text that follows `if .ToolCalls`.
 */
const TEMPLATE = `<|im_start|>system
{{ .System }}
{{- if .Tools }}

You have access to the following tools:
<tools>{{ .Tools }}</tools>

To call a tool, the output MUST strictly adhere to the following format, and NO other text MUST be included.
<tool_call>[
{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}}
]</tool_call>
{{- end }}<|im_end|>
{{ range .Messages }}
{{- if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}
{{- if .ToolCalls }}<tool_call>[
{{- range $index, $call := .ToolCalls }}{{ if $index }}, {{ end -}}
{"name": "{{ $call.Function.Name }}", "arguments": {{ $call.Function.Arguments }}}
{{- end }}]</tool_call>
{{- end }}<|im_end|>
{{ else if ne .Role "system" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ end }}
{{- end }}<|im_start|>assistant
`;

export function startToolModel() {
  const modelfile = `PARAMETER num_ctx ${WINDOW}\nPARAMETER repeat_penalty 1\nTEMPLATE """${TEMPLATE}"""\n`;
  return startOllama({ models: [MODEL], modelfile });
}
