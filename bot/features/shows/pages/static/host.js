import { redraw } from "./dom.js";
import { follow } from "./feed.js";
import { status } from "./host-status.js";
import { momentOnScreen } from "./panels.js";
import { draw } from "./stage.js";

const AUTOPLAY_MS = 1200;
const PATIENCE_MS = 60000;
// On a phone, Next game appears where Reveal was, and a double tap must not reach it.
const NEXT_GUARD_MS = 1500;
// A double click on one of these is one act.
const ONCE_A_ROUND = ["reveal", "next", "skip", "end"];
// How long a failure to reach guesselo stays up once it answers again.
const PASSING_MS = 4000;
const NOT_CONNECTED = "Not connected to guesselo. Retrying.";
const REPLACED = "This link has been replaced. Open the new one.";

const byId = (id) => document.getElementById(id);
const box = byId("guess");
let scene = { state: "idle" };
let receivedAt = 0;
let revealedAt = -Infinity;
let loss = "Connecting…";
let ply = 0;
let stepsInFlight = 0;
let autoplay = null;
let isEdited = false;
let failure = {};
const done = new Set();
let sending = Promise.resolve();

function say(text, action = null, isPassing = false) {
  failure = { action, passesAt: isPassing ? performance.now() + PASSING_MS : Infinity };
  byId("message").textContent = text;
  byId("alert").hidden = !text;
}

// Says whether it worked. A refusal stays up until it is dismissed, or the show gets past it.
async function post(round, action, value = 0) {
  if (done.has(`${round} ${action}`)) return true;
  const request = { method: "POST", body: JSON.stringify({ round, value }) };
  try {
    const reply = await fetch(`${location.pathname}/${action}`, { ...request, signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!reply.ok) say(await reply.text(), action, reply.status >= 500);
    else if (action === failure.action || !["step", "flip"].includes(action)) say("");
    if (reply.ok && ONCE_A_ROUND.includes(action)) done.add(`${round} ${action}`);
    return reply.ok;
  } catch {
    say("That did not reach guesselo. Try again.", action, true);
    return false;
  }
}

// One at a time, so that quick key presses arrive in order.
function inTurn(work) {
  const { round } = scene;
  sending = sending.then(() => work(round));
  return sending;
}

const act = (action, value) => inTurn((round) => post(round, action, value));

async function saveGuess(round) {
  const typed = box.value;
  const isSaved = await post(round, "guess", typed);
  if (isSaved && box.value === typed) isEdited = false;
  refresh();
  return isSaved;
}

// The number in the box is the one that counts.
const lock = () => inTurn(async (round) => (!isEdited || (await saveGuess(round))) && post(round, "lock"));

async function step(to, action = "step") {
  if (!scene.moves) return;
  ply = Math.max(0, Math.min(scene.plies, to));
  stepsInFlight += 1;
  await act(action, ply);
  stepsInFlight -= 1;
}

function pause() {
  clearInterval(autoplay);
  autoplay = null;
}

function play() {
  step(ply < scene.plies ? ply + 1 : 0);
  autoplay = setInterval(() => (ply < scene.plies ? step(ply + 1) : pause()), AUTOPLAY_MS);
}

// The first press starts from the first moment, wherever the board stands.
function goToMoment(direction) {
  const plies = scene.reveal.moments.map((moment) => moment.ply);
  const isReviewing = scene.view === "review" || stepsInFlight > 0;
  const nearest = direction > 0 ? plies.find((each) => each > ply) : plies.findLast((each) => each < ply);
  step((isReviewing ? nearest : undefined) ?? plies.at(direction > 0 ? 0 : -1) ?? ply, "review");
}

const commands = {
  first: () => step(0),
  back: () => step(ply - 1),
  forward: () => step(ply + 1),
  last: () => step(Infinity),
  play,
  flip: () => act("flip"),
  lock,
  reveal: () => act("reveal"),
  "earlier-moment": () => goToMoment(-1),
  moment: () => goToMoment(1),
  why: () => act("why", momentOnScreen(scene).ply),
  better: () => act("better", momentOnScreen(scene).ply),
  result: () => act("result"),
  standings: () => act("standings"),
  next: () => act("next"),
  skip: () => confirm("Skip this game? Nobody scores on it.") && act("skip"),
  end: () => confirm("End the show now, and put up the final standings?") && act("end"),
  dismiss: () => say(""),
};
const keys = {
  Home: "first",
  ArrowLeft: "back",
  ArrowRight: "forward",
  End: "last",
  " ": "play",
  f: "flip",
  w: "why",
  b: "better",
  ArrowUp: "earlier-moment",
  ArrowDown: "moment",
};

for (const [id, command] of Object.entries(commands)) {
  byId(id).onclick = (event) => {
    const isPausing = id === "play" && autoplay;
    if (!["flip", "lock", "dismiss"].includes(id)) pause();
    if (!isPausing) command();
    if (event.detail) event.currentTarget.blur(); // Or the space bar would press it again.
    refresh();
  };
}
addEventListener("keydown", (event) => {
  const isForTarget = event.target === box || (event.key === " " && event.target.matches("button"));
  const command = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!command || isForTarget || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  byId(command).click();
});
box.oninput = () => {
  isEdited = true;
  if (failure.action === "guess") say("");
  refresh();
};
byId("guess-form").onsubmit = (event) => {
  event.preventDefault();
  inTurn(saveGuess);
  box.blur();
};

const isGuessing = () => scene.state === "open" && !scene.deadline;

function refresh() {
  const timed = { ...scene, now: scene.now + (performance.now() - receivedAt) / 1000 };
  const isInPlay = ["open", "locked"].includes(scene.state);
  const isSaved = scene.hostGuess && !isEdited;
  const moment = momentOnScreen(scene);
  const isEnabled = {
    ...Object.fromEntries(["first", "back", "forward", "last", "play", "flip"].map((id) => [id, scene.board])),
    ...Object.fromEntries(["earlier-moment", "moment"].map((id) => [id, scene.reveal])),
    why: moment?.lines.why,
    better: moment?.lines.better,
    guess: isGuessing(),
    save: isGuessing() && !isSaved,
    lock: isGuessing(),
    reveal: scene.state === "locked",
    result: scene.reveal && scene.view !== "result",
    standings: scene.reveal && scene.view !== "standings",
    next: scene.live && !isInPlay && performance.now() - revealedAt > NEXT_GUARD_MS,
    skip: isInPlay,
    end: scene.live,
  };
  for (const [id, enabled] of Object.entries(isEnabled)) byId(id).disabled = !enabled;
  for (const id of ["why", "better"]) byId(id).hidden = !moment;
  for (const id of ["first", "last"]) byId(id).hidden = Boolean(moment);
  byId("before").hidden = !isInPlay;
  byId("after").hidden = isInPlay;
  byId("save").textContent = isSaved ? "Saved" : "Save";
  byId("play").textContent = autoplay ? "Pause" : "Play";
  document.body.classList.toggle("lost", Boolean(loss));
  redraw(byId("status"), status(timed, loss));
  draw(timed, true);
}

function onScene(latest) {
  const earlier = scene;
  const wasLost = Boolean(loss);
  [scene, receivedAt, loss] = [latest, performance.now(), null];
  const isNewRound = scene.round !== earlier.round;
  if (wasLost) done.clear(); // It may be another show by now, whose rounds have the same numbers.
  if (wasLost || isNewRound || scene.state !== earlier.state || receivedAt > failure.passesAt) say("");
  if (isNewRound || (scene.reveal && !earlier.reveal)) pause();
  if (!isNewRound && scene.reveal && !earlier.reveal) revealedAt = receivedAt;
  if (isNewRound || !stepsInFlight) ply = scene.moves?.length ?? 0;
  if (isNewRound || !isGuessing() || (!isEdited && scene.hostGuess !== earlier.hostGuess)) {
    [box.value, isEdited] = [scene.hostGuess ?? "", false];
  }
  refresh();
}

async function onLost() {
  pause();
  if (loss !== REPLACED) loss = NOT_CONNECTED;
  const reply = await fetch(location.pathname, { method: "HEAD" }).catch(() => null);
  if (loss) loss = reply?.status === 404 ? REPLACED : NOT_CONNECTED;
}

refresh();
setInterval(refresh, 500);
follow(onScene, onLost);
