import assert from 'node:assert/strict';
import { usePanel } from './support/panel.mjs';
import { STATES } from './support/states.mjs';
import { status } from './support/views.mjs';

describe('the handoff editor', () => {
  const panel = usePanel();

  it('shows several lines of the brief and its buttons in a low, narrow panel', async () => {
    await STATES.handoff(panel);
    await panel.page.setViewportSize({ width: 260, height: 390 });
    const brief = await panel.page.getByRole('textbox', { name: 'Handoff' }).boundingBox();
    const check = await panel.page.getByRole('checkbox').boundingBox();
    const cancel = await panel.button('Cancel').boundingBox();
    assert.ok(brief.height >= 80 && brief.y + brief.height <= check.y, JSON.stringify({ brief, check }));
    assert.ok(cancel.y + cancel.height <= (await panel.box.boundingBox()).y);
  });

  it('takes what is typed after /restart, though the editor focuses the view again', async () => {
    await panel.open();
    await panel.box.pressSequentially('/restart\n');
    await panel.tell({ type: 'focus', target: 'handoff' });
    await panel.tell(status({ handoff: { writing: false, remarks: [], lookup: true } }));
    await panel.page.evaluate(() => {
      document.activeElement.blur();
      window.dispatchEvent(new FocusEvent('focus'));
    });
    await panel.drawn();
    await panel.page.keyboard.type('mine');
    assert.equal((await panel.take('handoff-edit')).at(-1).text, 'mine');
    assert.equal(await panel.box.inputValue(), '');
  });

  it('shows the choice about the look-up that the host has kept, and tells it of a change', async () => {
    await panel.open({ handoff: { writing: false, remarks: [], lookup: false } });
    const check = panel.page.getByRole('checkbox', { name: 'Let the model look up this conversation' });
    assert.equal(await check.isChecked(), false);
    await check.click();
    assert.deepEqual(await panel.take(), [{ type: 'handoff-lookup', on: true }]);
  });
});
