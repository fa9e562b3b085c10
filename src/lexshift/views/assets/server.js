// Asking the workbench's server, and saying where the answer is awaited or has failed.

const button = (text, onclick) => element("button", { type: "button", onclick }, text);
const option = (text, value = text) => element("option", { value }, text);
const inUrl = (path) => path.split("/").map(encodeURIComponent).join("/");

/** Give a list these choices, each a value or a value and its text. The chosen one is always among them. */
function offer(list, choices, chosen = list.value) {
  const pairs = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  if (chosen && !pairs.some(([value]) => String(value) === chosen)) pairs.push([chosen, chosen]);
  list.replaceChildren(...pairs.map(([value, text]) => option(text, value)));
  list.value = chosen;
  return list;
}

/** A button that asks once more, in its own place, before it acts. */
function withQuestion(text, question, act) {
  const place = element("span", {});
  const rest = () => place.replaceChildren(button(text, () => place.replaceChildren(`${question} `, button("Yes", act), " ", button("No", rest))));
  rest();
  return place;
}

/** The server's answer. A refusal becomes an error with the server's own message. */
async function request(path, query = {}, options = {}) {
  const answer = await fetch(`${path}?${new URLSearchParams(query)}`, options).catch(() => {
    throw new Error("The workbench does not answer. Run lexshift serve again, and open the address that it prints. What was stored is safe.");
  });
  if (!answer.ok) throw new Error(await answer.text());
  return answer;
}

const ask = async (path, query) => (await request(path, query)).json();
const send = async (path, body = {}, query = {}) =>
  (await request(path, query, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) })).json();

/** Do some work, while `status` says that it goes on. Afterwards it says what the work returned, or why it failed.
 * The work can ask whether it is still the latest for this status, so that a slow answer replaces no later one. */
async function awaiting(status, text, work) {
  const turn = (status.turn = {});
  const isLatest = () => status.turn === turn;
  const say = (className, textContent) => isLatest() && Object.assign(status, { className, textContent });
  say("status waiting", text);
  try {
    say("status", (await work(isLatest)) ?? "");
  } catch (error) {
    say("status warning", error.message);
  }
}
