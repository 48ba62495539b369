// The negative and the order share of one band, as in helpers/claims/distance.py, and the pairs
// behind them, as in pair_stories.py. Functions here have the names that they have there.
"use strict";
const Shares = (() => {
  const [GROUPS, FEWEST_GROUPS, SURE, MOST_NOISE] = [10, 7, 5, 0.2];
  const STUDENT = 2.262157; // standard errors in a 95% interval, from ten groups
  const { dot } = Eigen;

  const sum = (numbers) => numbers.reduce((total, x) => total + x, 0);
  const each = (table, value) => table.map((row, i) => row.map((x, j) => value(x, i, j)));
  const product = (first, second) => sum(first.map((row, i) => dot(row, second[i])));
  const plus = (first, second, factor = 1) => each(first, (x, i, j) => x + factor * second[i][j]);
  const withTranspose = (table, sign) => each(table, (x, i, j) => x + sign * table[j][i]);
  const rowSums = (table) => table.map(sum);
  const columnSums = (table) => table.map((_, j) => sum(table.map((row) => row[j])));

  function byChance(counts) {
    const [rows, columns] = [rowSums(counts), columnSums(counts)];
    const total = sum(rows) || 1;
    return each(counts, (_, i, j) => (rows[i] / total) * columns[j]);
  }

  function centred(table) {
    const [rows, columns, n] = [rowSums(table), columnSums(table), table.length];
    const mean = sum(rows) / n ** 2;
    return each(table, (x, i, j) => x - rows[i] / n - columns[j] / n + mean);
  }

  function orderedPmi(counts) {
    const expected = byChance(counts);
    return centred(each(counts, (x, i, j) => Math.log((x + 0.5) / (expected[i][j] + 0.5))));
  }

  const pooledPmi = (counts) => orderedPmi(withTranspose(counts, 1));

  // The axes of the first half's table, and their eigenvalues in the second's.
  function heldOut(halves) {
    const [first, second] = halves.map(pooledPmi);
    const axes = Eigen.axes(first);
    const values = axes.map((axis) => dot(axis, second.map((row) => dot(row, axis))));
    return { first, second, axes, values };
  }

  function negativeShare({ values }) {
    const negative = values.filter((value) => value < 0);
    return dot(negative, negative) / dot(values, values);
  }

  function orderShare(halves) {
    const tables = halves.map(orderedPmi);
    return product(...tables.map((table) => withTranspose(table, -1))) / (4 * product(...tables));
  }

  function noiseShare({ first, second, values }) {
    const difference = plus(first, second, -1);
    return product(difference, difference) / first.length / dot(values, values);
  }

  function agreement(halves) {
    const [residuals, variances] = [[], []];
    for (const counts of halves) {
      const pooled = withTranspose(counts, 1);
      const once = (table) => each(table, (x, i, j) => (j < i ? x : j === i ? x / 2 : 0));
      const [seen, expected] = [once(pooled), once(byChance(pooled))];
      residuals.push(each(expected, (x, i, j) => (seen[i][j] - x) / Math.sqrt(x + 0.5)));
      variances.push(each(expected, (x) => x / (x + 0.5)));
    }
    return product(...residuals) / Math.sqrt(product(...variances));
  }

  // A share and the ends of its interval. `lower` takes the low end further down.
  function jackknife(value, withoutEach, lower = 0) {
    const mean = sum(withoutEach) / GROUPS;
    const variance = sum(withoutEach.map((x) => (x - mean) ** 2)) / GROUPS;
    const reach = STUDENT * Math.sqrt((GROUPS - 1) * variance);
    return [value, value - reach - lower, value + reach].map((x) => Math.min(Math.max(x, 0), 1));
  }

  function largest(terms, n) {
    const cells = terms.flatMap((row, i) => Array.from(row, (term, j) => ({ term, i, j })));
    return cells.filter(({ term }) => term > 0).sort((a, b) => b.term - a.term).slice(0, n);
  }

  function attractingOpposites({ second, axes, values }, counts) {
    const negative = each(second, () => 0);
    axes.forEach((axis, k) => {
      if (values[k] < 0) negative.forEach((row, i) => Eigen.add(row, axis, values[k] * axis[i]));
    });
    const pairs = largest(each(negative, (x, i, j) => (i < j && x > 0 ? x * second[i][j] : 0)), 5);
    return pairs.map(({ i, j }) => (counts[i][j] >= counts[j][i] ? [i, j] : [j, i]));
  }

  function oneWayPairs(halves, counts) {
    const [first, second] = halves.map((half) => withTranspose(orderedPmi(half), -1));
    const term = (x, i, j) => (x > 0 && counts[i][j] > counts[j][i] ? x * second[i][j] : 0);
    return largest(each(first, term), 3);
  }

  // From a band's twenty tables of counts. It is empty where the signal is not clear of noise.
  function ofBand(lots, words) {
    const groups = [lots.slice(0, GROUPS), lots.slice(GROUPS)];
    const filled = (half) => half.filter((table) => table.some((row) => row.some(Boolean))).length;
    if (groups.some((half) => filled(half) < FEWEST_GROUPS)) return {};
    const halves = groups.map((half) => half.reduce((total, table) => plus(total, table)));
    if (!(agreement(halves) > SURE)) return {};
    const spectrum = heldOut(halves);
    const noise = noiseShare(spectrum);
    if (!(noise <= MOST_NOISE)) return {};

    const rests = groups[0].map((_, k) => halves.map((half, h) => plus(half, groups[h][k], -1)));
    const negatives = rests.map((rest) => negativeShare(heldOut(rest)));
    const negative = jackknife(negativeShare(spectrum), negatives, noise / 2);
    const order = jackknife(orderShare(halves), rests.map(orderShare));

    // Where a share may be 0, its largest terms may be noise.
    const counts = plus(...halves);
    const opposites = negative[1] > 0 ? attractingOpposites(spectrum, counts) : [];
    const oneWay = order[1] > 0 ? oneWayPairs(halves, counts) : [];
    return {
      negative,
      order,
      opposites: opposites.map(([i, j]) => [words[i], words[j]]),
      oneWay: oneWay.map(({ i, j }) => [words[i], words[j], counts[i][j], counts[j][i]]),
    };
  }

  return { ofBand };
})();
