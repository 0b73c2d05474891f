// Draws the phases of a run as bars, the longest first.
'use strict';

drawFigures('phases', ({end, phases}, {canvas, caption}) => {
  canvas.parentNode.style.height = `${70 + 26 * phases.length}px`;
  const [unit, scale] = timeUnit(end);
  const shares = {
    id: 'shares',
    afterDatasetsDraw(chart) {
      const {ctx} = chart;
      ctx.save();
      ctx.fillStyle = INK;
      ctx.textBaseline = 'middle';
      chart.getDatasetMeta(0).data.forEach(({x, y}, place) => {
        ctx.fillText(`${(100 * phases[place].time / end).toFixed(1)}%`, x + 6, y);
      });
      ctx.restore();
    },
  };
  new Chart(canvas, {
    type: 'bar',
    data: {
      labels: phases.map(({phase, key}) => `${phase} (${key})`),
      datasets: [{data: phases.map(({time}) => time * scale), backgroundColor: COLORS[0]}],
    },
    options: {
      indexAxis: 'y',
      layout: {padding: {right: 56}},
      scales: {x: axisTitled(`time (${unit})`, {min: 0}), y: ROW_AXIS},
      plugins: {legend: {display: false}},
    },
    plugins: [shares],
  });
  caption.textContent = 'The phases add up to the whole run. ' +
      'Beside each is the key that sets its length.';
});
