// The server fills the page. This asks for it again and again, and takes over what has changed.
const { project: PROJECT, megabytes: MEGABYTES } = one("main").dataset;
const [PAUSE_WHILE_BUSY, PAUSE] = [700, 2500];
const HER_OWN = ["data-over", "open"]; // attributes that the server knows nothing of
let [timer, latest, changing, wasAway] = [0, 0, 0, false];
let uploads = Promise.resolve();
let subject = null; // what the open dialog is about

async function refresh() {
  const turn = ++latest;
  clearTimeout(timer);
  try {
    const text = await (await send("GET", location.pathname)).text();
    if (turn !== latest) return;
    if (!changing) takeOver(one("main"), one("main", new DOMParser().parseFromString(text, "text/html")));
    if (wasAway) tell("");
    wasAway = false;
  } catch (error) {
    if (turn !== latest) return;
    if (!wasAway) tell(error.message);
    wasAway = true;
  }
  if (!document.hidden) timer = setTimeout(refresh, one("[data-busy]") ? PAUSE_WHILE_BUSY : PAUSE);
}

// In place, so that the focus, loaded pictures and an open file chooser all stay.
function takeOver(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) return old.nodeValue === fresh.nodeValue || (old.nodeValue = fresh.nodeValue);
  if (old.type === "radio") old.checked = fresh.checked;
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name) && !HER_OWN.includes(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const spare = [...old.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const at = spare.findIndex((each) => each.nodeName === child.nodeName && each.id === child.id);
    if (at < 0) return child;
    takeOver(spare[at], child);
    return spare.splice(at, 1)[0];
  });
  for (const each of spare) each.remove();
  for (const [index, child] of children.entries()) if (old.childNodes[index] !== child) old.insertBefore(child, old.childNodes[index] ?? null);
}

async function change(method, path, body) {
  changing += 1;
  try {
    return await call(method, PROJECT + path, body);
  } finally {
    changing -= 1;
    refresh();
  }
}

async function withWaiting(work) {
  document.body.classList.add("waiting");
  await work.catch((error) => tell(sentence(error.message)));
  document.body.classList.remove("waiting");
}

// A line about a file, which stays until it is closed or removed.
function note(name, textContent, className = "") {
  const line = element("li");
  const close = element("button", { textContent: "×", ariaLabel: `Close the line on ${name}`, onclick: () => line.remove() });
  line.append(element("b", { textContent: name }), element("span", { textContent, className }), close);
  return one(".uploads").appendChild(line);
}

// One after the other. Resolves to the picture's id, or to nothing if it was refused.
function upload(file, kind, room = "") {
  const line = note(file.name, "Adding…", "soft");
  return (uploads = uploads.then(async () => {
    try {
      if (file.size >= MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MEGABYTES} MB`);
      if (!(await file.slice(0, 1).arrayBuffer().catch(() => null))) throw new Error("it can't be read; if it is a folder, add the files in it");
      const body = new FormData();
      body.append("file", file);
      body.append("room", (await room) ?? "");
      const { id } = await call("POST", `${PROJECT}/${kind}`, body);
      refresh();
      return id;
    } catch (error) {
      line.before(note(file.name, sentence(error.message.replace(`${file.name}: `, "")), "problem"));
    } finally {
      line.remove();
    }
  }));
}

function add(files, place) {
  const room = place.closest(".room") ?? (place.closest("#new-room") || all(".room").length > 1 ? null : one(".room"));
  const isForPhotos = !room && (place.closest("#new-room") || !one(".room"));
  if (!isForPhotos) return files.forEach((file) => upload(file, "renders", room?.dataset.id));
  if (files.length < 2) return files.forEach((file) => upload(file, "photos"));
  one(".choices").replaceChildren(...files.map((file, index) => {
    const [item, label] = [element("li"), element("label")];
    label.append(element("img", { src: URL.createObjectURL(file), alt: "" }), element("input", { type: "checkbox", name: index }), file.name);
    item.append(label);
    return item;
  }));
  show("sort", files);
}

function show(name, about) {
  for (const dialog of all("dialog[open]")) dialog.close();
  const form = one(`#${name} form`);
  subject = about;
  form.reset();
  one(".problem", form).textContent = "";
  FILLERS[name]?.(form, about);
  form.parentNode.showModal();
}

const FILLERS = {
  edit(form, { dataset: { file, heading, room } }) {
    one("h2", form).textContent = file;
    form.heading.value = heading;
    form.room.replaceChildren(...(room ? [] : [new Option("Choose", "")]), ...all(".room").map(({ dataset }) => new Option(dataset.name, dataset.id)));
    form.room.value = room;
    form.room.parentNode.hidden = room === undefined;
    one("[data-open]", form).hidden = room === "";
  },
  ask(form, about) {
    const room = about.closest(".room");
    const renders = all(".card[data-id]", room).map(({ dataset }) => new Option(`Only ${dataset.file}`, dataset.id));
    form.picture.replaceChildren(new Option("Every render of this room", room.dataset.id), ...renders);
    form.picture.value = about.dataset.id;
    one("#elements").replaceChildren(...JSON.parse(room.dataset.elements).map((name) => new Option(name)));
  },
  wording(form) {
    for (const [name, value] of Object.entries(JSON.parse(one("#send").dataset.settings))) form.elements[name].value = value;
  },
};

onSubmit(one("#edit form"), ({ room, heading }) => {
  const { id, ...was } = subject.dataset;
  return change("PATCH", `/pictures/${id}`, { ...(room !== was.room && { room }), ...(heading !== was.heading && { heading }) });
});
onSubmit(one("#ask form"), (fields) => change("PATCH", `/pictures/${fields.picture}`, { add_expect: `${fields.element}: ${fields.change}` }));
onSubmit(one("#wording form"), (fields) => change("PATCH", "", fields));
onSubmit(one("#sort form"), (ticked) => {
  const photos = subject.filter((_, index) => index in ticked);
  if (!photos.length && !one(".room")) throw new Error("tick the photo that the renders were made from");
  const rooms = photos.map((file) => upload(file, "photos"));
  for (const file of subject.filter((each) => !photos.includes(each))) upload(file, "renders", rooms.length === 1 ? rooms[0] : "");
});

async function remove({ id, file }) {
  await change("DELETE", `/pictures/${id}`);
  note(file, "Moved to the folder “removed” in the project's folder.");
}

// By way of a script, so that a refusal is a line on this page and not a broken file.
async function download(address) {
  const answer = await send("GET", address);
  const name = decodeURIComponent(answer.headers.get("Content-Disposition").split("UTF-8''")[1]);
  element("a", { href: URL.createObjectURL(await answer.blob()), download: name }).click();
}

addEventListener("click", (event) => {
  const control = event.target.closest("button, a");
  if (!control) return;
  const { dataset } = control;
  const about = control.closest("dialog") ? subject : control.closest("[data-id]");
  if (dataset.open) show(dataset.open, about);
  if ("close" in dataset || "remove" in dataset) control.closest("dialog").close();
  if ("remove" in dataset) withWaiting(remove(about.dataset));
  if ("retry" in dataset) withWaiting(change("POST", "/retry"));
  if (dataset.unask) withWaiting(change("PATCH", `/pictures/${about.dataset.id}`, { remove_expect: dataset.unask }));
  if ("download" in dataset) {
    event.preventDefault();
    withWaiting(download(control.href));
  }
});
one("main").addEventListener("change", ({ target }) => {
  if (target.name === "profile") return withWaiting(change("PATCH", "", { profile: target.value }));
  add([...target.files], target);
  target.value = "";
});

function markDropPlace(target) {
  const place = target?.closest?.(".room, #new-room");
  for (const each of all(".room, #new-room")) each.toggleAttribute("data-over", each === place);
}
addEventListener("dragover", ({ target }) => markDropPlace(target));
addEventListener("dragleave", ({ relatedTarget }) => markDropPlace(relatedTarget));
addEventListener("drop", ({ target, dataTransfer }) => {
  markDropPlace(null);
  add([...dataTransfer.files], target);
});
// Dragged, a thumbnail would be dropped as a new picture.
addEventListener("dragstart", (event) => event.preventDefault());
addEventListener("beforeunload", (event) => one(".uploads .soft") && event.preventDefault());
addEventListener("pageshow", refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
