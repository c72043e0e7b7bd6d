import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import {
  bodyOf,
  EXTREME_POLICIES,
  EXTREMES,
  headOf,
  MIB,
  nested,
  padded,
  sendRaw,
} from '../support/extremes.js';
import { call } from '../support/https.js';
import { folderWith, serve } from '../support/plimsoll.js';
import { eventually } from '../support/processes.js';
import { reviewOf } from '../support/reviews.js';

let server, patient;

const post = (body, path = '/validate', options = {}) => call(server.url + path, { body, ...options });
const verdictOf = async (...given) => (await post(...given)).body.response;
const slowReviews = async () =>
  Number(/^plimsoll_slow_reviews_total (\d+)/m.exec((await call(`${server.url}/metrics`)).text)[1]);

beforeAll(async () => {
  const folder = folderWith({ 'policy.yaml': EXTREME_POLICIES });
  const sources = ['packs', 'examples/native/policies.yaml', folder];
  server = await serve([
    ...sources.flatMap((source) => ['-p', source]),
    '--settings=examples/roll-out/settings.yaml',
  ]);
  // These wait out the server's patience while the other tests run.
  const silent = connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => {});
  patient = {
    handshake: once(silent.resume(), 'close'),
    head: (await sendRaw(server.url, 'POST /validate HTTP/1.1\r\n')).answer,
    body: (await sendRaw(server.url, headOf(1000), '{')).answer,
  };
});

afterAll(() => server?.stop());

describe('size', () => {
  test('the largest review that an API server can send is judged', async () => {
    const body = EXTREMES.largest();
    expect(body.length).toBeGreaterThan(36 * MIB);
    expect((await verdictOf(body)).warnings).toEqual([expect.stringContaining('4 is above 3')]);
  });

  test('a larger one is refused by its header alone, or as soon as it shows', async () => {
    const { socket, received } = await sendRaw(server.url, headOf(40 * MIB + 1));
    await eventually(() => /^HTTP\/1.1 413 .*the body is larger than 40 MiB/s.test(received()));
    socket.destroy();
    const chunked = await post(EXTREMES.tooLarge(), '/validate', {
      headers: { 'transfer-encoding': 'chunked' },
    });
    expect([chunked.status, chunked.text]).toEqual([413, 'the body is larger than 40 MiB\n']);
  });

  test('200 levels pass, and more do not', async () => {
    expect((await verdictOf(nested(200))).allowed).toBe(true);
    for (const body of [nested(201), EXTREMES.tooDeep(), padded(nested(201))])
      expect(await post(body)).toMatchObject({
        status: 400,
        text: 'the body nests deeper than 200 levels\n',
      });
  });

  test('values are counted before they are parsed, and text that looks like them is not', async () => {
    const text = 'the body holds more than 1,000,000 values\n';
    expect(await post(EXTREMES.tooManyValues())).toMatchObject({ status: 413, text });
    expect((await verdictOf(bodyOf({ text: '\\"{},'.repeat(600_000) }))).allowed).toBe(true);
  });

  test.each([50_000, 400_000])(
    '%i characters of three bytes are whole, wherever the parts end',
    async (count) => {
      const { response } = (await post(bodyOf({ copies: [0], text: '€'.repeat(count) }), '/mutate')).body;
      expect(JSON.parse(Buffer.from(response.patch, 'base64'))).toEqual([
        { op: 'add', path: '/spec/all', value: ['€'.repeat(count)] },
      ]);
    },
  );

  test('a patch past its limit is an error of its rule', async () => {
    expect((await verdictOf(EXTREMES.patchTooLarge(), '/mutate')).status.message).toBe(
      'could not be evaluated: the mutations would write more than 3 MiB (test/copies)',
    );
  });

  test('when too much is arriving at once, the largest gives way and a small review passes', async () => {
    const large = await sendRaw(server.url, headOf(40 * MIB), Buffer.alloc(30 * MIB));
    const smaller = await sendRaw(server.url, headOf(40 * MIB), Buffer.alloc(20 * MIB));
    await eventually(() => large.received() !== '');
    expect(large.received()).toMatch(/^HTTP\/1.1 503 .*retry-after: 1.*more than 48 MiB of reviews/s);
    expect([smaller.received(), (await verdictOf(bodyOf({}))).allowed]).toEqual(['', true]);
    for (const { socket } of [large, smaller]) socket.destroy();
  });
});

describe('the slow lane', () => {
  test('gives the same answers, and takes no ordinary review', async () => {
    const files = ['clusters', 'faulty'].flatMap((folder) =>
      readdirSync(`examples/${folder}`).map((name) => join('examples', folder, name)),
    );
    const objects = [...files, 'examples/native/pod.yaml'].map((file) => parse(readFileSync(file, 'utf8')));
    const bodies = objects
      .flatMap((object) => [reviewOf(object), reviewOf(object, object)])
      .map((it) => JSON.stringify(it));
    const before = await slowReviews();
    for (const body of [...bodies, bodyOf({ size: 'BIG' }).replace('"BIG"', '9007199254740993')]) {
      for (const path of ['/mutate', '/validate'])
        expect(await verdictOf(padded(body), path)).toEqual(await verdictOf(body, path));
    }
    expect((await slowReviews()) - before).toBe(2 * (bodies.length + 1));
  });

  test('takes a small review that turns out costly, and the cost limit still holds there', async () => {
    const before = await slowReviews();
    expect((await verdictOf(EXTREMES.costly())).allowed).toBe(true);
    expect((await verdictOf(EXTREMES.tooCostly())).status.message).toContain('actual cost limit exceeded');
    expect((await slowReviews()) - before).toBe(2);
  });

  test('stops a review that runs on, answers others meanwhile, and bounds its queue', async () => {
    const before = await slowReviews();
    let isOver = false;
    const endless = post(EXTREMES.endless()).finally(() => (isOver = true));
    await eventually(async () => (await slowReviews()) > before);
    const waiting = Array.from({ length: 32 }, () => post(EXTREMES.costly()));
    expect(await Promise.race(waiting)).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
    expect([(await verdictOf(bodyOf({ size: 4 }))).allowed, isOver]).toEqual([false, false]);
    expect(await endless).toMatchObject({ status: 504, text: 'the review was not judged within 8 s\n' });
    await Promise.all(waiting);
    expect((await verdictOf(EXTREMES.costly())).allowed).toBe(true);
  });

  test('outlives a review that runs out of memory', async () => {
    // On a busy machine, the time runs out first.
    expect((await post(EXTREMES.greedy())).text).toMatch(/takes more than 192 MiB|within 8 s/);
    expect((await verdictOf(EXTREMES.costly())).allowed).toBe(true);
  });
});

test('a client that stalls in the handshake, the head or the body is dropped', async () => {
  await patient.handshake;
  for (const part of ['head', 'body']) expect(await patient[part]).toMatch(/^HTTP\/1.1 408 /);
});
