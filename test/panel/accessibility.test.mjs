import assert from 'node:assert/strict';
import axe from 'axe-core';
import { usePanel } from './support/panel.mjs';
import { STATES } from './support/states.mjs';
import { THEMES } from './support/themes.mjs';

/** A view is part of a page that has its own headings. */
const OPTIONS = { resultTypes: ['violations'], rules: { 'page-has-heading-one': { enabled: false } } };

describe('each state of the panel', () => {
  const panel = usePanel();

  function faultsIn(theme, options) {
    return panel.page.evaluate(
      async ([theme, options]) => {
        document.body.className = `vscode-${theme}`;
        const { violations } = await window.axe.run(options);
        return violations.flatMap(({ id, nodes }) =>
          nodes.map((node) => `${theme}: ${id} at ${node.target}`),
        );
      },
      [theme, options],
    );
  }

  function overflowing() {
    return panel.page.evaluate(() =>
      [...document.querySelectorAll('.panel, .item, .dock, .composer, .footer, .find, .preview-body')]
        .filter((element) => element.scrollWidth > element.clientWidth)
        .map((element) => element.className),
    );
  }

  for (const [name, reach] of Object.entries(STATES)) {
    it(`${name}: passes axe in every theme, and fits 250 pixels`, async () => {
      await reach(panel);
      await panel.page.setViewportSize({ width: 250, height: 700 });
      await panel.page.evaluate(axe.source);
      const [first, ...others] = THEMES;
      const faults = await faultsIn(first, OPTIONS);
      for (const theme of others) faults.push(...(await faultsIn(theme, { runOnly: ['color-contrast'] })));
      assert.deepEqual(faults, []);
      assert.deepEqual(await overflowing(), []);
    });
  }
});
