// Draws the program's rows of the fabric from edge to edge, colored by an amount. A small fabric
// gets an arrow for each link, and a large one a cell for each group of tiles.
'use strict';

// From light to dark, so that the order survives printing in gray.
const HEAT_STOPS = [[254, 232, 160], [248, 172, 72], [222, 96, 62], [152, 38, 104], [48, 16, 92]];
const UNUSED = '#e4e7eb';
const ZONE_COLORS = {edge: '#9aa3ad', buffer: COLORS[2], memcpy: COLORS[5], program: INK};
// In the order of a tile's values; the ramp comes after them.
const PORT_STEPS = [[-1, 0], [1, 0], [0, 1], [0, -1]];
const MAP = {width: 920, left: 64, top: 44, right: 130, bottom: 76, tallest: 620, thinnest: 9};

const MAP_CAPTIONS = {
  links: ['Each arrow is one link, colored by the wavelets that crossed it.',
          'Each cell shows the wavelets on the busiest link that leaves it.'],
  stalls: ['The cycles that wavelets waited in a router, summed over wavelets: for a link ' +
               '(arrow), or for the ramp to the PE (square).',
           'The cycles that wavelets waited in a router, summed over wavelets, at the worst ' +
               'link or ramp of each cell.'],
  pes: ['', 'A PE is busy, waiting for data, blocked with no room to send, or idle.'],
};

function heatColor(fraction) {
  const place = fraction * (HEAT_STOPS.length - 1);
  const low = Math.min(Math.floor(place), HEAT_STOPS.length - 2);
  const mix = (part, i) => Math.round(part + (HEAT_STOPS[low + 1][i] - part) * (place - low));
  return `rgb(${HEAT_STOPS[low].map(mix)})`;
}

// The least of 1, 2 and 5 times a power of ten that is not below `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((digit) => digit * power).find((step) => step >= least);
}

const multiples = (step, most) =>
  Array.from({length: Math.floor(most / step) + 1}, (_, i) => i * step);

// Gives an amount's color and its place on the color bar, and the round amounts to mark there.
function heatScale(values, logarithmic) {
  const most = values.reduce((a, b) => Math.max(a, b), 0) || 1;
  const least = values.reduce((a, b) => (b > 0 ? Math.min(a, b) : a), most / 10);
  const fraction = (value) =>
    (logarithmic ? Math.log(value / least) / Math.log(most / least) : value / most);
  const lowest = Math.ceil(Math.log10(least));
  const ticks = logarithmic
      ? multiples(1, Math.log10(most) - lowest).map((power) => 10 ** (lowest + power))
      : multiples(roundStep(most / 6), most);
  return {color: (value) => (value > 0 ? heatColor(fraction(value)) : UNUSED), fraction, ticks};
}

// Tiles are square, unless that would make the map, or a zone of it, too thin to see.
function mapLayout({zones, rows, bin}) {
  const room = MAP.width - MAP.left - MAP.right;
  const tiles = zones.reduce((sum, zone) => sum + zone.count, 0);
  const fit = room / tiles >= MAP.thinnest ? room : room - MAP.thinnest * (zones.length - 1);
  const square = Math.min(fit / tiles, MAP.tallest / rows, 56);
  const across = Math.max(square, Math.min(160 / tiles, 56));
  const down = Math.max(square, Math.min(120 / rows, 24));
  const columns = [];
  let right = MAP.left;
  const placed = zones.map((zone) => {
    const left = right;
    const pitch = Math.max(across, MAP.thinnest / zone.count);
    for (let x = 0; x < zone.count; x += bin[0]) {
      const width = pitch * Math.min(bin[0], zone.count - x);
      columns.push({left: left + pitch * x, width, zone: zone.name});
    }
    right += pitch * zone.count;
    return {...zone, left, right, pitch};
  });
  const barBottom = MAP.top + Math.min(Math.max(down * rows, 150), 320);
  return {zones: placed, columns, down, right, bottom: MAP.top + down * rows, barBottom};
}

function writeText(ctx, text, x, y, textAlign = 'center', turned = false) {
  ctx.save();
  Object.assign(ctx, {textAlign, textBaseline: 'middle', fillStyle: INK});
  ctx.translate(x, y);
  ctx.rotate(turned ? -Math.PI / 2 : 0);
  ctx.fillText(text, 0, 0);
  ctx.restore();
}

function drawCells(ctx, {columns, down, bottom}, {bin, subject}, values, scale) {
  const roomy = Math.min(down, ...columns.map(({width}) => width)) >= 12;
  // Neighbors overlap a little, or seams would show between them.
  const inset = roomy ? 0.5 : -0.2;
  values.forEach((value, cell) => {
    const {left, width, zone} = columns[cell % columns.length];
    const top = MAP.top + Math.floor(cell / columns.length) * bin[1] * down;
    const height = Math.min(bin[1] * down, bottom - top);
    if (subject !== 'pes' || zone === 'program') {
      ctx.fillStyle = scale.color(value);
      ctx.fillRect(left + inset, top + inset, width - 2 * inset, height - 2 * inset);
    }
  });
}

function drawArrows(ctx, {columns, down}, values, scale) {
  const perTile = PORT_STEPS.length + 1;
  for (let tile = 0; tile < values.length / perTile; ++tile) {
    const {left, width} = columns[tile % columns.length];
    ctx.save();
    ctx.translate(left + width / 2, MAP.top + (Math.floor(tile / columns.length) + 0.5) * down);
    ctx.scale(width, down);
    PORT_STEPS.forEach(([dx, dy], port) => {
      const value = values[tile * perTile + port];
      if (value > 0) {
        // An arrow keeps to the right, which leaves room for the opposite one.
        const outline = [[0.2, 0.02], [0.66, 0.02], [0.82, 0.13], [0.66, 0.24], [0.2, 0.24]];
        ctx.beginPath();
        outline.forEach(([on, by]) => ctx.lineTo(on * dx - by * dy, on * dy + by * dx));
        ctx.fillStyle = scale.color(value);
        ctx.fill();
      }
    });
    const ramp = values[(tile + 1) * perTile - 1];
    ctx.fillStyle = ramp > 0 ? scale.color(ramp) : '#c9ced4';
    ctx.fillRect(-0.16, -0.16, 0.32, 0.32);
    ctx.restore();
  }
}

// Round indices below `count`, far enough apart for their labels.
function tileTicks(count, pitch) {
  return multiples(roundStep(Math.max(36 / pitch, 1)), count - 1);
}

function drawZones(ctx, {zones, bottom}) {
  for (const {name, left, right} of zones) {
    ctx.fillStyle = ZONE_COLORS[name];
    ctx.fillRect(left, MAP.top - 9, right - left, 6);
    if (name !== 'program') {
      ctx.fillStyle += '22';
      ctx.fillRect(left, MAP.top, right - left, bottom - MAP.top);
    }
  }
  let x = MAP.left;
  for (const name of distinct(zones.map((zone) => zone.name))) {
    ctx.fillStyle = ZONE_COLORS[name];
    ctx.fillRect(x, 11, 16, 6);
    writeText(ctx, name, x + 21, 14, 'left');
    x += 38 + ctx.measureText(name).width;
  }
}

function drawAxes(ctx, {zones, down, bottom}, {rows, bin}) {
  const program = zones.find(({name}) => name === 'program');
  for (const x of tileTicks(program.count, program.pitch)) {
    writeText(ctx, x, program.left + (x + 0.5) * program.pitch, bottom + 14);
  }
  for (const y of tileTicks(rows, down)) {
    writeText(ctx, y, MAP.left - 7, MAP.top + (y + 0.5) * down, 'right');
  }
  writeText(ctx, 'x', (program.left + program.right) / 2, bottom + 34);
  writeText(ctx, 'y', 14, (MAP.top + bottom) / 2);
  const notes = [];
  if (bin[0] * bin[1] > 1) {
    notes.push(`One cell is up to ${bin[0]} \u00d7 ${bin[1]} tiles.`);
  }
  if (zones.some(({pitch}) => pitch > program.pitch)) {
    notes.push('Margins are widened.');
  }
  writeText(ctx, notes.join(' '), MAP.left, bottom + 58, 'left');
}

function drawColorBar(ctx, {right, barBottom}, title, scale) {
  const gradient = ctx.createLinearGradient(0, barBottom, 0, MAP.top);
  HEAT_STOPS.forEach((stop, i) =>
    gradient.addColorStop(i / (HEAT_STOPS.length - 1), `rgb(${stop})`));
  ctx.fillStyle = gradient;
  ctx.fillRect(right + 40, MAP.top, 14, barBottom - MAP.top);
  ctx.fillStyle = INK;
  const notation = scale.ticks.at(-1) >= 1e6 ? 'compact' : 'standard';
  for (const value of scale.ticks) {
    const y = barBottom - scale.fraction(value) * (barBottom - MAP.top);
    ctx.fillRect(right + 54, y - 0.5, 4, 1);
    writeText(ctx, value.toLocaleString('en-US', {maximumSignificantDigits: 3, notation}),
              right + 62, y, 'left');
  }
  writeText(ctx, title, right + 27, (MAP.top + barBottom) / 2, 'center', true);
}

drawFigures('heatmap', (map, {controls, canvas, caption}) => {
  const layout = mapLayout(map);
  const width = Math.max(layout.right + MAP.right, 460);
  const height = Math.max(layout.bottom + MAP.bottom, layout.barBottom + 16);
  const {devicePixelRatio, font} = Chart.defaults;
  Object.assign(canvas.style, {width: `${width}px`, maxWidth: '100%'});
  const layers = appendChooser(controls, 'Amount to draw', map.layers.map(({title}) => title));
  const scales = appendChooser(controls, 'Color scale', ['linear', 'logarithmic']);

  layers.onchange = scales.onchange = () => {
    const {title, values} = map.layers[layers.selectedIndex];
    const scale = heatScale(values, scales.value === 'logarithmic');
    Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
    const ctx = canvas.getContext('2d');
    ctx.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(ctx, {font: `${font.size}px ${font.family}`, fillStyle: '#fff'});
    ctx.fillRect(0, 0, width, height);
    drawZones(ctx, layout);
    if (map.arrows) {
      drawArrows(ctx, layout, values, scale);
    } else {
      drawCells(ctx, layout, map, values, scale);
    }
    drawAxes(ctx, layout, map);
    drawColorBar(ctx, layout, title, scale);
  };
  layers.onchange();
  const averaged = map.subject === 'pes' && map.bin[0] * map.bin[1] > 1;
  caption.textContent = MAP_CAPTIONS[map.subject][map.arrows ? 0 : 1] +
      (averaged ? ' Each cell shows the mean of its PEs.' : '') + ' Gray means none.';
});
