// Draws activities as bars along the time of the run, one row for each.
'use strict';

const OP_COLORS = {h2d: COLORS[5], d2h: COLORS[4], launch: COLORS[2], mixed: COLORS[3]};

drawFigures('timeline', ({end, rows}, {canvas, caption}) => {
  canvas.parentNode.style.height = `${110 + 24 * rows.length}px`;
  const [unit, scale] = end >= 1e4 ? ['ms', 1e-3] : ['\u00b5s', 1];
  const bars = (label, chosen, until, style) => ({
    label,
    data: chosen.map((row) => ({y: row.label, x: [row.issued * scale, row[until] * scale]})),
    grouped: false,
    ...style,
  });
  const ops = [...new Set(rows.map((row) => row.op))];
  const datasets = ops.map((op) => bars(op, rows.filter((row) => row.op === op), 'completed', {
    backgroundColor: OP_COLORS[op], barThickness: 16, order: 1,
  }));
  datasets.push(bars('host waits', rows, 'returned', {backgroundColor: INK, barThickness: 3}));

  new Chart(canvas, {
    type: 'bar',
    data: {labels: rows.map((row) => row.label), datasets},
    options: {
      indexAxis: 'y',
      scales: {
        x: axisTitled(`time (${unit})`, {min: 0, suggestedMax: end * scale}),
        y: {grid: {display: false, borderColor: INK}, ticks: {autoSkip: false, crossAlign: 'far'}},
      },
      plugins: {legend: {position: 'bottom', labels: {boxWidth: 14}}},
    },
  });
  caption.textContent = 'Each bar runs from the call to the completion of its command. ' +
      'The dark line lasts until the call returns to the driver.';
});
