// Draws one figure of a sweep against one key, with a curve for each setting of the other keys.
'use strict';

const MOST_CURVES = 14;
const MOST_TICKS = 16;
const DASHES = [[], [7, 4], [2, 3], [10, 3, 2, 3]];
const MARKERS = ['circle', 'rect', 'triangle', 'rectRot', 'crossRot', 'cross', 'star'];

const tickText = (value) => value.toLocaleString('en-US', {maximumSignificantDigits: 7});

// Too many curves hide each other, so those that reach the best values are kept.
function visibleCurves(curves, figure) {
  const sign = figure.lowerIsBetter ? -1 : 1;
  const scored = curves.map((curve) => {
    const values = curve.rows.map((row) => figure.values[row]).filter((value) => value !== null);
    return {curve, score: Math.max(...values.map((value) => sign * value))};
  });
  const ranked = scored.filter(({score}) => score > -Infinity).sort((a, b) => b.score - a.score);
  const kept = new Set(ranked.slice(0, MOST_CURVES).map(({curve}) => curve));
  return curves.filter((curve) => kept.has(curve));
}

// Color follows the first of the other keys, and the line's style the rest of them. Markers are
// hollow and differ, so that curves which coincide can still be made out.
function curveDatasets(x, curves, figure) {
  const rest = (curve) => curve.settings.slice(1).join();
  const hues = distinct(curves.map((curve) => curve.settings[0]));
  const styles = distinct(curves.map(rest));
  return curves.map((curve, place) => {
    const hue = x.numeric ? hues.indexOf(curve.settings[0]) : place;
    const style = styles.indexOf(rest(curve)) + Math.floor(hue / COLORS.length);
    const color = COLORS[hue % COLORS.length];
    return {
      label: curve.settings.join(', '),
      data: curve.rows.map((row) => ({x: x.values[row], y: figure.values[row], row})),
      borderColor: color,
      backgroundColor: x.numeric || hue >= COLORS.length ? 'transparent' : color,
      borderWidth: 2,
      borderDash: DASHES[style % DASHES.length],
      pointStyle: x.numeric ? MARKERS[place % MARKERS.length] : 'rect',
      pointRadius: curve.rows.length > 60 ? 1 : 5,
      pointBorderWidth: 1.5,
      maxBarThickness: 80,
    };
  });
}

function xAxis(x) {
  if (!x.numeric) {
    return axisTitled(x.title, {type: 'category', labels: distinct(x.values)});
  }
  const swept = distinct(x.values).sort((a, b) => a - b);
  const axis = {type: x.logarithmic ? 'logarithmic' : 'linear', ticks: {callback: tickText}};
  if (swept.length > 1) {
    Object.assign(axis, {min: swept[0], max: swept.at(-1)});
  }
  if (x.logarithmic || swept.length <= MOST_TICKS) {
    const every = Math.ceil(swept.length / MOST_TICKS);
    axis.afterBuildTicks = (scale) => {
      scale.ticks = swept.filter((_, place) => place % every === 0).map((value) => ({value}));
    };
  }
  return axisTitled(x.title, axis);
}

function yAxis(x, figure) {
  const values = figure.values.filter((value) => value !== null);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (!x.logarithmic || least <= 0 || most < 50 * least) {
    return axisTitled(figure.title, {beginAtZero: true, grace: '8%'});
  }
  const [low, high] = [Math.floor(Math.log10(least)), Math.floor(Math.log10(2 * most))];
  return axisTitled(figure.title, {
    type: 'logarithmic',
    min: 10 ** low,
    max: 2 * most,
    ticks: {callback: tickText},
    afterBuildTicks(scale) {
      scale.ticks = Array.from({length: high - low + 1}, (_, i) => ({value: 10 ** (low + i)}));
    },
  });
}

function annotations(figure) {
  const mark = (chart, element, text) => {
    const {ctx, chartArea} = chart;
    ctx.save();
    ctx.strokeStyle = ctx.fillStyle = INK;
    ctx.lineWidth = 1.5;
    if (chart.config.type === 'line') {
      ctx.beginPath();
      ctx.arc(element.x, element.y, 10, 0, 2 * Math.PI);
      ctx.stroke();
    }
    ctx.font = `bold 14px ${Chart.defaults.font.family}`;
    ctx.textAlign = 'center';
    ctx.textBaseline = 'alphabetic';
    const half = ctx.measureText(text).width / 2;
    const x = Math.min(Math.max(element.x, chartArea.left + half + 4), chart.width - half - 2);
    ctx.fillText(text, x, element.y - 15);
    ctx.restore();
  };
  return {
    id: 'annotations',
    afterDatasetsDraw(chart) {
      for (const meta of chart.getSortedVisibleDatasetMetas()) {
        chart.data.datasets[meta.index].data.forEach(({row}, place) => {
          const names = ['best', 'knee'].filter((name) => figure[name] === row);
          if (names.length > 0) {
            mark(chart, meta.data[place], names.join(' and '));
          }
        });
      }
    },
  };
}

drawFigures('curves', ({x, curves, figures}, {controls, canvas, caption}) => {
  canvas.parentNode.style.height = '500px';
  const chooser = appendChooser(controls, 'Figure to draw', figures.map(({title}) => title));

  chooser.onchange = () => {
    const figure = figures[chooser.selectedIndex];
    const shown = visibleCurves(curves, figure);
    Chart.getChart(canvas)?.destroy();
    new Chart(canvas, {
      type: x.numeric ? 'line' : 'bar',
      data: {datasets: curveDatasets(x, shown, figure).map((set) => ({...set, clip: 12}))},
      options: {
        layout: {padding: {top: 16, right: 16}},
        scales: {x: xAxis(x), y: yAxis(x, figure)},
        plugins: {
          legend: {
            display: curves.length > 1,
            position: 'bottom',
            labels: {usePointStyle: true, boxHeight: 8, font: {size: 13}},
          },
        },
      },
      plugins: [annotations(figure)],
    });
    const omitted = shown.length < curves.length
      ? `\nThe best ${shown.length} of ${curves.length} curves are drawn.`
      : '';
    caption.textContent = figure.findings + omitted;
  };
  chooser.onchange();
});
