import { copyFile, mkdir, readdir } from 'node:fs/promises';
import { dirname, join, posix, relative } from 'node:path';
import { build, normalizePath, type Plugin } from 'vite';

/**
 * Bundles the server with its libraries, so that an install fetches nothing, and runs the versions that were tested.
 * Every file that is not TypeScript is an asset, and keeps its place.
 */
export async function bundleServer(source: string, target: string): Promise<void> {
  await build({
    configFile: false,
    root: dirname(source),
    publicDir: false,
    logLevel: 'warn',
    plugins: [keepModulePlaces(source)],
    ssr: { noExternal: true },
    build: {
      ssr: join(source, 'main.ts'),
      target: 'node24',
      outDir: target,
      license: { fileName: 'licenses.md' },
      rolldownOptions: { output: { chunkFileNames: '[name]-[hash].js' } },
    },
  });

  for (const entry of await readdir(source, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile() || entry.name.endsWith('.ts') || entry.name.startsWith('.')) continue;
    const folder = join(target, relative(source, entry.parentPath));
    await mkdir(folder, { recursive: true });
    await copyFile(join(entry.parentPath, entry.name), join(folder, entry.name));
  }
}

/** The chunks all lie in the top folder, but a module must go on finding its assets from where its source was. */
function keepModulePlaces(source: string): Plugin {
  return {
    name: 'keep-module-places',
    enforce: 'pre',
    transform(code, id) {
      const path = normalizePath(relative(source, id));
      if (path.startsWith('../') || !path.endsWith('.ts')) return undefined;
      const places: Record<string, string> = {
        url: `new URL(${JSON.stringify(`./${path}`)}, import.meta.url).href`,
        dirname: `(import.meta.dirname + ${JSON.stringify(`/${posix.dirname(path)}`)})`,
      };
      return code.replaceAll(/import\.meta\.(\w+)/g, (whole, name: string) => {
        return places[name] ?? this.error(`${whole} would be wrong once installed. Use import.meta.dirname.`);
      });
    },
  };
}
