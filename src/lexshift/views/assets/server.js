// Asking the workbench's server, and saying where the answer is awaited or has failed.

const button = (text, onclick) => element("button", { type: "button", onclick }, text);
const option = (text, value = text) => element("option", { value }, text);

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

/** Do some work, while `status` says that it goes on. Afterwards it says what the work returned, or why it failed. */
async function awaiting(status, text, work) {
  Object.assign(status, { className: "status waiting", textContent: text });
  try {
    Object.assign(status, { textContent: (await work()) ?? "", className: "status" });
  } catch (error) {
    Object.assign(status, { className: "status warning", textContent: error.message });
  }
}
