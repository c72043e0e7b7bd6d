// A thread that sends good and bad pods without pause, checks each verdict, and reports on each minute.
import { parentPort, workerData } from 'node:worker_threads';
import { load } from './load.js';
import { podSamples } from './pods.js';

const samples = podSamples();
const results = [];
while (results.length < workerData.minutes)
  results.push(await load(workerData.url, samples, { seconds: 60 }));
parentPort.postMessage(results);
