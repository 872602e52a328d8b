/** The panel's entry: draws the page and asks the host for its state. */
import { render } from 'preact';
import { App } from './app';
import { listenToHost } from './state/updates';
import { focusBoxWithPage } from './state/focus';

const root = document.getElementById('root');
if (root) {
  listenToHost();
  render(<App />, root);
  focusBoxWithPage();
}
