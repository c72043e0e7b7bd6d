import { setFlagsFromString } from 'node:v8';

/** Where memory is plentiful, V8 would let the heap grow to four times what is in use before collecting it. */
export function collectEarly(growthPercent = 30): void {
  setFlagsFromString(`--heap-growing-percent=${growthPercent}`);
}

/** For a scan, which makes garbage fast and keeps little. */
export function keepHeapSmall(): void {
  collectEarly();
  setFlagsFromString('--semi-space-growth-factor=1');
}
