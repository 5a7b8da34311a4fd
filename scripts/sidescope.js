#!/usr/bin/env node
import { bootstrap } from './bootstrap/bootstrap.js';

await bootstrap('start', process.argv.slice(2));
