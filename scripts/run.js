import { bootstrap } from './bootstrap/bootstrap.js';

const [command, ...args] = process.argv.slice(2);
// npm moves to the package's folder, but paths in the arguments are meant from where they were typed.
if (process.env.npm_lifecycle_event === command) process.chdir(process.env.INIT_CWD ?? '.');
await bootstrap(command, args);
