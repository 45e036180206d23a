import { div, span, svg } from "./dom.js";

const FILES = "abcdefgh";

const pieceUrl = (symbol) => `../pieces/${symbol < "a" ? "w" : "b"}${symbol.toLowerCase()}.svg`;
for (const symbol of "pnbrqkPNBRQK") new Image().src = pieceUrl(symbol);

function squares({ board, lastMove, flipped }) {
  const symbols = [...board.replaceAll("/", "").replace(/\d/g, (n) => ".".repeat(n))];
  const moved = [lastMove?.slice(0, 2), lastMove?.slice(2, 4)];
  const made = symbols.map((symbol, index) => {
    const [file, rank] = [FILES[index % 8], 8 - Math.floor(index / 8)];
    const square = div(
      (index + rank) % 2 ? "square dark" : "square",
      rank === (flipped ? 8 : 1) && span("file", file),
      file === (flipped ? "h" : "a") && span("rank", rank),
    );
    square.classList.toggle("moved", moved.includes(file + rank));
    if (symbol !== ".") square.style.backgroundImage = `url(${pieceUrl(symbol)})`;
    return square;
  });
  return flipped ? made.reverse() : made;
}

// In squares, from the top left corner.
function centre(name, flipped) {
  const [x, y] = [FILES.indexOf(name[0]) + 0.5, 8.5 - name[1]];
  return flipped ? [8 - x, 8 - y] : [x, y];
}

function arrow(move, kind, flipped) {
  const [[x, y], [toX, toY]] = [move.slice(0, 2), move.slice(2, 4)].map((end) => centre(end, flipped));
  const tip = Math.hypot(toX - x, toY - y);
  const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  return svg("path", {
    class: `arrow ${kind}`,
    d: `M.25 -.1H${tip - 0.45}V-.28L${tip} 0L${tip - 0.45} .28V.1H.25Z`,
    transform: `translate(${x} ${y}) rotate(${degrees})`,
  });
}

function arrows(moment, flipped) {
  return svg(
    "svg",
    { viewBox: "0 0 8 8" },
    arrow(moment.played, moment.good ? "good" : "bad", flipped),
    moment.instead && arrow(moment.instead.move, moment.instead.kind, flipped),
  );
}

// `moment` is one whose move is about to be played.
export function game(scene, moment) {
  const [white, black] = ["White", "Black"].map((name, side) =>
    div(
      "clock panel",
      span("", name, scene.reveal && span("listed late", scene.reveal.ratings[side])),
      span("time", scene.clocks[side]),
    ),
  );
  const board = div("board", ...squares(scene), moment && arrows(moment, scene.flipped));
  board.classList.toggle("side-line", Boolean(scene.sideLine));
  return scene.flipped ? [white, board, black] : [black, board, white];
}
