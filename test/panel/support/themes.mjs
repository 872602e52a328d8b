// The variables that VS Code gives a webview under Dark Modern, Light Modern and Dark High Contrast.

const FONTS = {
  'font-family': 'system-ui, Ubuntu, "Droid Sans", sans-serif',
  'font-size': '13px',
  'editor-font-family': '"Droid Sans Mono", monospace',
  'editor-font-size': '12px',
  'editor-font-weight': 'normal',
};

/** Dark, light, high contrast. A theme leaves some colours undefined. */
const COLOURS = {
  foreground: ['#cccccc', '#3b3b3b', '#ffffff'],
  descriptionForeground: ['#9d9d9d', '#3b3b3b', '#ffffffb3'],
  focusBorder: ['#0078d4', '#005fb8', '#f38518'],
  contrastBorder: [null, null, '#6fc3df'],
  contrastActiveBorder: [null, null, '#f38518'],
  'icon-foreground': ['#cccccc', '#3b3b3b', '#ffffff'],
  'sideBar-background': ['#181818', '#f8f8f8', '#000000'],
  'editor-background': ['#1f1f1f', '#ffffff', '#000000'],
  'editor-foreground': ['#cccccc', '#3b3b3b', '#ffffff'],
  'editor-findMatchBackground': ['#9e6a03', '#a8ac94', null],
  'editor-findMatchHighlightBackground': ['#ea5c0055', '#ea5c0055', null],
  'editorWidget-background': ['#202020', '#f8f8f8', '#0c141f'],
  'editorError-foreground': ['#f14c4c', '#e51400', '#f48771'],
  'editorWarning-foreground': ['#cca700', '#bf8803', '#ffd370'],
  'editorInfo-foreground': ['#3794ff', '#1a85ff', '#3794ff'],
  'editorSuggestWidget-background': ['#202020', '#f8f8f8', '#0c141f'],
  'editorSuggestWidget-border': ['#454545', '#c8c8c8', '#6fc3df'],
  'editorSuggestWidget-selectedBackground': ['#04395e', '#e8e8e8', null],
  'editorSuggestWidget-selectedForeground': ['#ffffff', '#000000', null],
  'button-background': ['#0078d4', '#005fb8', '#000000'],
  'button-foreground': ['#ffffff', '#ffffff', '#ffffff'],
  'button-border': ['#ffffff12', '#0000001a', '#6fc3df'],
  'button-hoverBackground': ['#026ec1', '#0258a8', '#000000'],
  'button-secondaryBackground': ['#313131', '#e5e5e5', null],
  'button-secondaryForeground': ['#cccccc', '#3b3b3b', '#ffffff'],
  'button-secondaryHoverBackground': ['#3c3c3c', '#cccccc', null],
  'chat-requestBubbleBackground': ['#264f784d', '#add6ff4d', null],
  'input-background': ['#313131', '#ffffff', '#000000'],
  'input-foreground': ['#cccccc', '#3b3b3b', '#ffffff'],
  'input-border': ['#3c3c3c', '#cecece', '#6fc3df'],
  'input-placeholderForeground': ['#989898', '#767676', '#ffffffb3'],
  'inputOption-activeBackground': ['#2489db82', '#bed6ed', '#00000000'],
  'inputOption-activeBorder': ['#2488db', '#005fb8', '#6fc3df'],
  'inputOption-activeForeground': ['#ffffff', '#000000', '#ffffff'],
  'inputValidation-errorBorder': ['#be1100', '#be1100', '#6fc3df'],
  'list-hoverBackground': ['#2a2d2e', '#f2f2f2', '#ffffff1a'],
  'progressBar-background': ['#0078d4', '#005fb8', '#6fc3df'],
  'scrollbarSlider-background': ['#79797966', '#64646466', '#6fc3df99'],
  'textBlockQuote-border': ['#616161', '#e5e5e5', '#ffffff'],
  'textLink-foreground': ['#4daafc', '#005fb8', '#21a6ff'],
  'textLink-activeForeground': ['#4daafc', '#005fb8', '#21a6ff'],
  'toolbar-hoverBackground': ['#5a5d5e50', '#b8b8b850', null],
  'toolbar-hoverOutline': [null, null, '#f38518'],
  'widget-shadow': ['#0000005c', '#00000029', null],
};

export const THEMES = ['dark', 'light', 'high-contrast'];

/** Every theme, each under the class that VS Code puts on the body. */
export const THEME_CSS = THEMES.map((theme, index) => {
  const colours = Object.entries(COLOURS).map(([name, values]) => [name, values[index]]);
  const variables = [...Object.entries(FONTS), ...colours].filter(([, value]) => value);
  return `html:has(.vscode-${theme}) {
    background: var(--vscode-sideBar-background);
    ${variables.map(([name, value]) => `--vscode-${name}: ${value};`).join('\n')}
  }`;
}).join('\n');
