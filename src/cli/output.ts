import { Option } from 'commander';

export const outputOption = (formats: object): Option =>
  new Option('-o, --output <format>', 'the format of the results')
    .choices(Object.keys(formats))
    .default('text');
