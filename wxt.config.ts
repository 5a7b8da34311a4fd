import { defineConfig } from 'wxt';
import { EXTENSION_KEY } from './lib/protocol/extension.ts';

export default defineConfig({
  imports: false,
  // For an older target, `light-dark()` would be compiled away, and the DevTools panel could not choose its theme.
  vite: () => ({ build: { cssTarget: 'chrome148' } }),
  hooks: {
    // Each group of entrypoints is a build of its own, and lists the libraries bundled into it.
    'vite:build:extendConfig': ([first], config) => {
      config.build = { ...config.build, license: { fileName: `licenses/${first?.name}.md` } };
    },
  },
  manifest: {
    name: 'Sidescope',
    key: EXTENSION_KEY,
    // Views and the worker exchange bytes and files, which needs structured cloning.
    minimum_chrome_version: '148',
    message_serialization: 'structured_clone',
    permissions: [
      'alarms',
      'contextMenus',
      'debugger',
      'declarativeNetRequestWithHostAccess',
      'notifications',
      'offscreen',
      'sidePanel',
      'storage',
      'unlimitedStorage',
      'webRequest',
    ],
    host_permissions: ['http://*/*', 'https://*/*'],
    // Scripts run in QuickJS, which is WebAssembly that ships with the extension.
    content_security_policy: { extension_pages: "script-src 'self' 'wasm-unsafe-eval'; object-src 'self'" },
    commands: {
      'send-page': { suggested_key: { default: 'Alt+Shift+S' }, description: 'Send this page to Sidescope' },
    },
  },
});
