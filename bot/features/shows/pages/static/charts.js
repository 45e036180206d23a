import { div, span, svg } from "./dom.js";

// Guesses that lie far off are counted beside the chart, so that they do not stretch it.
export function histogram({ histogram: bins, outliers: [below, above], bin, answer }) {
  const starts = [...bins.map(([start]) => start), Math.floor(answer / bin) * bin];
  const [low, high] = [Math.min(...starts) - bin, Math.max(...starts) + 2 * bin];
  const counts = new Map(bins);
  const tallest = Math.max(...counts.values());
  const every = bin * Math.ceil((high - low) / bin / 8);
  const bars = [];
  for (let start = low; start < high; start += bin) {
    const bar = div("bar");
    bar.style.height = `${(100 * (counts.get(start) ?? 0)) / tallest}%`;
    bars.push(div("bin", bar, start > low && start % every === 0 && span("tick", start)));
  }
  const truth = div("truth", span("", "real"));
  truth.style.left = `${(100 * (answer - low)) / (high - low)}%`;
  return div(
    "panel spread",
    below > 0 && span("outliers", `${below} far lower`),
    div("histogram", ...bars, truth),
    above > 0 && span("outliers", `${above} far higher`),
  );
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [500, 170, 44, 432, 10, 146];

// The model's guess after each ply, drawn boldly as far as the board has got.
export function guessLine({ line, answer, moments }, ply) {
  const step = Math.max(...line, answer) - Math.min(...line, answer) > 500 ? 200 : 100;
  const low = step * Math.floor((Math.min(...line, answer) - 1) / step);
  const high = step * Math.ceil((Math.max(...line, answer) + 1) / step);
  const x = (index) => (LEFT + ((RIGHT - LEFT) * index) / (line.length - 1)).toFixed(1);
  const y = (rating) => (BOTTOM - ((BOTTOM - TOP) * (rating - low)) / (high - low)).toFixed(1);
  const path = (kind, ratings) =>
    svg("polyline", { class: kind, points: ratings.map((rating, at) => `${x(at)},${y(rating)}`).join(" ") });
  const level = (kind, rating) => svg("path", { class: kind, d: `M${LEFT} ${y(rating)}H${RIGHT}` });
  const dot = (kind, index, r) => svg("circle", { class: kind, cx: x(index), cy: y(line[index]), r });
  const marks = [];
  for (let rating = low; rating <= high; rating += step) {
    marks.push(level("rule", rating), svg("text", { x: LEFT - 6, y: y(rating), class: "end" }, rating));
  }
  const every = line.length > 120 ? 20 : line.length > 50 ? 10 : 5;
  for (let move = every; 2 * move - 2 < line.length; move += every) {
    marks.push(svg("text", { x: x(2 * move - 2), y: HEIGHT - 8, class: "middle" }, move));
  }
  return svg(
    "svg",
    { class: "guess-line", viewBox: `0 0 ${WIDTH} ${HEIGHT}` },
    ...marks,
    svg("text", { x: LEFT - 6, y: HEIGHT - 8, class: "end" }, "move"),
    level("real", answer),
    svg("text", { x: RIGHT + 8, y: y(answer), class: "real" }, `real ${answer}`),
    path("ahead", line),
    path("so-far", line.slice(0, ply)),
    ...moments.map((moment) => dot(moment.good ? "good" : "bad", moment.ply, 4.5)),
    ply > 0 && dot("now", ply - 1, 3.5),
  );
}
