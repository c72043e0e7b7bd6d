/** Input past one of these is refused before it can take long or take much memory. */
import { MAX_DEPTH } from '../json/measure.js';

export const MAX_FILE_BYTES = 256 * 1024 * 1024;

/** The API server takes 3 MiB of JSON. YAML is wordier, and a List holds many objects. */
export const MAX_DOCUMENT_LENGTH = 8 * 1024 * 1024;

export { MAX_DEPTH };

/** What aliases may add to one document. */
export const MAX_ALIASED_VALUES = 200_000;
export const MAX_ALIASED_LENGTH = MAX_DOCUMENT_LENGTH;

export const TOO_DEEP = `the document nests deeper than ${MAX_DEPTH} levels`;
