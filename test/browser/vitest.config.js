// Tests that need Chromium, on PATH or named by $CHROMIUM. `.ci/run` installs it.
import base from '../../vitest.config.js';

export default {
  test: { ...base.test, include: ['test/browser/**/*.test.js'], exclude: [], globalSetup: [] },
};
