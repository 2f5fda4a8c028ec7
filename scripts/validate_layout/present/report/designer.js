const articles = all("article");
const [saveButton, notice, strip] = [".save", ".notice", ".strip nav"].map((name) => document.querySelector(name));
const STAMPS = { PASS: "Accepted", FAIL: "Rejected" };
const FILE_NAME = "decisions.json";
let open = null;
let chosenView = "both";

// Decisions, each as {verdict, reason, time, saved}, under a key made of the pictures' content and the question.
const unstored = new Map();

function decisionOf(article) {
  try {
    return unstored.get(article.dataset.key) ?? JSON.parse(localStorage.getItem(article.dataset.key)) ?? {};
  } catch {
    return {};
  }
}

function change(article, changes) {
  const decision = { ...decisionOf(article), saved: false, ...(changes.saved ? {} : { time: Date.now() / 1000 }), ...changes };
  try {
    localStorage.setItem(article.dataset.key, JSON.stringify(decision));
    unstored.delete(article.dataset.key);
  } catch {
    if (!unstored.size) tell("This browser keeps nothing over a reload, so save your decisions before you leave.");
    unstored.set(article.dataset.key, decision);
  }
}

const decided = () => articles.filter((article) => decisionOf(article).verdict);

function refresh(changed) {
  for (const article of articles.filter((each) => !changed || each.dataset.key === changed.dataset.key)) {
    const { verdict, reason = "" } = decisionOf(article);
    for (const button of all("[data-verdict]", article)) button.setAttribute("aria-pressed", button.dataset.verdict === verdict);
    for (const field of all("[name=reason]", article)) if (field.value !== reason) field.value = reason;
    article.querySelector(".stamp").textContent = verdict ? [STAMPS[verdict], reason].filter(Boolean).join(": ") : "";
    for (const stamp of all(`a[href="#${article.id}"] .stamp`)) {
      stamp.textContent = STAMPS[verdict] ?? "";
      stamp.className = `stamp ${verdict === "PASS" ? "good" : "bad"}`;
    }
  }
  const done = decided();
  const isDue = done.some((article) => !decisionOf(article).saved);
  const count = new Set([...done, ...all("[data-recorded]")]).size;
  document.querySelector(".progress").textContent = `${count} of ${articles.length} decided${done.length && !isDue ? ", saved" : ""}`;
  saveButton.disabled = !done.length;
  saveButton.classList.toggle("due", isDue);
}

function tell(text) {
  notice.textContent = text;
  notice.hidden = false;
}

function decide(article, verdict) {
  change(article, { verdict });
  refresh(article);
  // On a phone that would raise the keyboard over the picture.
  if (verdict && matchMedia("(pointer: fine)").matches) article.querySelector("[name=reason]").focus();
}

function save() {
  const decisions = decided().map((article) => {
    const { verdict, reason = "", time } = decisionOf(article);
    change(article, { saved: true });
    return { ...JSON.parse(article.dataset.decision), verdict, reason, time };
  });
  const text = JSON.stringify({ ...JSON.parse(saveButton.dataset.file), decisions }, null, 2);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: FILE_NAME }).click();
  tell(`To record them, give the saved file to your agent, or run:\nreview.py decide --from ${FILE_NAME}`);
  refresh();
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
  for (const article of articles) article.classList.toggle("open", article === open);
  document.body.classList.toggle("working", Boolean(open));
  const cardOf = (article) => document.querySelector(`.cards a[href="#${article.id}"]`);
  if (!open) return left && cardOf(left).focus();

  strip.replaceChildren(...all("a", cardOf(open).closest(".cards")).map((card) => {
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

for (const article of articles) {
  article.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    const { verdict, show: view, step: by } = button?.dataset ?? {};
    if (verdict) decide(article, decisionOf(article).verdict === verdict ? undefined : verdict);
    if (view) chosenView = view;
    if (by) step(Number(by));
    if (button?.matches(".copy")) copyHint(button);
  });
  const form = article.querySelector("form");
  form?.addEventListener("input", ({ target }) => {
    change(article, { reason: target.value });
    refresh(article);
  });
  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    if (decisionOf(article).verdict) step(1);
    else form.querySelector("button").focus();
  });
}

addEventListener("keydown", (event) => {
  if (!open || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const key = event.key.toLowerCase();
  const isTyping = event.target.name === "reason" && (event.target.value || !key.startsWith("arrow"));
  if (isTyping) return key === "escape" && open.focus();
  if (event.target.type === "range" && key.startsWith("arrow")) return;
  const actions = {
    arrowleft: () => step(-1),
    arrowright: () => step(1),
    escape: () => go(null),
    c: () => open.querySelector(".copy")?.click(),
    ...(open.querySelector("form") && {
      a: () => decide(open, "PASS"),
      r: () => decide(open, "FAIL"),
      u: () => decide(open, undefined),
    }),
    ...Object.fromEntries(all("[data-show]", open).map((button, index) => [index + 1, () => button.click()])),
  };
  if (!actions[key]) return;
  event.preventDefault();
  actions[key]();
});

saveButton.addEventListener("click", save);
addEventListener("pointerdown", ({ target }) => (notice.hidden ||= target !== notice));
addEventListener("hashchange", () => location.hash !== `#${open?.id}` && route());
addEventListener("storage", () => refresh()); // the same page in another tab
refresh();
route();
