// The eigenvectors of a symmetric table: Householder's reflections, then QR steps with Wilkinson's
// shift. See Golub and Van Loan, Matrix Computations, section 8.3. A table is a list of rows.
"use strict";
const Eigen = (() => {
  function dot(u, v) {
    let sum = 0;
    for (let k = 0; k < u.length; k++) sum += u[k] * v[k];
    return sum;
  }

  // Add a multiple of v to u, in place.
  function add(u, v, factor) {
    for (let k = 0; k < u.length; k++) u[k] += factor * v[k];
  }

  // A basis in which the table is zero except on its diagonal and beside it.
  function tridiagonal(table) {
    const n = table.length;
    const rows = table.map((row) => row.slice());
    const basis = rows.map((row, i) => row.map((_, j) => (i === j ? 1 : 0)));
    const beside = new Float64Array(n);
    for (let k = 0; k < n - 1; k++) {
      // The mirror with this normal sends the rest of row k onto its first coordinate.
      const normal = rows[k].map((x, j) => (j > k ? x : 0));
      beside[k] = (normal[k + 1] > 0 ? -1 : 1) * Math.sqrt(dot(normal, normal));
      normal[k + 1] -= beside[k];
      const length = Math.sqrt(dot(normal, normal));
      if (!length) continue;
      normal.forEach((x, j) => (normal[j] = x / length));

      const image = normal.map((_, i) => (i > k ? dot(rows[i], normal) : 0));
      add(image, normal, -dot(normal, image));
      const direction = new Float64Array(n);
      for (let i = k + 1; i < n; i++) add(direction, basis[i], normal[i]);
      for (let i = k + 1; i < n; i++) {
        add(rows[i], image, -2 * normal[i]);
        add(rows[i], normal, -2 * image[i]);
        add(basis[i], direction, -2 * normal[i]);
      }
    }
    return { diagonal: rows.map((row, i) => row[i]), beside, basis };
  }

  function rotate(u, v, cos, sin) {
    for (let k = 0; k < u.length; k++) {
      const old = u[k];
      u[k] = cos * old + sin * v[k];
      v[k] = cos * v[k] - sin * old;
    }
  }

  // One QR step on rows `first` to `last`, which shrinks the last entry beside the diagonal.
  function step({ diagonal, beside, basis }, first, last) {
    const [gap, link] = [(diagonal[last - 1] - diagonal[last]) / 2, beside[last - 1]];
    const shift = diagonal[last] - link ** 2 / (gap + (gap < 0 ? -1 : 1) * Math.hypot(gap, link));
    let [kept, bulge] = [diagonal[first] - shift, beside[first]];
    for (let k = first; k < last; k++) {
      const length = Math.hypot(kept, bulge);
      const [cos, sin] = length ? [kept / length, bulge / length] : [1, 0];
      if (k > first) beside[k - 1] = length;
      const [upper, lower, between] = [diagonal[k], diagonal[k + 1], beside[k]];
      diagonal[k] = cos * cos * upper + 2 * cos * sin * between + sin * sin * lower;
      diagonal[k + 1] = upper + lower - diagonal[k];
      beside[k] = cos * sin * (lower - upper) + (cos * cos - sin * sin) * between;
      [kept, bulge] = [beside[k], sin * beside[k + 1]];
      beside[k + 1] *= cos;
      rotate(basis[k], basis[k + 1], cos, sin);
    }
  }

  // The eigenvectors, as rows of length 1, in no order.
  function axes(table) {
    const form = tridiagonal(table);
    const tiny = 1e-15 * Math.hypot(...form.diagonal, ...form.beside);
    const isLinked = (k) => Math.abs(form.beside[k]) > tiny;
    for (let last = table.length - 1; last > 0; last--) {
      while (isLinked(last - 1)) {
        let first = last - 1;
        while (first > 0 && isLinked(first - 1)) first--;
        step(form, first, last);
      }
    }
    return form.basis;
  }

  return { dot, add, axes };
})();
