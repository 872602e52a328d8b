/** Takes the place of markdown-it's `entities` package in the bundle, since the browser has the same table. */

const NAMED_ENTITY = /^&[a-z][a-z0-9]*;$/i;

/** Decodes one entity, such as `&copy;`. Anything else comes back as it is, and is never parsed. */
export function decodeHTMLStrict(entity: string): string {
  if (!NAMED_ENTITY.test(entity)) return entity;
  // In an attribute, `&notable;` is not taken for `&not` and "able;".
  const { body } = new DOMParser().parseFromString(`<body title="${entity}">`, 'text/html');
  return body.title;
}
