import { setFlagsFromString } from 'node:v8';

/** Where memory is plentiful, V8 would let the heap grow to four times what is in use before collecting it. */
export function collectEarly(): void {
  setFlagsFromString('--heap-growing-percent=30');
}

/** For a scan, which makes garbage fast and keeps little. */
export function keepHeapSmall(): void {
  collectEarly();
  setFlagsFromString('--semi-space-growth-factor=1');
}
