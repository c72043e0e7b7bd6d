/** Kubernetes' rules for names and labels. Each returns the faults of a text, in the API server's words. */

type Rule = (text: string) => string[];

function rule(limit: number, pattern: string, requirement: string, examples: string[]): Rule {
  const regex = new RegExp(`^(?:${pattern})$`);
  const samples = examples.map((example) => `'${example}', `).join(' or ');
  const mismatch = `${requirement} (e.g. ${samples}regex used for validation is '${pattern}')`;
  return (text) => [
    ...(Buffer.byteLength(text) > limit ? [`must be no more than ${limit} characters`] : []),
    ...(regex.test(text) ? [] : [mismatch]),
  ];
}

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const NAME = '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]';
const ENDS = 'must start and end with an alphanumeric character';
const NAME_CHARACTERS = `consist of alphanumeric characters, '-', '_' or '.', and ${ENDS}`;

export const dns1123Subdomain = rule(
  253,
  `${LABEL}(\\.${LABEL})*`,
  `a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and ${ENDS}`,
  ['example.com'],
);

const undottedLabel = rule(
  63,
  LABEL,
  `a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and ${ENDS}`,
  ['my-name', '123-abc'],
);

export const dns1123Label: Rule = (text) => {
  const faults = undottedLabel(text);
  const onlyDotsAreWrong = text.includes('.') && dns1123Subdomain(text).length === 0;
  return onlyDotsAreWrong ? faults.with(-1, 'must not contain dots') : faults;
};

export const dns1035Label = rule(
  63,
  '[a-z]([-a-z0-9]*[a-z0-9])?',
  "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character",
  ['my-name', 'abc-123'],
);

export const labelValue = rule(
  63,
  `(${NAME})?`,
  `a valid label must be an empty string or ${NAME_CHARACTERS}`,
  ['MyValue', 'my_value', '12345'],
);

const namePart = rule(63, NAME, `must ${NAME_CHARACTERS}`, ['MyName', 'my.name', '123-abc']);

export const qualifiedName: Rule = (text) => {
  const [name = '', prefix, ...excess] = text.split('/').reverse();
  if (excess.length > 0) {
    const requirement = namePart('').join('');
    return [
      `a qualified name ${requirement} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')`,
    ];
  }
  const prefixFaults =
    prefix === undefined ? [] : prefix === '' ? ['must be non-empty'] : dns1123Subdomain(prefix);
  const nameFaults = [...(name === '' ? ['must be non-empty'] : []), ...namePart(name)];
  return [
    ...prefixFaults.map((fault) => `prefix part ${fault}`),
    ...nameFaults.map((fault) => `name part ${fault}`),
  ];
};
