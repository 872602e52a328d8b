/** What Cairn and the clouds' SDKs use of the base SDK. The build makes it one file, which they all share. */
export { Anthropic, BaseAnthropic } from '@anthropic-ai/sdk/client';
export * from '@anthropic-ai/sdk/core/error';
export * from '@anthropic-ai/sdk/core/streaming';
export * from '@anthropic-ai/sdk/internal/builtins/node';
export { Bedrock } from '@anthropic-ai/sdk/resources/beta/bedrock/bedrock';
export { Beta, Messages } from '@anthropic-ai/sdk/resources/index';
export { VERSION } from '@anthropic-ai/sdk/version';
