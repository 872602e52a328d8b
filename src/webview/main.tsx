/** The panel's entry: draws the page and asks the host for its state. */
import { render } from 'preact';
import { App } from './app';
import { takeOverFromFirstPage } from './first-page';
import { ignoreSecondClicks } from './controls/single-click';
import { listenToHost } from './state/updates';
import { focusBoxWithPage } from './state/focus';

const root = document.getElementById('root');
if (root) {
  takeOverFromFirstPage(() => {
    listenToHost();
    ignoreSecondClicks();
    render(<App />, root);
    focusBoxWithPage();
  });
}
