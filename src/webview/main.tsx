/** The panel's entry: draws the page and asks the host for its state. */
import { render } from 'preact';
import { App } from './app';
import { takeOverFromFirstPage } from './first-page';
import { listenToHost } from './state/updates';
import { focusBoxWithPage } from './state/focus';

const root = document.getElementById('root');
if (root) {
  takeOverFromFirstPage(() => {
    listenToHost();
    render(<App />, root);
    focusBoxWithPage();
  });
}
