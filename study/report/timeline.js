// Draws host commands and channels as bars along the time of the run.
'use strict';

const OP_COLORS = {h2d: COLORS[5], d2h: COLORS[4], launch: COLORS[2], mixed: COLORS[3]};

drawFigures('timeline', ({end, commands, transfers}, {canvas, caption}) => {
  const spans = [...commands, ...transfers];
  const labels = distinct(spans.map((span) => span.label));
  canvas.parentNode.style.height = `${110 + 22 * labels.length}px`;
  const [unit, scale] = timeUnit(end);
  const bars = (label, chosen, until, style) => ({
    label,
    data: chosen.map((span) => ({y: span.label, x: [span.issued * scale, span[until] * scale]})),
    grouped: false,
    // Keeps a short command visible in a long run.
    inflateAmount: 0.6,
    ...style,
  });
  // A channel can move both ways at once, so outbound bars are thinner and lie on top.
  const datasets = distinct(spans.map((span) => span.op)).map((op) => bars(
      op, spans.filter((span) => span.op === op), 'completed',
      {backgroundColor: OP_COLORS[op], ...(op === 'd2h' ? {barThickness: 10, order: 1}
                                                        : {barThickness: 14, order: 2})}));
  datasets.push(bars('host waits', commands, 'returned',
                     {backgroundColor: INK, barThickness: 3, inflateAmount: 0}));

  new Chart(canvas, {
    type: 'bar',
    data: {labels, datasets},
    options: {
      indexAxis: 'y',
      scales: {x: axisTitled(`time (${unit})`, {min: 0, suggestedMax: end * scale}), y: ROW_AXIS},
      plugins: {legend: {position: 'bottom', labels: {boxWidth: 14}}},
    },
  });
  caption.textContent = 'A command\'s bar runs from its call to its completion, and the dark ' +
      'line lasts until the call returns to the driver.' + (transfers.length === 0 ? '' :
      ' A channel\'s bars run from the first word to the last of each copy that it finished.');
});
