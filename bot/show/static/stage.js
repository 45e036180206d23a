// Draws the scene that the bot sends. Text only ever goes in as text nodes.

const CROWDS = { twitch: "Twitch", discord: "Discord" };
const MOVES_SHOWN = 14;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter((child) => child !== null && child !== undefined && child !== false));
  return made;
}
const div = (className, ...children) => element("div", className, ...children);
const span = (className, ...children) => element("span", className, ...children);

function board(scene) {
  const squares = [...scene.board.replaceAll("/", "").replace(/\d/g, (n) => ".".repeat(n))];
  const moved = [scene.lastMove?.slice(0, 2), scene.lastMove?.slice(2, 4)];
  return div(
    "board",
    ...squares.map((symbol, index) => {
      const [file, row] = [index % 8, Math.floor(index / 8)];
      const square = div((file + row) % 2 ? "square dark" : "square");
      square.classList.toggle("moved", moved.includes("abcdefgh"[file] + (8 - row)));
      if (symbol !== ".") square.style.backgroundImage = `url(${pieceUrl(symbol)})`;
      return square;
    }),
  );
}

function pieceUrl(symbol) {
  return `../pieces/${symbol < "a" ? "w" : "b"}${symbol.toLowerCase()}.svg`;
}

function game(scene) {
  const clock = (name, time) => div("clock panel", span("", name), span("time", time));
  return [clock("Black", scene.clocks[1]), board(scene), clock("White", scene.clocks[0])];
}

// Viewers see the overlay late, by the very delay that the host's page counts down.
function prompt(scene, isHost) {
  if (scene.state === "locked" || (scene.deadline && !isHost)) return div("prompt", "Guesses are locked");
  if (scene.deadline) return div("prompt", "Locking in ", span("countdown"));
  return div("prompt", scene.twitch ? "Type a rating in chat" : "Guess the rating");
}

function playing(scene, isHost) {
  const total = scene.counts.twitch + scene.counts.discord;
  const first = Math.max(0, 2 * Math.ceil((scene.moves.length - MOVES_SHOWN) / 2));
  const moves = scene.moves.slice(first).map((move) => span("", move));
  return [
    div("panel narrow", prompt(scene, isHost), div("count", element("b", "total", total), total === 1 ? " guess" : " guesses")),
    div("panel narrow", div("moves", ...moves), scene.outcome && div("outcome", scene.outcome)),
  ];
}

function histogram({ histogram: bins, bin, answer }) {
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
  return div("panel", div("histogram", ...bars, truth));
}

function topFive(reveal, crowd) {
  const rows = reveal.top[crowd].map((row) =>
    div("row", element("bdi", "name", row.name), span("", row.guess), span("points", `+${row.points}`)),
  );
  const leader = reveal.leaders[crowd][0];
  const overall = leader && div("row leader", "Overall:", element("bdi", "name", leader.name), span("", leader.points));
  return rows.length > 0 && div("panel", element("h2", "", `Closest on ${CROWDS[crowd]}`), ...rows, overall);
}

function revealed({ reveal }) {
  const best = Math.max(...reveal.sides.map((side) => side.points));
  const sides = reveal.sides.map((side, index) => {
    const wins = side.points === best;
    const points = div("points late", `${wins ? "★ " : ""}+${side.points}`);
    const card = div("panel side", div("", side.name), element("b", "", side.guess), points);
    card.style.animationDelay = `${index * 0.5}s`;
    return card;
  });
  return [
    div("sides", ...sides),
    div("panel answer late", "The real rating", element("b", "", reveal.answer)),
    reveal.histogram.length > 0 && div("late", histogram(reveal)),
    div("tops late", ...Object.keys(CROWDS).map((crowd) => topFive(reveal, crowd))),
  ];
}

function score(scene) {
  if (!scene.score.length) return [];
  const entries = scene.score.map((side) => span("", `${side.name} `, element("b", "", side.points)));
  const title = span("muted", scene.live ? "Score" : "Final score");
  return [div(scene.reveal ? "panel score late" : "panel score", title, ...entries)];
}

function heading(scene) {
  const place = `Game ${scene.position} of ${scene.rounds}`;
  return [div("panel heading", element("b", "", place), span("muted", scene.setting))];
}

export function follow({ isHost = false, onScene = () => {}, onLost = () => {} } = {}) {
  const parts = { game: div("game"), heading: div(""), body: div("body"), score: div("") };
  const stage = document.getElementById("stage");
  stage.append(parts.game, div("info", parts.heading, parts.body, parts.score));
  for (const symbol of "pnbrqkPNBRQK") new Image().src = pieceUrl(symbol);
  const drawn = {};
  let lockAt = 0;

  // A part is redrawn only when it differs, so that animations run once.
  function draw(name, children) {
    const fresh = div("", ...children);
    if (drawn[name] === fresh.innerHTML) return;
    drawn[name] = fresh.innerHTML;
    parts[name].replaceChildren(...fresh.childNodes);
  }

  function tick() {
    const countdown = stage.querySelector(".countdown");
    if (countdown) countdown.textContent = Math.max(0, Math.ceil((lockAt - Date.now()) / 1000));
  }

  function connect() {
    const events = new EventSource(`${location.pathname}/events`);
    events.onmessage = ({ data }) => {
      const scene = JSON.parse(data);
      stage.hidden = scene.state === "idle";
      stage.dataset.state = scene.state;
      if (!stage.hidden) {
        lockAt = Date.now() + 1000 * (scene.deadline - scene.now);
        draw("game", game(scene));
        draw("heading", heading(scene));
        draw("body", scene.reveal ? revealed(scene) : playing(scene, isHost));
        draw("score", score(scene));
        tick();
      }
      onScene(scene);
    };
    // EventSource gives up for good on an error status, such as a proxy's 502 during a restart.
    events.onerror = () => {
      events.close();
      onLost();
      setTimeout(connect, 1000);
    };
  }

  setInterval(tick, 200);
  connect();
}
