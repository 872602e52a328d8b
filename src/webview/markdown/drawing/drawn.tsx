/** Diagrams and maths. Their source stands in for them while it grows, while they load, and when they fail. */
import type { ComponentProps, RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { IconButton } from '../../controls/buttons';
import { CodeBlock } from '../code-block';
import { onFirstSight } from '../sight';

const LONGEST_SOURCE = 5000;

type DrawingKind = 'diagram' | 'formula' | 'inline formula';

export function DrawnBlock(props: ComponentProps<typeof CodeBlock>): VNode {
  const kind = props.language.toLowerCase() === 'mermaid' ? 'diagram' : 'formula';
  const block = useRef<HTMLDivElement>(null);
  const { drawing, failure } = useDrawing(block, kind, props.code, props.isGrowing);
  const [showsSource, setShowsSource] = useState(false);

  return (
    <div class="drawing" ref={block}>
      {drawing && (
        <div class={`drawn ${kind}`}>
          <div tabIndex={0} ref={(holder) => place(drawing, holder)} />
          <IconButton
            icon="text"
            label="Show source"
            pressed={showsSource}
            onClick={() => setShowsSource(!showsSource)}
          />
        </div>
      )}
      {(!drawing || showsSource) && <CodeBlock {...props} />}
      {failure && <div class="not-drawn">{failure}</div>}
    </div>
  );
}

export function InlineMaths(props: { tex: string; written: string; isGrowing: boolean }): VNode {
  const span = useRef<HTMLSpanElement>(null);
  const { drawing, failure } = useDrawing(span, 'inline formula', props.tex, props.isGrowing);
  const [showsSource, setShowsSource] = useState(false);
  const toggle = (): void => {
    if (drawing && getSelection()?.isCollapsed) setShowsSource(!showsSource);
  };

  return (
    <span class="inline-maths" dir="ltr" ref={span} title={failure ?? props.written} onClick={toggle}>
      {drawing && !showsSource ? <span ref={(holder) => place(drawing, holder)} /> : props.written}
    </span>
  );
}

function place(drawing: Element, holder: Element | null): void {
  if (drawing.parentNode !== holder) holder?.replaceChildren(drawing);
}

interface DrawingOutcome {
  drawing?: Element;
  failure?: string;
}

function useDrawing(
  view: RefObject<Element | null>,
  kind: DrawingKind,
  source: string,
  isGrowing: boolean,
): DrawingOutcome {
  const [result, setResult] = useState<DrawingOutcome & { kind: DrawingKind; source: string }>();
  const isCurrent = result?.source === source && result.kind === kind;

  useLayoutEffect(() => {
    if (isGrowing || isCurrent || !view.current) return undefined;
    let isWanted = true;
    const start = (): void => {
      void draw(kind, source).then((outcome) => isWanted && setResult({ ...outcome, kind, source }));
    };
    // Laying out a diagram holds up the page, so it waits until it is looked at.
    const sight = kind === 'diagram' ? onFirstSight(view.current, start) : void start();
    return () => {
      isWanted = false;
      sight?.disconnect();
    };
  }, [kind, source, isGrowing]);

  return isCurrent ? result : {};
}

async function draw(kind: DrawingKind, source: string): Promise<DrawingOutcome> {
  if (source.length > LONGEST_SOURCE) return { failure: `Not drawn: over ${LONGEST_SOURCE} characters.` };
  try {
    return kind === 'diagram'
      ? { drawing: await (await import('./diagram')).drawDiagram(source) }
      : { drawing: (await import('./formula')).drawFormula(source, kind === 'formula') };
  } catch (error) {
    return { failure: `Not drawn: ${error instanceof Error ? error.message : String(error)}` };
  }
}
