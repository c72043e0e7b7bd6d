// Every function of every library, with its errors.
import { lines, over, words } from './expressions.js';

const FORMATS = {
  dns1123Label: words(`a a.b A -a a- ${'a'.repeat(64)} ${'a'.repeat(64)}.b`),
  dns1123Subdomain: words(`a.b a..b ${'a'.repeat(254)}`),
  dns1035Label: words('a1 1a'),
  dns1123LabelPrefix: words('a- - A- a--'),
  dns1123SubdomainPrefix: words('a.b- a.-'),
  dns1035LabelPrefix: words('a- 1-'),
  qualifiedName: words(`a a.b/C /a a/ a/b/c A/b ${'a'.repeat(64)}`),
  labelValue: words(`a_b a@b ${'é'.repeat(32)}`),
  uri: words('https://a/b /a a a:b'),
  uuid: words('123e4567-e89b-12d3-a456-426614174000 123E4567E89B12D3A456426614174000 123'),
  byte: words('YQ== YQ YWJj Y=== a-_b'),
  date: words('2024-02-29 2023-02-29 2024-1-1'),
  datetime: words('2024-01-01T00:00:00Z 2024-01-01t00:00:00.5+01:00 2024-01-01T24:00:00Z 2024-01-01'),
};

const formatted = (clause, values) => values.map((value) => `('${clause}' + '').format([${value}])`);

export const LIBRARIES = {
  strings: lines`
    [$.s.contains('ex'), $.s.startsWith('te'), $.s.endsWith('x')]
    $.i.contains('a')
    $.s.contains($.i)
    $.i.startsWith('a')
    $.s.endsWith($.i)
    $.holes[0].startsWith('a')
    $.ints.contains(1)
    $.ints.contains('a')
    ['a😀c'.charAt(1), 'abc'.charAt(3)]
    'abc'.charAt(4)
    'abc'.charAt(-1)
    $.i.charAt(0)
    ['😀abab'.indexOf('b'), 'abab'.indexOf('b', 2), 'ab'.indexOf(''), 'ab'.indexOf('', 1), 'ab'.indexOf('c')]
    'ab'.indexOf('a', 2)
    'ab'.indexOf('a', 9)
    'ab'.indexOf('', 9)
    'ab'.indexOf('a', -1)
    ''.indexOf('a')
    ['😀abab'.lastIndexOf('a'), 'abab'.lastIndexOf('a', 1), 'ab'.lastIndexOf(''), ''.lastIndexOf('a')]
    'ab'.lastIndexOf('a', 2)
    'ab'.lastIndexOf('a', -1)
    'ab'.lastIndexOf('abc')
    $.s.indexOf('x')
    $.i.indexOf('x')
    ['ÀBc'.lowerAscii(), 'àBc'.upperAscii()]
    $.i.lowerAscii()
    ['aaa'.replace('a', 'b'), 'aaa'.replace('a', 'b', 2), 'aaa'.replace('a', 'b', 0), 'a😀'.replace('', '-'), 'ab'.replace('', '-', 2), ''.replace('', '-')]
    $.s.replace('t', $.i)
    ['a,b,c'.split(','), 'a,b,c'.split(',', 2), 'a,b'.split(',', 0), 'a😀b'.split('', 2), ''.split(','), ''.split('')]
    $.i.split(',')
    [$.texts.join(), $.texts.join(', '), $.empty.join('-')]
    $.ints.join()
    ($.texts + $.ints).join()
    $.s.join()
    ['a😀cd'.substring(1), 'abcd'.substring(1, 3), 'ab'.substring(2)]
    'ab'.substring(3)
    'ab'.substring(-1)
    'ab'.substring(2, 1)
    'ab'.substring(1, 3)
    ' \t\u0085\u00a0a b\uFEFF\n'.trim()
    strings.quote('a"\\\n\t\a\x01é😀')
  `,
  'string formatting': [
    ...formatted(
      '%s',
      lines`
      $.s
      $.d
      1e6
      1e21
      2.0
      null
      $.mixed
      $.deep
      {1: true, 10: false, 2: true}
      {'a': 1, 'a b': 2, 'a!': 3}
      [b'a', 1u, null, int, duration('90s'), timestamp(0), 1e21, 1.0 / 0.0, 'é\n\u200b']
      b'a'
      b'\xff'
      duration('90m')
      timestamp('2024-01-01T00:00:00.5+01:00')
      $.?s
      [$.?s]
      quantity('1')
      ip('::1')
      url('/a')
    `,
    ),
    ...formatted(
      '%d',
      ['1234567', '1u', '$.d', '$.s', 'true', 'null'].map((value) => value.replace('$', 'object.spec')),
    ),
    ...['%f', '%.0f', '%.2f', '%.20f', '%e', '%.2e', '%.15e'].flatMap((clause) =>
      formatted(clause, [
        '2.5',
        '0.125',
        '-1234567.891',
        '0.0',
        '-0.001',
        '1e25',
        '1e-7',
        "double('NaN')",
        '-1.0 / 0.0',
        '1',
      ]),
    ),
    ...formatted('%f', ["'NaN'", "'Infinity'", "'1.5'"]),
    ...['%b', '%o', '%x', '%X'].flatMap((clause) =>
      formatted(clause, ['-255', '255u', 'true', "'é'", "b'z'", '1.5']),
    ),
    ...['%%', '%', '%.', '%.f', '%.2', '%.2s', '%5d', '%s %s', 'none', '%é'].flatMap((clause) =>
      formatted(clause, ['1.5']),
    ),
  ],
  'regular expressions': [
    ...lines`
      [$.s.matches('^t.*t$'), matches($.s, 'X'), 'É'.matches('(?i)é'), 'a\n'.matches('a$'), '😀'.matches('^.$')]
      ['a1'.matches(r'^\pL\d\z'), 'a'.matches('[[:alpha:]]'), 'a.'.matches(r'\Qa.\E'), 'a'.matches('(?P<n>a)')]
      $.i.matches('a')
      $.i.matches($.s)
      $.s.matches($.i)
      $.holes[0].matches('a')
      ['a12b3'.find('[0-9]+'), 'a'.find('b')]
      $.i.find('a')
      $.i.findAll('a')
      ['a12b3'.findAll('[0-9]+'), 'a1b2'.findAll('[0-9]', 1), 'a1'.findAll('[0-9]', 0), 'baac'.findAll('a*'), '😀é'.findAll('')]
    `,
    ...over(
      "'a'.matches(@)",
      words(String.raw`( ) [a a** *a (?=a) (?<!a) \1 \y a{1001} a{2,1} [z-a] \p{Nope} (?P<n a\ `),
    ),
    ...over(["'a'.find(@)", "'a'.findAll(@)"], ['(']),
  ],
  lists: lines`
    [$.ints.isSorted(), [1, 1, 2].isSorted(), $.empty.isSorted(), ['a', 'b'].isSorted()]
    $.mixed.isSorted()
    $.nested.isSorted()
    $.ints.sum()
    [1.5, 2.5].sum()
    [1u].sum()
    [duration('1s'), duration('1m')].sum()
    $.empty.sum()
    [1.5].filter(x, false).sum()
    $.numbers.sum()
    $.texts.sum()
    [9223372036854775807, 1].sum()
    [$.ints.min(), $.ints.max(), $.texts.min(), $.numbers.max()]
    $.empty.min()
    $.empty.max()
    $.mixed.max()
    $.s.max()
    [[1, 2, 1].indexOf(1), [1, 2, 1].lastIndexOf(1), $.ints.indexOf(9), $.mixed.indexOf('a'), $.texts.lastIndexOf('a')]
    [sets.contains($.ints, [1, 1]), sets.contains([], [1]), sets.contains($.numbers, [1.0])]
    [sets.equivalent($.ints, [1, 2, 3, 3]), sets.equivalent([1], [1, 2])]
    [sets.intersects($.ints, [9, 2]), sets.intersects($.empty, $.empty)]
    sets.contains($.s, ['t'])
  `,
  urls: [
    ...over(
      '[url(@)].map(u, [u.getScheme(), u.getHost(), u.getHostname(), u.getPort(), u.getEscapedPath()])',
      [
        ...words(`https://example.com HTTPS://u:p@Example.com:8443/a/../b?x=1#top /path //host/path ///path path * mailto:a@b
          http://[::1]:80/ http://[::1 http://[fe80::1%25en0]/ http://[a.b]/ http://a:b/ http://a:/ http://a:1:2/ :a 1a://b
          http://a/%zz http://a/%2F%41 http://a/é http://é/ http://%41/ http://a#b http://a/#%zz http://a^b/ http://u^@a/ http:///a http://a/%ff"`),
        'http://a/b c',
        'http://a b/',
        'http://a/\t',
      ],
    ),
    ...over('url(@).getQuery()', words('/?a=1&a=2&b /?a=%20+x&c=%zz&d;e=1 /?=1&&a==b /a')),
    ...over('isURL(@)', words('https://a /a a http://a/#%zz')),
    ...lines`
      [url('https://a/b') == url('HTTPS://a/b'), url('/a') == url('/b')]
      url($.i)
      isURL($.i)
      $.s.getHost()
    `,
  ],
  quantities: [
    ...over(
      '[quantity(@)].map(q, [string(q.asApproximateFloat()), string(q.isInteger()), string(sign(q))])',
      words(`0 1 -1 +1 1.0 1.5 100m 1000m 1k 1.5k 1Ki 1.5Gi 0.5Ki 1Ti 100Ti 1Pi 8Ei 1E 10E 1e3 1E-3 1e+3 1n 0.1n 1e-20 1e30 .5 5. . + Ki
        1K 1ki 1KiB 1e 1e1.5 1.2.3 abc 007 9223372036854775807 9223372036854775808 0.3 123456789.123456789123`),
    ),
    ...over('isQuantity(@)', ['1Mi', '1MB', ' 1', '1 ']),
    ...over('quantity(@).asInteger()', words('2Gi 50k 1.5 1000m 9E')),
    ...lines`
      [quantity('1Gi').compareTo(quantity('1G')), quantity('1').compareTo(quantity('1000m')), quantity('1m').compareTo(quantity('1'))]
      [quantity('1Gi').isGreaterThan(quantity('1G')), quantity('1').isLessThan(quantity('1')), quantity('1k') == quantity('1000')]
      quantity('1k').add(quantity('1')).add(2).sub(3).sub(quantity('1Ki')).asInteger()
      quantity('500m').add(quantity('500m')).isInteger()
      quantity('9E').add(quantity('9E')).asInteger()
      quantity($.i)
      isQuantity($.i)
      quantity('1').add($.d)
      quantity('1').isLessThan($.s)
      dyn(quantity('1')) < dyn(quantity('2'))
      dyn(quantity('1')) == $.s
      dyn(quantity('1')) != $.s
    `,
  ],
  'addresses and ranges': [
    ...over(
      '[ip(@)].map(a, [string(a), string(a.family()), "%s".format([[a.isUnspecified(), a.isLoopback(), a.isLinkLocalMulticast(), a.isLinkLocalUnicast(), a.isGlobalUnicast()]])])',
      words(`0.0.0.0 127.0.0.1 10.1.2.3 169.254.0.1 224.0.0.1 224.0.1.1 255.255.255.255 :: ::1 FE80::1 ff02::1 2001:db8:0:0:1:0:0:1 1:0:2:3:4:5:6:7
        ::1.2.3.4 ::ffff:1.2.3.4 fe80::1%eth0 fe80::1% 1.2.3 1.2.3.4.5 01.2.3.4 256.1.1.1 1..2.3 1.2.3. .1.2.3 1.2.3.x 1.2.3.4/8 host
        1::2::3 12345:: 1:2 1: :1 g:: 1:2:3:4:5:6:7:8:9 1:2:3:4::5:6:7:8 1:1.2.3.4 ::1.2.3`),
    ),
    ...over(['isIP(@)', 'ip.isCanonical(@)'], words('1.2.3.4 2001:DB8::1 2001:db8::1 x')),
    ...over(
      '[cidr(@)].map(c, [string(c), string(c.ip()), string(c.masked()), string(c.prefixLength())])',
      words(
        '10.1.2.3/8 0.0.0.0/0 2001:db8::1/32 10.0.0.0 10.0.0.0/33 10.0.0.0/08 10.0.0.0/+8 10.0.0.0/ x/8 ::ffff:1.2.3.4/120 fe80::1%a/64',
      ),
    ),
    ...over('isCIDR(@)', words('10.0.0.1/8 10.0.0.1')),
    ...over(
      ["cidr('10.0.0.0/8').containsIP(@)", "cidr('10.0.0.0/8').containsIP(ip(@))"],
      words('10.9.9.9 11.0.0.0 ::1'),
    ),
    ...over(
      ["cidr('10.0.0.0/8').containsCIDR(@)", "cidr('10.0.0.0/8').containsCIDR(cidr(@))"],
      words('10.1.0.0/16 10.0.0.0/7 ::/64'),
    ),
    ...lines`
      [ip('::1') == ip('0::1'), cidr('10.0.0.1/8') == cidr('10.0.0.0/8')]
      ip($.i)
      isCIDR($.i)
    `,
  ],
  'named formats': [
    ...Object.entries(FORMATS).flatMap(([name, texts]) =>
      over(`format.${name}().validate(@).orValue([])`, texts),
    ),
    ...over('format.named(@).hasValue()', words('uuid labelValue nope')),
    ...lines`
      format.named('uuid').value() == format.uuid()
      format.uuid().validate($.i).hasValue()
    `,
  ],
  versions: [
    ...over(
      [
        '[semver(@)].map(v, [v.major(), v.minor(), v.patch()])',
        '[semver(@, true)].map(v, [v.major(), v.minor(), v.patch()])',
      ],
      words(
        '1.2.3 v1.2.3 1.2 1 01.02.03 1.2.3-rc.1+b 1.2.3-01 1.2.3- 1.2.3+ 1.2.3+é 1.2-rc 1.2.3.4 1..3 a.b.c 1.0.0-a_b 99999999999999999999.0.0',
      ),
    ),
    ...over('[isSemver(@), isSemver(@, true), isSemver(@, false)]', ['1.0.0', 'v1', ' 1.0.0']),
    ...over(
      "semver('1.0.0-rc.2').compareTo(semver(@))",
      words('1.0.0 1.0.0-rc.10 1.0.0-rc 1.0.0-rc.2+b 1.0.0-1 0.9.9'),
    ),
    ...lines`
      [semver('1.0.0').isLessThan(semver('1.0.1')), semver('1.0.0').isGreaterThan(semver('1.0.1')), semver('1.0.0+a') == semver('1.0.0+b')]
      semver($.i)
      dyn(semver('1.0.0')) < dyn(semver('2.0.0'))
    `,
  ],
};

/** What 1.34 runs in a stored policy, but refuses in a new one. */
export const EXTENDED_LISTS = lines`
  [$.ints.slice(1, 3), $.ints.slice(3, 3)]
  $.ints.slice(2, 1)
  $.ints.slice(-1, 1)
  $.ints.slice(1, 4)
  $.nested.flatten()
  $.nested.flatten(2)
  $.nested.flatten(-1)
  $.ints.flatten()
  [1, 2, 1].distinct()
  ($.mixed + $.numbers).distinct()
  $.ints.reverse()
  [$.ints.sort(), $.texts.sort(), $.empty.sort()]
  $.mixed.sort()
  $.nested.sort()
  $.ints.sortBy(x, -x)
  $.mixed.sortBy(x, x)
  [lists.range(3), lists.range(0)]
`;
