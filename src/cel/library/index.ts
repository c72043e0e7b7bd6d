import { escapePointerKey } from '../../json/path.js';
import { withFunctions, type Functions } from '../environment.js';
import { overload } from '../overloads.js';
import { cidr } from './cidr.js';
import { conversions } from './conversions.js';
import { durations } from './duration.js';
import { extendedLists } from './extended-lists.js';
import { formats } from './formats.js';
import { ip } from './ip.js';
import { lists } from './lists.js';
import { operators } from './operators.js';
import { optionals } from './optionals.js';
import { quantities } from './quantity.js';
import { regex } from './regex.js';
import { semver } from './semver.js';
import { sets } from './sets.js';
import { stringFormat } from './string-format.js';
import { strings } from './strings.js';
import { timestamps } from './timestamp.js';
import { url } from './url.js';

/** Every function that the API server offers to an admission policy, but for the authorizer's. */
export const KUBERNETES_FUNCTIONS: Functions = withFunctions(
  new Map(),
  [
    [operators, conversions, durations, timestamps, strings, stringFormat, regex, optionals],
    [lists, extendedLists, sets, url, quantities, ip, cidr, formats, semver],
  ].flat(2),
);

/** What a mutation has beside those. */
export const PATCH_FUNCTIONS = [overload('jsonpatch.escapeKey(string): string', escapePointerKey)];
