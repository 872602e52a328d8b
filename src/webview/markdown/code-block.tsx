/** A block of code with its buttons. It is coloured once, when it is complete and on screen. */
import { useComputed } from '@preact/signals';
import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { blockKey } from '../../core/edits/blocks/block-key';
import { shellFamilyOf } from '../../core/terminal/shells';
import { Button, Toolbar, type IconAction } from '../controls/buttons';
import { useCopyAction } from '../controls/copy-action';
import { memo } from '../controls/memo';
import { inPieces } from '../controls/plain-text';
import { post } from '../host';
import { screen } from '../state/screen';
import type { ColouredNode } from './highlight';
import { onFirstSight } from './sight';

/** Grammars are regular expressions, and some are slow on long input, above all on one long line. */
const LONGEST_COLOURED = 20_000;
const LONGEST_COLOURED_LINE = 1000;

const USES = [
  { how: 'insert', icon: 'insert', label: 'Insert at cursor' },
  { how: 'compare', icon: 'compare', label: 'Compare' },
  { how: 'new-file', icon: 'add-file', label: 'New file' },
] as const;
const TO_TERMINAL = { how: 'terminal', icon: 'terminal', label: 'Insert into terminal' } as const;

interface CodeBlockProps {
  code: string;
  language: string;
  exchange: string;
  isGrowing: boolean;
}

export const CodeBlock = memo((props: CodeBlockProps): VNode => {
  const { code, language, exchange } = props;
  const element = useRef<HTMLDivElement>(null);
  const coloured = useColours(element, props);
  const actions: IconAction[] = [
    useCopyAction('Copy code', () => code),
    ...[...USES, ...(shellFamilyOf(language) && !props.isGrowing ? [TO_TERMINAL] : [])].map(
      ({ how, icon, label }) => ({
        icon,
        label,
        onClick: () => post({ type: 'use-code', how, id: exchange, code, language }),
      }),
    ),
  ];

  return (
    <div class="code-block" ref={element}>
      <div class="code-head">
        <span class="clipped">{language}</span>
        <BlockMark exchange={exchange} code={code} />
        {shellFamilyOf(language) && !props.isGrowing && <RunButton {...props} />}
        <Toolbar label="Code actions" actions={actions} />
      </div>
      <pre tabIndex={0}>
        <code>{coloured ?? inPieces(code)}</code>
      </pre>
    </div>
  );
});

function RunButton({ exchange, code, language }: CodeBlockProps): VNode | null {
  const isOffered = useComputed(() => {
    const item = screen.value.items.get(exchange);
    return screen.value.status.canRun && item?.kind === 'exchange' && !item.isImported;
  }).value;
  const run = (): void => post({ type: 'run', id: exchange, code, language });
  return isOffered ? (
    <span class="run">
      <Button look="link" label="Run" onClick={run} />
    </span>
  ) : null;
}

/** What has become of this block, if it was used. */
function BlockMark({ exchange, code }: Pick<CodeBlockProps, 'exchange' | 'code'>): VNode | null {
  const marks = useComputed(() => {
    const item = screen.value.items.get(exchange);
    return item?.kind === 'exchange' ? item.blockMarks : undefined;
  }).value;
  const key = marks && blockKey(code);
  const mark = marks?.findLast(({ block }) => block === key);
  return mark ? <span class="clipped block-mark">{mark.text}</span> : null;
}

function useColours(
  element: RefObject<HTMLElement | null>,
  { code, language, isGrowing }: CodeBlockProps,
): ComponentChildren {
  const [result, setResult] = useState<{ code: string; language: string; nodes?: ColouredNode[] }>();
  const isCurrent = result?.code === code && result.language === language;

  useLayoutEffect(() => {
    if (isGrowing || isCurrent || language === '' || !element.current || !isModest(code)) return undefined;
    const sight = onFirstSight(element.current, () => {
      import('./highlight')
        .then(async ({ highlight }) => setResult({ code, language, nodes: await highlight(code, language) }))
        .catch((error: unknown) => console.warn('Code is shown without colours.', error));
    });
    return () => sight.disconnect();
  }, [code, language, isGrowing]);

  return isCurrent ? result.nodes?.map(drawColoured) : undefined;
}

function drawColoured(node: ColouredNode): ComponentChildren {
  if (node.type === 'text') return node.value;
  if (node.type !== 'element') return undefined;
  const { className } = node.properties;
  return (
    <span class={Array.isArray(className) ? className.join(' ') : undefined}>
      {node.children.map(drawColoured)}
    </span>
  );
}

function isModest(code: string): boolean {
  return (
    code.length <= LONGEST_COLOURED && code.split('\n').every((line) => line.length <= LONGEST_COLOURED_LINE)
  );
}
