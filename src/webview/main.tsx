/** The panel's entry: draws the page and asks the host for its state. */
import { render } from 'preact';
import { App } from './app';
import { connect } from './state/connection';
import { focusBoxWithPage } from './state/focus';

const root = document.getElementById('root');
if (root) {
  connect();
  render(<App />, root);
  focusBoxWithPage();
}
