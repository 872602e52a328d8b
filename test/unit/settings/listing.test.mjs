import assert from 'node:assert/strict';
import { listingOf } from '../../../scripts/lib/listing.mjs';

const README = [
  '# Name',
  '![A picture](media/a.png)',
  'See [the docs](docs/a.md#part), [below](#limits) and [a site](https://example.com/).',
  '| One | Two |\n| --- | --- |\n| ![B](media/b.png) | ![C](media/c.png) |',
  '## Run it from source',
  'npm start',
].join('\n\n');

describe("the extension's page", () => {
  it('has no link or picture that would be broken without a repository', () => {
    assert.equal(
      listingOf(README, {}).trim(),
      '# Name\n\nSee the docs, [below](#limits) and [a site](https://example.com/).',
    );
  });

  it('keeps them for vsce to rewrite when there is a repository', () => {
    const listing = listingOf(README, { repository: 'https://example.com/a.git' });
    assert.equal(listing, README.slice(0, README.indexOf('## Run it')));
  });
});
