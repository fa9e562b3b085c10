// Bringing texts into the workbench. An upload gets its name, and can be chosen, only once it is whole.

/** `files` has each file's path and the file. The sources that they make are given to `then`. */
async function upload(files, then = (sources) => setSources([...study.sources, ...sources])) {
  let sources;
  await awaiting(one("#texts-status"), "Uploading…", async () => {
    const large = files.find(([, { size }]) => size > form.dataset.mostBytes);
    if (large) throw new Error(`${large[0]} is too large to upload. Copy it into the folder that is named below, and choose it here.`);
    const { number } = await send("uploads");
    for (const [index, [name, body]] of files.entries()) {
      one("#texts-status").textContent = `Uploading file ${index + 1} of ${files.length}…`;
      await request(`uploads/${number}/${inUrl(name)}`, {}, { method: "PUT", body }).catch(({ message }) => {
        throw new Error(`The upload stopped at ${name}, and none of it was kept. ${message}`);
      });
    }
    sources = await send(`uploads/${number}`);
    here = await ask("files");
  });
  if (sources) then(sources);
}

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const [reader, files] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const own of some) files.push(...(await filesIn(own)));
  }
  return files;
}

function leaveOut(file) {
  awaiting(one("#texts-status"), "Setting it aside…", () => send("leave-out", {}, { file }).then(() => void update(["sources"])));
}

for (const input of all("[type=file]")) {
  input.onchange = () => {
    const files = [...input.files].map((file) => [file.webkitRelativePath || file.name, file]);
    upload(files, input.id === "sheet" ? ([metadata]) => set({ metadata }) : undefined).then(() => (input.value = ""));
  };
}
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", async (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  upload((await Promise.all(items.map(([entry, file]) => (entry ? filesIn(entry) : [[file.name, file]])))).flat());
});
one("#here").onchange = ({ target }) => target.value && setSources([...study.sources, target.value.replace(/\/$/, "")]);
one("#example").onclick = () =>
  awaiting(one("#texts-status"), "Copying the example…", async () => {
    const { sources, ...fields } = await send("example");
    [study, from] = [{}, null];
    setSources(sources, fields);
  });
