/** An exchange that DevTools has recorded: its URL, and a way to read it as a HAR entry with its response body. */
export interface DevtoolsRecord {
  url: string;
  read: () => Promise<{ entry: unknown; size: number }>;
}

export function addDevtoolsPanel(): void {
  chrome.devtools.panels.create('Sidescope', '', 'devtools-panel.html', () => {});
}

/** DevTools has a theme of its own, which need not be the system's. */
export function followDevtoolsTheme(): void {
  const apply = (theme: string): void => {
    document.documentElement.style.colorScheme = theme === 'dark' ? 'dark' : 'light';
  };
  apply(chrome.devtools.panels.themeName);
  chrome.devtools.panels.setThemeChangeHandler(apply);
}

/** DevTools takes its shortcuts, such as Ctrl+F and Escape, from every key that reaches the document. */
export function keepHandledKeys(): void {
  document.documentElement.addEventListener('keydown', (event) => {
    const inDialog = event.target instanceof Element && event.target.closest('dialog') !== null;
    if (event.defaultPrevented || inDialog) event.stopPropagation();
  });
}

type Entry = chrome.devtools.network.Request;

async function withContent(recorded: Entry): ReturnType<DevtoolsRecord['read']> {
  const [text, encoding] = await new Promise<[string | null, string]>((resolve) =>
    recorded.getContent((...content) => resolve(content)),
  );
  // The entry holds methods, which cannot be sent in a message.
  const entry: Entry = JSON.parse(JSON.stringify(recorded));
  if (text !== null) Object.assign(entry.response.content, { text }, encoding && { encoding });
  return { entry, size: (text?.length ?? 0) + (entry.request.postData?.text?.length ?? 0) };
}

export async function devtoolsRecords(): Promise<DevtoolsRecord[]> {
  const { entries } = await new Promise<{ entries: object[] }>((resolve) => chrome.devtools.network.getHAR(resolve));
  return entries
    .filter((entry): entry is Entry => 'getContent' in entry)
    .map((entry) => ({ url: entry.request.url, read: () => withContent(entry) }));
}
