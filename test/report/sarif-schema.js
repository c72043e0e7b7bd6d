// The published schema of SARIF 2.1.0, as Microsoft's package carries it.
import { createRequire } from 'node:module';

// The schema is draft 4, which that package's own version of ajv reads.
const require = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
const Ajv = require('ajv');
const ajv = new Ajv({ schemaId: 'auto', allErrors: true, format: 'full' });
ajv.addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'));
const validate = ajv.compile(require('./schemas/sarif-2.1.0-rtm.5.json'));

export const sarifFaults = (log) => (validate(log) ? [] : validate.errors);
