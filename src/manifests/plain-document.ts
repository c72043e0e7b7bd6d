import { InputError, mapAll, type Fault, type SourceDocument } from '../policy/source.js';
import { readFile } from './files.js';
import { readManifests } from './read.js';

/** The one map in a file that is no manifest, such as settings. Undefined if the file is empty. */
export function readPlainDocument(file: string, warn: (fault: Fault) => void): SourceDocument | undefined {
  const [document, second] = mapAll([...readManifests(file, readFile(file))], (reading) => {
    if ('manifest' in reading && reading.manifest) return [reading.manifest];
    if (reading.type === 'error') throw new InputError([reading.fault]);
    if (reading.type !== 'warning') throw new InputError([{ file, message: 'the document must be a map' }]);
    warn(reading.fault);
    return [];
  }).flat();
  if (second)
    throw new InputError([{ file, ...second.locate([]), message: 'the file must hold one document' }]);
  return document;
}
