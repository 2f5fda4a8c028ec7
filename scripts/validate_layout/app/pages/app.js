const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`;

function tell(text) {
  one(".alert span").textContent = text;
  one(".alert").hidden = !text;
}

// Throws an error whose message is fit to show.
async function send(method, address, body) {
  const isJson = body && !(body instanceof FormData);
  const headers = { Authorization: `Bearer ${TOKEN}`, ...(isJson && { "Content-Type": "application/json" }) };
  const answer = await fetch(address, { method, headers, body: isJson ? JSON.stringify(body) : body }).catch(() => {
    throw new Error("The app does not answer. Is it still running? All that you see here is saved.");
  });
  if (answer.status === 401) throw new Error("The app was started again. Go on in the tab that it opened, or at the address that it printed.");
  if (!answer.ok) throw new Error((await answer.json()).error.message);
  return answer;
}

async function call(...request) {
  const answer = await send(...request);
  return answer.status === 204 ? null : answer.json();
}

function onSubmit(form, act) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    one(".main", form).disabled = true;
    try {
      await act(Object.fromEntries(new FormData(form)));
      form.closest("dialog")?.close();
    } catch (error) {
      one(".problem", form).textContent = sentence(error.message);
    }
    one(".main", form).disabled = false;
  });
}

one(".alert button").addEventListener("click", () => tell(""));
addEventListener("error", ({ target }) => target instanceof HTMLImageElement && (target.style.visibility = "hidden"), true);
// A page with many pictures takes some seconds to make.
addEventListener("click", (event) => {
  if (event.target.closest("a.slow") && !(event.ctrlKey || event.metaKey || event.shiftKey)) document.body.classList.add("waiting");
});
addEventListener("pageshow", () => document.body.classList.remove("waiting"));
// A file that is dropped beside its place would replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
