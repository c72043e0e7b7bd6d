export { installPrograms as setup } from './programs.js';
