import { setFlagsFromString } from 'node:v8';

/**
 * A scan makes garbage fast and keeps little. Where memory is plentiful, V8 would let the heap grow to four
 * times what is in use before collecting it.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
  setFlagsFromString('--semi-space-growth-factor=1');
}
