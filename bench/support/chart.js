import { whole } from './compare.js';

const [WIDTH, LABELS, BARS, ROW, TOP] = [720, 230, 410, 32, 44];

/** Horizontal bars, as an SVG that brings its own background. */
export function barChart(title, bars) {
  const most = Math.max(...bars.map(({ value }) => value));
  const height = TOP + bars.length * ROW + 8;
  const rows = bars.map(({ label, value, isOurs }, i) => {
    const [y, length] = [TOP + i * ROW, Math.round((BARS * value) / most)];
    return [
      `<text x="${LABELS - 10}" y="${y + 16}" text-anchor="end">${label}</text>`,
      `<rect x="${LABELS}" y="${y}" width="${length}" height="22" rx="2" fill="${isOurs ? '#0b5cad' : '#9aa4af'}"/>`,
      `<text x="${LABELS + length + 8}" y="${y + 16}">${whole(value)}</text>`,
    ].join('');
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${WIDTH}" height="${height}" font-family="sans-serif" font-size="14" fill="#1f2328">`,
    `<title>${title}</title><rect width="100%" height="100%" fill="#fff"/>`,
    `<text x="16" y="26" font-weight="bold">${title}</text>`,
    ...rows,
    '</svg>\n',
  ].join('\n');
}
