#!/usr/bin/env node
import { isBundled, loadBundle } from './cli/bundle.js';

const args = process.argv.slice(2);
const { main } = isBundled(args) ? loadBundle() : await import('./cli/main.js');
await main(args);
