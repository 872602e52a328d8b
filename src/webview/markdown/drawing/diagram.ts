/** A Mermaid diagram as an image, in which nothing can run or load. This module loads when it is first needed. */
import { mermaidToSvg } from './mermaid';

/** A wide diagram shrinks this far, and then scrolls. */
const SMALLEST_SCALE = 0.75;

const svgs = new WeakMap<HTMLImageElement, string>();

// An image cannot see the page's variables, so each is given the new theme's colours.
const themeChanges = new MutationObserver(() =>
  document.querySelectorAll<HTMLImageElement>('.diagram img').forEach(paint),
);
for (const element of [document.documentElement, document.body])
  themeChanges.observe(element, { attributeFilter: ['class', 'style'] });

/** Rejects, with the cause, for what it cannot draw. */
export async function drawDiagram(source: string): Promise<Element> {
  // A task for each diagram lets typing through between them.
  await new Promise((resolve) => setTimeout(resolve));
  const image = new Image();
  image.alt = 'Diagram';
  svgs.set(image, mermaidToSvg(source));
  paint(image);
  await image.decode();
  image.style.minWidth = `${image.naturalWidth * SMALLEST_SCALE}px`;
  return image;
}

function paint(image: HTMLImageElement): void {
  const { color, backgroundColor } = getComputedStyle(document.body);
  const isHighContrast = document.body.className.includes('high-contrast');
  const ink = (percent: number): string =>
    isHighContrast ? color : `color-mix(in srgb, ${color} ${percent}%, ${backgroundColor})`;
  const colours = `--bg:${backgroundColor};--fg:${color};--accent:${ink(85)};--muted:${ink(85)};--line:${ink(65)};--border:${ink(55)}`;
  const svg = svgs.get(image)?.replace(/ style="[^"]*"/, ` style="${colours}"`) ?? '';
  const address = `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;
  if (image.src !== address) image.src = address;
}
