/** Shows how Clear, Undo, Import or Recover went. */
import * as vscode from 'vscode';
import type { Report } from '../../chat/history/report';
import { inert } from '../notifications';

/** Gives whether the user pressed `button`. Do not wait for it: a notification can stand for hours. */
export async function showReport({ text, isComplete }: Report, button?: string): Promise<boolean> {
  const buttons = button === undefined ? [] : [button];
  const choice = isComplete
    ? vscode.window.showInformationMessage(inert(text), ...buttons)
    : vscode.window.showWarningMessage(inert(text), ...buttons);
  return (await choice) !== undefined;
}
