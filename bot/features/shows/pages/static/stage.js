// Puts a scene on the page.

import { game } from "./board.js";
import { div, redraw } from "./dom.js";
import { heading, playing, result, review, score, standings, waiting } from "./panels.js";

// A reveal comes out piece by piece, for this long.
const SUSPENSE_MS = 8000;

const stage = document.getElementById("stage");
const parts = { game: div("game"), cover: div("cover"), heading: div(""), body: div("body"), score: div("") };
stage.append(div("left", parts.game, parts.cover), div("info", parts.heading, parts.body, parts.score));
let shown = {};
let suspense;

function contents(scene, isHost) {
  if (scene.state === "waiting") return { cover: waiting() };
  const cover = scene.standings && scene.score.length > 0 ? standings(scene) : [];
  if (!scene.board) return { cover };
  const isReview = scene.view === "review";
  const moment = isReview && !scene.sideLine && scene.reveal.moments.find((each) => each.ply === scene.moves.length);
  return {
    cover,
    game: game(scene, moment),
    heading: heading(scene),
    body: isReview ? review(scene) : scene.reveal ? result(scene) : playing(scene, isHost),
    score: score(scene),
  };
}

export function draw(scene, isHost = false) {
  if (scene.state !== shown.state || scene.view !== shown.view) {
    clearTimeout(suspense);
    stage.classList.toggle("suspense", scene.state === "revealed" && ["open", "locked"].includes(shown.state));
    suspense = setTimeout(() => stage.classList.remove("suspense"), SUSPENSE_MS);
  }
  shown = scene;
  stage.dataset.state = scene.state;
  if (scene.state === "idle") return; // What was there fades out.
  const fresh = contents(scene, isHost);
  for (const [name, part] of Object.entries(parts)) redraw(part, fresh[name] ?? []);
}
