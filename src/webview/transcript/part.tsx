/** One part of a reply: its text, or folded thinking, or a folded tool call. */
import type { VNode } from 'preact';
import { excerpt } from '../../core/text';
import type { ReplyPart } from '../../protocol/view';
import { Fold } from '../controls/fold';
import { memo } from '../controls/memo';
import { PlainText } from '../controls/plain-text';
import { PathLink } from '../markdown/links';
import { Markdown } from '../markdown/markdown';

interface PartProps {
  part: ReplyPart;
  exchange: string;
  /** More of it may yet arrive. */
  isGrowing: boolean;
}

export const Part = memo(({ part, exchange, isGrowing }: PartProps): VNode => {
  switch (part.kind) {
    case 'text':
      return <Markdown text={part.text} exchange={exchange} isGrowing={isGrowing} />;
    case 'thinking':
      return (
        <Fold title={isGrowing ? 'Thinking…' : 'Thinking'}>
          <PlainText class="quiet" text={part.text} />
        </Fold>
      );
    case 'tool':
      return <ToolCall call={part} />;
  }
});

function ToolCall({ call }: { call: Extract<ReplyPart, { kind: 'tool' }> }): VNode {
  const { name, subject, file, result, isError } = call;
  const title = (
    <>
      {name} <span class="subject">{excerpt(subject, 200)}</span>
    </>
  );

  // The link stands beside the fold, since a control inside a summary is lost to screen readers.
  return (
    <div class={file ? 'tool with-file' : 'tool'}>
      <Fold title={title} icon={isError ? 'info' : result === undefined ? 'waiting' : undefined}>
        <PlainText class="monospace" text={result ?? 'No result yet.'} />
      </Fold>
      {file && (
        <PathLink target={file} label={`Open ${file.path}`}>
          Open
        </PathLink>
      )}
    </div>
  );
}
