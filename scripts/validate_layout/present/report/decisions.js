// What the designer has decided, and how that leaves the page: in a file, or posted to the app.
//
// A decision is {verdict, reason, time, savedAt, outAt, earlier}. No verdict is "". `outAt` is the time of the
// last one that left the page, and `earlier` is what Undo goes back to. The browser keeps one for each pair of
// pictures and question, and all tabs share it. Of that one and the recorded one, the later holds.
const SAVING = JSON.parse(document.querySelector("main").dataset.saving);
const POST_TIMEOUT = 20_000;
const unstored = new Map();
let trouble = "";
let posting = Promise.resolve();

function kept(key) {
  try {
    return unstored.get(key) ?? JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function keep(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    if (!unstored.size && !SAVING.address) tell("This browser keeps nothing over a reload, so save your decisions before you leave.");
    unstored.set(key, value);
  }
}

function recorded(article) {
  const { verdict, reason, time } = JSON.parse(article.dataset.recorded);
  return { verdict, reason, time, savedAt: time, outAt: time };
}

function decisionOf(article) {
  const own = kept(article.dataset.key);
  return own?.time >= recorded(article).time ? own : recorded(article);
}

// Other tabs learn from this one what has been recorded since they were opened.
function catchUp() {
  for (const article of articles) {
    const [own, known] = [kept(article.dataset.key), recorded(article)];
    // The app has had a minute to show what was posted to it, so there its own word is the newer.
    const isOutdated = SAVING.address && own?.savedAt < SAVING.made - 60;
    if (own ? own.time < known.time || isOutdated : known.time) keep(article.dataset.key, known);
  }
  if (!articles.some(isKnown)) know(articles);
}

const now = () => Date.now() / 1000;
// Later than the decision that she sees, even where this machine's clock is behind.
const nextTime = (article) => Math.max(now(), decisionOf(article).time + 0.01);
const store = (article, decision) => keep(article.dataset.key, { ...decision, savedAt: undefined });

// A reason belongs to its verdict, unless it was typed ahead of any.
function decide(article, verdict) {
  const was = decisionOf(article);
  const change = was.verdict === verdict ? {} : { verdict, reason: was.verdict ? "" : was.reason, earlier: was };
  store(article, { ...was, ...change, time: nextTime(article) });
}

function giveReason(article, reason) {
  const was = decisionOf(article);
  if (was.verdict) store(article, { ...was, reason, time: nextTime(article) });
  else keep(article.dataset.key, { ...was, reason });
}

// What never left the page goes without a trace. Anything else is overruled by a newer word.
function undo(article) {
  const was = decisionOf(article);
  const { earlier } = was;
  if (!earlier && !was.verdict) return;
  if (earlier && was.outAt === earlier.outAt) keep(article.dataset.key, earlier);
  else store(article, { verdict: "", reason: "", ...earlier, time: nextTime(article), outAt: was.outAt });
}

const isRecorded = (article) => decisionOf(article).time === recorded(article).time;
const unrecorded = () => articles.filter((each) => !isRecorded(each) && (decisionOf(each).verdict || decisionOf(each).outAt));
const unsaved = () => unrecorded().filter((article) => !decisionOf(article).savedAt);

// Its entry in the file of decisions, from which moment on it may have been recorded.
function handOut(article) {
  const decision = decisionOf(article);
  keep(article.dataset.key, { ...decision, outAt: decision.time });
  const { verdict, reason, time } = decision;
  return { ...JSON.parse(article.dataset.recorded), verdict: verdict || "OPEN", reason: verdict ? reason : "", time };
}

function markSaved(article, { time }) {
  if (decisionOf(article).time === time) keep(article.dataset.key, { ...decisionOf(article), savedAt: now() });
}

// Returns its name. That has the time in it, since a browser renames a file whose name is taken.
function saveFile() {
  const decisions = unrecorded().map((article) => {
    const entry = handOut(article);
    markSaved(article, entry);
    return entry;
  });
  const text = JSON.stringify({ ...SAVING.file, decisions }, null, 2);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  const download = `decisions-${new Date().toLocaleString("sv").replace(/[-:]/g, "").replace(/\D+/, "-")}.json`;
  Object.assign(document.createElement("a"), { href, download }).click();
  return download;
}

// One at a time, so that they arrive in order. What fails stays here, and goes with the next post or reload.
function post() {
  if (!SAVING.address) return;
  posting = posting.then(async () => {
    const failures = [];
    for (const article of unsaved()) {
      const entry = handOut(article);
      const cause = await refusalOf(entry);
      if (cause) failures.push(`${entry.render} is not saved: ${cause}`);
      else markSaved(article, entry);
    }
    trouble = failures.length > 1 ? `${failures[0]} And ${failures.length - 1} more.` : (failures[0] ?? "");
    refresh();
  });
}

async function refusalOf(entry) {
  try {
    const answer = await fetch(SAVING.address, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...SAVING.headers },
      body: JSON.stringify(entry),
      keepalive: true,
      signal: AbortSignal.timeout(POST_TIMEOUT),
    });
    if (answer.ok) return "";
    const said = await answer.json().catch(() => null);
    const message = [said?.error?.message, said?.message, said?.detail, said?.error].find((each) => typeof each === "string");
    return `${(message ?? `the app answered with status ${answer.status}`).replace(/\.$/, "")}.`;
  } catch {
    return "the app does not answer. Is it still running?";
  }
}

// A render is new until it is opened, unless it came with the first that this browser showed.
const isKnown = (article) => kept(SAVING.known)?.includes(article.id);
const isNew = (article) => !decisionOf(article).verdict && !isKnown(article);

function know(some) {
  keep(SAVING.known, [...new Set([...(kept(SAVING.known) ?? []), ...some.map((article) => article.id)])]);
}
