// What stands beside the board at each stage of a show, and the standings that cover it.

import { guessLine, histogram } from "./charts.js";
import { div, element, span } from "./dom.js";

const CROWDS = { twitch: "Twitch", discord: "Discord" };
const LEGENDS = { better: "Green: the engine's choice.", usual: "Blue: the usual move at this level." };
const MOVES_SHOWN = 14;
const [NAME_WIDTH, SMALLEST_NAME] = [13, 0.72];
const QUESTION = "Guess the players' average rating";

const bold = (className, text) => element("b", className, text);
const inProse = (name) => (name === "Host" ? "the host" : name.replace("The ", "the "));
const sentence = (text) => text[0].toUpperCase() + text.slice(1);

export const waiting = () => [div("standings", div("muted", "Guess the Elo"), div("verdict", "Starting soon"))];

export function heading(scene) {
  const place = `Game ${scene.position} of ${scene.rounds}`;
  return [div("panel heading", bold("", place), span("muted", scene.setting))];
}

// Viewers see the overlay late, by the very delay that the host's page counts down.
function prompt(scene, isHost) {
  if (scene.state === "locked" || (scene.deadline && !isHost)) return "Guesses are locked";
  return scene.deadline ? `Locking in ${Math.max(0, Math.ceil(scene.deadline - scene.now))}` : QUESTION;
}

export function playing(scene, isHost) {
  const total = scene.counts.twitch + scene.counts.discord;
  const isAsked = scene.twitchConnected && !scene.deadline && !isHost;
  const first = Math.max(0, 2 * Math.ceil((scene.moves.length - MOVES_SHOWN) / 2));
  const moves = scene.moves.slice(first).map((move) => span("", move));
  return [
    div(
      "panel narrow ask",
      div("prompt", prompt(scene, isHost)),
      div("muted scale", `on the ${scene.scale} scale`),
      isAsked && div("", "Type a number in chat"),
      div("count", bold("total", total), total === 1 ? " guess" : " guesses"),
    ),
    div("panel narrow sheet", div("moves", ...moves), scene.outcome && div("outcome", scene.outcome)),
  ];
}

// In a narrow table a long name gets smaller type, and wraps if that is not enough.
function named(text) {
  const made = element("bdi", "name", text);
  const width = text.length + 0.4 * (text.match(/[A-Zmw]/g)?.length ?? 0);
  made.style.setProperty("--fit", `${Math.max(SMALLEST_NAME, Math.min(1, NAME_WIDTH / width)).toFixed(2)}em`);
  return made;
}

function row(entry, ...figures) {
  const place = span("place", `${entry.sharers > 1 ? "=" : ""}${entry.rank}`);
  return div("row", place, named(entry.name), ...figures);
}

function table(title, entries, figures, ...rest) {
  const last = entries.at(-1);
  if (!last) return null;
  const unseen = last.rank - 1 + last.sharers - entries.length;
  return div(
    "panel table",
    element("h2", "", span("", title), unseen > 0 && span("", `+${unseen} tied`)),
    ...entries.map((entry) => row(entry, ...figures(entry))),
    ...rest,
  );
}

function closest(reveal, crowd) {
  const [leader] = reveal.leaders[crowd];
  const name = leader?.sharers > 1 ? `${leader.sharers} tied` : leader?.name;
  return table(
    `Closest on ${CROWDS[crowd]}`,
    reveal.top[crowd],
    (entry) => [span("", entry.guess), span("points", `+${entry.points}`)],
    leader && div("row leader", "Leading:", named(name), span("", leader.points)),
  );
}

function answer(scene) {
  const label = div("", "The players' average", div("muted scale", `${scene.scale} scale`));
  return div("panel answer late", label, bold("", scene.reveal.answer));
}

export function result(scene) {
  const { reveal } = scene;
  const best = Math.max(...reveal.sides.map((side) => side.points));
  const mark = reveal.sides.filter((side) => side.points === best).length > 1 ? "Tie " : "★ ";
  const sides = reveal.sides.map((side, index) => {
    const points = div("points late", `${side.points === best ? mark : ""}+${side.points}`);
    const card = div("panel side", div("", side.name), bold("", side.guess), points);
    card.style.animationDelay = `${index * 0.5}s`;
    return card;
  });
  return [
    div("sides", ...sides),
    answer(scene),
    reveal.histogram.length > 0 && div("late", histogram(reveal)),
    div("tops late", ...Object.keys(CROWDS).map((crowd) => closest(reveal, crowd))),
  ];
}

// Its sentence stays up for the step that plays its move.
export function momentOnScreen({ view, reveal, moves }) {
  const at = (ply) => reveal.moments.find((each) => each.ply === ply);
  return view === "review" ? (at(moves.length) ?? at(moves.length - 1)) : undefined;
}

function line(moment, kind, playing) {
  const title = kind === "better" ? "Better" : moment.good ? "The point" : "Why it fails";
  const made = playing?.kind === kind ? playing.made : 0;
  const moves = moment.lines[kind].flatMap((move, at) => [" ", span(at === made - 1 ? "now" : "", move)]);
  return div(`line ${kind}`, bold("", `${title}:`), ...moves);
}

function momentPanel(scene) {
  const [moment, { moments }, ply] = [momentOnScreen(scene), scene.reveal, scene.moves.length];
  if (!moment) return null;
  const kind = moment.isTurn ? "Turning point" : sentence(moment.label ?? "moment");
  const count = `Moment ${moments.indexOf(moment) + 1} of ${moments.length}`;
  const other = moment.ply === ply && !scene.sideLine && moment.instead;
  return div(
    `panel moment ${moment.good ? "good" : "bad"}`,
    element("h2", "", bold("kind", kind), span("", count)),
    div("sentence", moment.text),
    ...Object.keys(moment.lines).map((each) => line(moment, each, scene.sideLine)),
    scene.sideLine && div("muted legend", "The board shows this line, not the game."),
    other && div("muted legend", `Red: the move played. ${LEGENDS[other.kind]}`),
  );
}

export function review(scene) {
  const { reveal, moves } = scene;
  const guess = reveal.line[moves.length - 1];
  const title = guess ? `The model's guess after ${moves.at(-1)}` : "The model's guess, move by move";
  return [
    answer(scene),
    reveal.line.length > 0 &&
      div("panel model", div("model-guess", span("", title), bold("", guess)), guessLine(reveal, moves.length)),
    momentPanel(scene),
  ];
}

function verdict({ score, live }) {
  const leaders = score.filter((side) => side.rank === 1).map((side) => inProse(side.name));
  if (leaders.length === 1) return sentence(`${leaders[0]} ${live ? "leads" : "wins"}`);
  const names = new Intl.ListFormat("en-GB").format(leaders);
  return sentence(`${names} ${live ? "are level" : "tie"}`);
}

export function standings(scene) {
  const total = (entry) => [span("points", entry.points)];
  // At a channel's first show, the two boards are the same.
  const isFirstShow = JSON.stringify(scene.standings.regulars) === JSON.stringify(scene.standings.twitch);
  const tables = [
    ...Object.entries(CROWDS).map(([crowd, name]) => table(`Best on ${name}`, scene.standings[crowd], total)),
    !isFirstShow && table("Over all shows", scene.standings.regulars, total),
  ];
  const hasLongNames = Object.values(scene.standings).some((rows) => rows.some((each) => each.name.length > NAME_WIDTH));
  const layout = ["", "", hasLongNames ? "stacked" : "", "crowded"][tables.filter(Boolean).length];
  return [
    div(
      `standings ${layout}`,
      div("muted", scene.live ? "Standings" : "Final standings"),
      div(scene.score[0].sharers > 1 ? "verdict shared" : "verdict", verdict(scene)),
      div("podium", ...scene.score.map((side) => row(side, ...total(side)))),
      div("viewers", ...tables),
    ),
  ];
}

export function score(scene) {
  const entries = scene.score.map((side) => span("", `${side.name} `, bold("", side.points)));
  const title = span("muted", scene.live ? "Score" : "Final score");
  return entries.length ? [div("panel score late", title, ...entries)] : [];
}
