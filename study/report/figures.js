// What every kind of figure shares: its frame, its colors, and a button that saves it as a picture.
'use strict';

// The palette of Okabe and Ito, which people with color blindness can tell apart.
const COLORS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#555555'];
const INK = '#1b1f24';
// For horizontal bars, each with its label.
const ROW_AXIS = {
  grid: {display: false, borderColor: INK},
  ticks: {autoSkip: false, crossAlign: 'far'},
};

Chart.defaults.animation = false;
Chart.defaults.color = INK;
Chart.defaults.borderColor = '#e6e9ec';
Chart.defaults.font.family = 'Helvetica, Arial, sans-serif';
Chart.defaults.font.size = 14;
Chart.defaults.locale = 'en-US';
Chart.defaults.maintainAspectRatio = false;
// Enough pixels for print.
Chart.defaults.devicePixelRatio = 3;
Chart.register({
  id: 'paper',
  beforeDraw({ctx, width, height}) {
    ctx.save();
    ctx.fillStyle = '#fff';
    ctx.fillRect(0, 0, width, height);
    ctx.restore();
  },
});

function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function axisTitled(text, options) {
  return {title: {display: true, text}, grid: {borderColor: INK}, ...options};
}

// The unit in which to show a run of `end` microseconds, and the factor that converts to it.
function timeUnit(end) {
  return end >= 1e4 ? ['ms', 1e-3] : ['\u00b5s', 1];
}

const distinct = (values) => [...new Set(values)];

// A menu of `choices` among a figure's controls.
function appendChooser(controls, ariaLabel, choices) {
  const chooser = append(controls, 'select', {ariaLabel});
  choices.forEach((textContent) => append(chooser, 'option', {textContent}));
  return chooser;
}

// Calls draw(data, {controls, canvas, caption}) for each figure of this kind on the page.
function drawFigures(kind, draw) {
  for (const figure of document.querySelectorAll(`figure[data-kind="${kind}"]`)) {
    const controls = append(figure, 'div', {className: 'controls'});
    const canvas = append(append(figure, 'div', {className: 'plot'}), 'canvas');
    const caption = append(figure, 'figcaption');
    draw(JSON.parse(figure.dataset.json), {controls, canvas, caption});
    append(controls, 'button', {textContent: 'Save as PNG'}).onclick = () => {
      const link = {href: canvas.toDataURL(), download: `${kind}.png`};
      Object.assign(document.createElement('a'), link).click();
    };
  }
}
