const articles = all("article");
const [saveButton, notice, strip] = [".save", ".notice", ".strip nav"].map((name) => document.querySelector(name));
const STAMPS = { PASS: "Accepted", FAIL: "Rejected" };
const TYPING_PAUSE = 400; // in milliseconds: letters that come sooner than this are of one word
let open = null;
let chosenView = "both";
let typing = null; // since a decision on the open render: the keys that may yet turn out to be a reason

const reasonField = (article) => article.querySelector("[name=reason]");
const isOpen = (article) => "needsHer" in article.dataset && !decisionOf(article).verdict;
const linksTo = (article) => all(`a[href="#${article.id}"]`);

function refresh(changed) {
  for (const article of articles.filter((each) => !changed || each.dataset.key === changed.dataset.key)) {
    const { verdict, reason, earlier } = decisionOf(article);
    for (const button of all("[data-verdict]", article)) button.setAttribute("aria-pressed", button.dataset.verdict === verdict);
    for (const button of all(".undo", article)) button.disabled = !verdict && !earlier;
    for (const field of all("[name=reason]", article)) if (field.value !== reason) field.value = reason;
    for (const place of [article, ...linksTo(article)]) {
      place.dataset.decided = verdict;
      place.classList.toggle("needed", isOpen(article));
      place.classList.toggle("new", isNew(article));
      for (const stamp of all(".stamp", place)) stamp.textContent = STAMPS[verdict] ?? "";
      for (const words of all(".reason", place)) words.textContent = verdict ? reason : "";
    }
  }
  for (const room of all(".overview .room")) {
    room.querySelector(".lacking").hidden = Boolean(room.querySelector('.design[data-decided="PASS"], .design.passed[data-decided=""]'));
  }
  const left = articles.filter(isOpen).length;
  const isDue = unsaved().length > 0;
  const saving = isDue ? (SAVING.address && !trouble ? "saving" : "not saved") : unrecorded().length ? "saved" : "";
  const needs = left === 1 ? "1 needs you" : left ? `${left} need you` : "Nothing needs you";
  document.querySelector(".progress").textContent = [needs, saving].filter(Boolean).join(",\n");
  document.querySelector(".begin").hidden = !left;
  document.querySelector(".trouble").hidden = !trouble;
  document.querySelector(".trouble span").textContent = trouble;
  if (saveButton) {
    saveButton.disabled = !unrecorded().length;
    saveButton.classList.toggle("due", isDue);
  }
}

function tell(text, command = "") {
  notice.querySelector("span").textContent = text;
  notice.querySelector("code").textContent = command;
  notice.hidden = false;
}

function changed(article) {
  notice.hidden ||= !unstored.size; // what it says of a saved file is no longer the whole truth
  refresh(article);
  post();
}

// The keys go on working, and Tab leads to the reason.
function give(verdict) {
  if (!typing || !decisionOf(open).verdict) typing = { at: -Infinity };
  decide(open, verdict);
  open.querySelector(".before-reason").focus({ preventScroll: true });
  changed(open);
}

function takeBack() {
  undo(open);
  open.focus({ preventScroll: true });
  changed(open);
}

// Whoever types "a door is gone" straight after R gives a reason, and does not accept.
function isTakenAsReason(event, isShortcut) {
  if (!typing || event.key.length > 1 || event.repeat) return false;
  if (event.timeStamp - typing.at > TYPING_PAUSE) typing = { text: "", decision: decisionOf(open) };
  Object.assign(typing, { text: typing.text + event.key, at: event.timeStamp });
  if (isShortcut || !typing.decision.verdict || !typing.text.trim()) return false;
  store(open, { ...typing.decision, time: nextTime(open), outAt: decisionOf(open).outAt });
  giveReason(open, `${typing.decision.reason} ${typing.text}`.trimStart());
  changed(open);
  reasonField(open).focus();
  return true;
}

async function copyHint(button) {
  const sentence = button.nextElementSibling;
  try {
    await navigator.clipboard.writeText(sentence.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(sentence);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

// The address names the open render, so that Back and a reload work. A lone render needs no overview.
function route() {
  const left = open;
  const isAlone = articles.length === 1 && !document.querySelector(".errors");
  const address = location.hash || (isAlone ? `#${articles[0].id}` : "");
  open = articles.find((article) => `#${article.id}` === address) ?? null;
  typing = null;
  for (const article of articles) article.classList.toggle("open", article === open);
  document.body.classList.toggle("working", Boolean(open));
  if (!open) return left && linksTo(left)[0].focus();

  know([open]);
  refresh(open);
  strip.replaceChildren(...all("a", linksTo(open)[0].closest(".cards")).map((card) => {
    const link = card.cloneNode();
    link.append(card.querySelector(".thumbnail").cloneNode(true));
    if (link.hash === address) link.setAttribute("aria-current", "true");
    return link;
  }));
  strip.scrollLeft = strip.querySelector("[aria-current]").offsetLeft - strip.clientWidth / 2;
  show(open, open.querySelector(`[data-show="${chosenView}"]`) ? chosenView : "both");
  open.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function go(article) {
  location.hash = article?.id ?? "rooms";
  route(); // at once, or a quick next key would still reach the render that was left
}

const step = (by) => go(articles[articles.indexOf(open) + by]);

function goOn() {
  const { verdict, reason } = open ? decisionOf(open) : {};
  if (reason && !verdict) return tell("Accept or reject it first. Your reason is kept.");
  const at = articles.indexOf(open);
  go([...articles.slice(at + 1), ...articles.slice(0, Math.max(at, 0))].find(isOpen));
}

for (const article of articles) {
  article.addEventListener("click", ({ target, detail }) => {
    const button = target.closest("button");
    const { verdict, show: view, step: by } = button?.dataset ?? {};
    if (view) chosenView = view;
    if (button && detail) open.focus({ preventScroll: true }); // or Enter would press it again
    if (by) step(Number(by));
    if (detail > 1) return verdict && open.querySelector(".before-reason").focus({ preventScroll: true }); // a double click counts once
    if (verdict) give(verdict);
    if (button?.matches(".undo")) takeBack();
    if (button?.matches(".next")) goOn();
    if (button?.matches(".copy")) copyHint(button);
  });
  reasonField(article)?.addEventListener("input", ({ target }) => {
    giveReason(article, target.value);
    notice.hidden ||= !unstored.size;
    refresh(article);
  });
  reasonField(article)?.addEventListener("blur", post);
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const key = event.key.toLowerCase();
  if (key === "escape" && !notice.hidden) return (notice.hidden = true);
  if (key === "enter" && !event.repeat && !event.target.matches("a, summary, button")) {
    event.preventDefault();
    return (open || articles.some(isOpen)) && goOn();
  }
  if (!open) return;
  if (event.target.name === "reason") return key === "escape" && open.focus();
  if (event.target.type === "range" && key.startsWith("arrow")) return;
  const actions = {
    arrowleft: () => step(-1),
    arrowright: () => step(1),
    escape: () => go(null),
    c: () => open.querySelector(".copy")?.click(),
    ...(reasonField(open) && { a: () => give("PASS"), r: () => give("FAIL"), u: takeBack }),
    ...Object.fromEntries(all("[data-show]", open).map((button, index) => [index + 1, () => button.click()])),
  };
  if (isTakenAsReason(event, key in actions)) return event.preventDefault();
  if (!actions[key]) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("arrow")) actions[key]();
});

saveButton?.addEventListener("click", () => {
  const name = saveFile();
  tell(
    `Your browser is saving ${name}, most likely to Downloads. To record it, give that file to your agent, or run this in its folder. In a clone, scripts/review.py stands for the first two words.`,
    `validate-layout review decide --from ${name}`,
  );
  refresh();
});
notice.querySelector("button").addEventListener("click", () => (notice.hidden = true));
document.querySelector(".begin").addEventListener("click", goOn);
document.querySelector(".trouble button").addEventListener("click", post);
addEventListener("hashchange", () => location.hash !== `#${open?.id}` && route());
addEventListener("storage", () => refresh()); // the same page in another tab
addEventListener("pagehide", post);
addEventListener("beforeunload", (event) => (trouble || unstored.size) && unsaved().length && event.preventDefault());
catchUp();
refresh();
route();
post();
