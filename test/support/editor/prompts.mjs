// Answers what the workbench asks: the palette, quick picks, input boxes, file dialogs, modals, notifications.
import { setTimeout as pause } from 'node:timers/promises';
import { succeeds, until } from './until.mjs';

const ATTEMPT = { timeout: 4000 };

export class Prompts {
  constructor(page) {
    this.page = page;
    this.quickInput = page.locator('.quick-input-widget');
    this.modal = page.locator('.monaco-dialog-box');
  }

  get #box() {
    return this.quickInput.locator('.quick-input-box input');
  }

  get #labels() {
    return this.quickInput
      .locator('.quick-input-list .quick-input-list-row:first-child .label-name')
      .filter({ visible: true });
  }

  get #toasts() {
    return this.page.locator('.notifications-toasts .notification-list-item').filter({ visible: true });
  }

  /** A string must be the whole label, apart from its icon. */
  #item(label) {
    const pattern = typeof label === 'string' ? new RegExp(`^\\s*${escapeRegExp(label)}\\s*$`) : label;
    return this.#labels.filter({ hasText: pattern }).first();
  }

  /** Runs a command by its label in the palette, such as "Cairn: Open Chat". */
  command(label) {
    return this.quickOpen(`>${label}`, label);
  }

  /** Types `query` into the palette, which lists files unless it begins with ">", and chooses `label`. */
  async quickOpen(query, label) {
    // The palette closes when something takes the focus, and does not list a command that arrives late.
    await until(`the palette to offer "${label}"`, async () => {
      try {
        await this.page.keyboard.press('F1');
        await this.#box.fill(query, ATTEMPT);
        await this.#item(label).click(ATTEMPT);
        return true;
      } catch (error) {
        if (error.name !== 'TimeoutError') throw error;
        // A click that was slow to return has still run the command.
        if (error.message.includes('performing click action')) return true;
        await this.dismiss();
        return false;
      }
    });
  }

  /** Chooses an item of the open quick pick, by its label or a RegExp. */
  async pick(label) {
    await this.#item(label).click();
  }

  /** The quick pick's row for an item, with its description, detail and buttons. */
  row(label) {
    return this.#item(label).locator('xpath=ancestor::*[@role="option"]');
  }

  /** Types into the open quick pick. */
  async filter(text) {
    await this.#box.fill(text);
  }

  /** The labels that the quick pick shows, once `label` is among them. */
  async choices(label) {
    await this.#item(label).waitFor();
    return (await this.#labels.allInnerTexts()).map((text) => text.trim());
  }

  /** Answers the input box whose title, prompt or placeholder has `prompt`, a string or a RegExp. */
  async answerInput(prompt, text) {
    const byText = this.quickInput.filter({ hasText: prompt });
    const byPlaceholder = this.quickInput.filter({ has: this.page.getByPlaceholder(prompt) });
    await byText.or(byPlaceholder).waitFor();
    await this.#box.fill(text);
    await this.#box.press('Enter');
  }

  /** Answers a save or open dialog with a full path. */
  async answerFileDialog(file) {
    await this.#item('..').waitFor();
    // The dialog lists the path's folder with no sign of having finished. Till then it may rewrite its box or drop Enter.
    await until('the file dialog to take the path', async () => {
      await this.#box.fill(file);
      await pause(300);
      const busy = await this.quickInput.locator('.monaco-progress-container.active').count();
      if (busy || (await this.#box.inputValue()) !== file) return false;
      await this.#box.press('Enter');
      return succeeds(this.#item('..').waitFor({ state: 'hidden', ...ATTEMPT }));
    });
  }

  /** The save dialog asks this of a file that exists. */
  async agreeToOverwrite() {
    await this.quickInput.filter({ hasText: 'already exists' }).waitFor();
    await this.quickInput.getByRole('button', { name: 'OK', exact: true }).filter({ visible: true }).click();
  }

  /** Presses a button of the modal dialog, and resolves to the dialog's text. */
  async answerModal(button) {
    const text = await this.modal.locator('.dialog-message-container').innerText();
    await this.modal.getByRole('button', { name: button, exact: typeof button === 'string' }).click();
    return text;
  }

  async dismiss() {
    await this.page.keyboard.press('Escape');
  }

  /** The messages of the notifications that show now. */
  notifications() {
    return this.#toasts.locator('.notification-list-item-message').allInnerTexts();
  }

  /** Waits for a notification that has `text`, presses its `button` if one is named, and resolves to its message. */
  async notification(text, button) {
    const toast = this.page
      .locator('.notification-list-item')
      .filter({ visible: true, hasText: text })
      .first();
    // The fourth notification in 800 ms gets no toast, and is only in the list.
    const needsList = !(await succeeds(toast.waitFor({ timeout: 15_000 })));
    if (needsList) await this.command('Notifications: Show Notifications');
    const message = await toast.locator('.notification-list-item-message').innerText();
    if (button) await toast.getByRole('button', { name: button, exact: true }).click();
    else if (needsList) await this.dismiss();
    return message;
  }

  /** Closes whatever an earlier test has left open. */
  async tidy() {
    if ((await this.modal.isVisible()) || (await this.quickInput.isVisible())) await this.dismiss();
    if ((await this.#toasts.count()) > 0) await this.closeNotifications();
  }

  async closeNotifications() {
    await this.command('Notifications: Clear All Notifications');
    await this.#toasts.first().waitFor({ state: 'hidden' });
  }
}

const escapeRegExp = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
